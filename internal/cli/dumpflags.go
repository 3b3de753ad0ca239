package cli

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/urfave/cli/v3"
)

// dumpFlags are the flags of opt that choose around which passes the module is printed.
type dumpFlags struct {
	before, after                        []string // each may name several passes, with commas between them
	beforeAll, afterAll, changed, failed bool
}

func (f *dumpFlags) flags() []cli.Flag {
	const category = "Printing the module to standard error"
	return []cli.Flag{
		&cli.StringSliceFlag{Category: category, Name: "mlir-print-ir-before", Destination: &f.before, Usage: "before each of `PASSES`"},
		&cli.StringSliceFlag{Category: category, Name: "mlir-print-ir-after", Destination: &f.after, Usage: "after each of `PASSES`"},
		&cli.BoolFlag{Category: category, Name: "mlir-print-ir-before-all", Destination: &f.beforeAll, Usage: "before each pass"},
		&cli.BoolFlag{Category: category, Name: "mlir-print-ir-after-change", Destination: &f.changed, Usage: "not after a pass that has changed nothing"},
		&cli.BoolFlag{Category: category, Name: "mlir-print-ir-after-failure", Destination: &f.failed, Usage: "only if a pass fails, and as it was before that pass"},
	}
}

func (f *dumpFlags) isSet() bool {
	return len(f.before)+len(f.after) > 0 || f.beforeAll || f.changed || f.failed
}

// around returns a step that runs the passes, and prints what the flags ask for.
func (f *dumpFlags) around(steps *mlirtext.Steps) driver.Step {
	names := func(lists []string) []string { return strings.Split(strings.Join(lists, ","), ",") }
	before, after := names(f.before), names(f.after)
	dump := func(title string, text []byte) {
		os.Stderr.Write(safeFor(os.Stderr, fmt.Appendf(nil, "// -----// IR Dump %s //----- //\n%s\n", title, text)))
	}
	return func(j *driver.Job) error {
		previous, err := syntax.Print(nil, &j.Module, steps.Printing)
		if err != nil {
			return err
		}
		others := j.AfterPass
		defer func() { j.AfterPass = others }()
		j.AfterPass = func(name string, text func() ([]byte, error)) {
			if others != nil {
				others(name, text)
			}
			current, err := text()
			if err != nil {
				current = fmt.Appendf(nil, "// %q\n", err)
			}
			if f.beforeAll || slices.Contains(before, name) {
				dump("Before "+name, previous)
			}
			if (f.afterAll || slices.Contains(after, name)) && !f.failed && (!f.changed || !bytes.Equal(previous, current)) {
				dump("After "+name, current)
			}
			previous = current
		}
		if err = steps.RunPasses(j); err != nil && (f.failed || f.beforeAll) {
			dump("Before the pass that failed", previous)
		}
		return err
	}
}
