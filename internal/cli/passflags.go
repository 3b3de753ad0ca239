package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/pass"
)

// passFlags collects the passes that a command line names, in its order.
type passFlags struct {
	steps                     []string
	print, timing, verifyEach bool
}

func (p *passFlags) flags() []cli.Flag {
	const category = "Passes, run in the order given"
	flags := []cli.Flag{
		&cli.GenericFlag{Category: category, Name: "pass-pipeline", Value: &passFlag{all: p}, Usage: "run `PIPELINE`, as in builtin.module(spirv.module(cse))"},
		&cli.BoolFlag{Category: category, Name: "mlir-print-ir-after-all", Destination: &p.print, Usage: "print the module to standard error after each pass"},
		&cli.BoolFlag{Category: category, Name: "verify-each", Destination: &p.verifyEach, Usage: "check the module after each pass, to find a bug in one"},
		&cli.BoolFlag{Category: category, Name: "mlir-timing", Destination: &p.timing, Usage: "print to standard error how long each pass takes"},
	}
	for _, name := range pass.Names() {
		flags = append(flags, &cli.GenericFlag{Category: category, Name: name, Value: &passFlag{all: p, name: name}, Usage: pass.Summary(name), HideDefault: true})
	}
	return flags
}

// pipeline returns the passes as pass.Parse takes them.
func (p *passFlags) pipeline() string { return strings.Join(p.steps, ",") }

// passFlag is the flag of one pass, which may be given options after =, or without a name --pass-pipeline.
type passFlag struct {
	all  *passFlags
	name string
}

func (f *passFlag) Set(value string) error {
	switch {
	case f.name == "":
	case value == "true" || value == "":
		value = f.name
	default:
		value = f.name + "{" + value + "}"
	}
	f.all.steps = append(f.all.steps, value)
	return nil
}

func (f *passFlag) IsBoolFlag() bool { return f.name != "" }
func (f *passFlag) String() string   { return "" }
func (f *passFlag) Get() any         { return f }

// passWatch gathers what --mlir-print-ir-after-all and --mlir-timing report about one input.
type passWatch struct {
	*passFlags
	last         time.Time
	dumps, times []byte
	total        time.Duration
}

// watch starts the clock. It returns nil if neither flag is set.
func (p *passFlags) watch() *passWatch {
	if !p.print && !p.timing {
		return nil
	}
	return &passWatch{passFlags: p, last: time.Now()}
}

func (w *passWatch) afterPass(name string, text func() ([]byte, error)) {
	if w.times == nil {
		w.lap("reading, verifying and " + name)
	} else {
		w.lap(name)
	}
	if w.print {
		dump, err := text()
		if err != nil {
			dump = fmt.Appendf(nil, "// %q\n", err)
		}
		w.dumps = fmt.Appendf(w.dumps, "// -----// IR Dump After %s //----- //\n%s\n", name, dump)
		w.last = time.Now()
	}
}

func (w *passWatch) lap(name string) {
	took := time.Since(w.last)
	w.total, w.last = w.total+took, time.Now()
	w.times = fmt.Appendf(w.times, "%12.6f  %s\n", took.Seconds(), name)
}

// finish returns the text for standard error.
func (w *passWatch) finish() []byte {
	if w == nil {
		return nil
	}
	dumps := safeFor(os.Stderr, w.dumps)
	if !w.timing {
		return dumps
	}
	w.lap("the rest")
	return fmt.Appendf(dumps, "Execution time report, in seconds\n%s%12.6f  total\n", w.times, w.total.Seconds())
}
