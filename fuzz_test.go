package spvkit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/mlirtext"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/pass"
	"github.com/spvkit/spvkit/internal/verify/dialect"
	"github.com/spvkit/spvkit/internal/words"
)

func FuzzBinary(f *testing.F) {
	fuzz(f, spvkit.Binary, editBinary, verifies, checkConvert, checkDeserialize, checkDisassemble)
}

func FuzzAssembly(f *testing.F) {
	fuzz(f, spvkit.Assembly, editText, verifies, checkConvert)
}

func FuzzMLIR(f *testing.F) {
	whole, err := os.ReadFile("internal/mlir/testdata/whole.mlir")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(whole, []byte{}, []byte{}, []byte{})
	fuzz(f, spvkit.MLIR, editText, parses, checkConvert, checkOpt, checkSerialize)
}

// seedModules returns the samples, and the modules that the pattern in SPVKIT_FUZZ_SEEDS matches.
func seedModules(tb testing.TB) map[string][]byte {
	tb.Helper()
	more, err := filepath.Glob(os.Getenv("SPVKIT_FUZZ_SEEDS"))
	if err != nil {
		tb.Fatal(err)
	}
	seeds := readAll(tb, more)
	maps.Copy(seeds, samples(tb))
	return seeds
}

// fuzz seeds a target with those modules in one format. Beside the input, the fuzzer chooses
// two series of edits that leave it valid, and a last edit that need not.
// Whatever the input, no route may end in an internal error, and what is written
// must be read again.
func fuzz(f *testing.F, format spvkit.Format, edit editFunc, valid func([]byte) bool, checks ...func([]byte) error) {
	seeds := seedModules(f)
	for _, path := range slices.Sorted(maps.Keys(seeds)) {
		f.Add(convert(f, seeds[path], spvkit.Options{To: format}), []byte{}, []byte{}, []byte{})
	}
	f.Fuzz(func(t *testing.T, input, first, second, last []byte) {
		for _, choice := range [][]byte{first, second} {
			if len(choice) > 0 && valid(input) {
				input = edit(input, choice, 16, valid)
			}
		}
		if len(last) > 0 {
			input = edit(input, last, 1, func([]byte) bool { return true })
		}
		for _, check := range checks {
			if err := check(input); err != nil {
				t.Fatalf("%v\nthe input, as edited: %q", err, input)
			}
		}
	})
}

// verifies lets an internal error pass, for the checks to report.
func verifies(input []byte) bool {
	return !errors.Is(spvkit.Verify(input, spvkit.Options{}), spvkit.ErrInvalid)
}

func parses(text []byte) bool { return parseMLIR(ir.NewModule(), text, syntax.ParseOptions{}) == nil }

// hostChoices has the options that change the code, for the slots and ids that shaders use most.
var hostChoices = spvkit.WGSLOptions{
	FlipY: true, Minify: true, Immediates: true,
	ArraySizes:     map[spvkit.Slot]uint32{{}: 2, {Binding: 1}: 3},
	Unfilterable:   map[spvkit.Slot]bool{{Binding: 1}: true},
	StorageFormats: map[spvkit.Slot]string{{}: "r32float", {Binding: 1}: "rgba8unorm"},
}

// partners are the stages that an input is linked with. Each has so many varyings that they are packed.
var partners = [...]spvkit.Stage{
	stageOf("Vertex", numbered(20, "a# Output vec4; Location #")...), stageOf("Fragment", numbered(20, "a# Input float; Location #")...),
}

// checkConvert takes the routes of the public API.
func checkConvert(input []byte) error {
	for _, options := range []spvkit.Options{
		{To: spvkit.Binary}, {To: spvkit.Assembly}, {To: spvkit.MLIR},
		{To: spvkit.WGSL, WGSL: spvkit.WGSLOptions{Lossy: true, Layout: true}, VerifyEach: true},
		{To: spvkit.WGSL, WGSL: hostChoices, Passes: "inline,canonicalize", VerifyEach: true},
		{To: spvkit.Binary, Passes: "inline,canonicalize,cse,symbol-dce"},
	} {
		result, err := spvkit.Convert(input, options)
		switch {
		case errors.Is(err, spvkit.ErrInvalid) && options.To == spvkit.Binary && options.Passes == "":
			if _, err := spvkit.Convert(input, spvkit.Options{Lenient: true, VerifyEach: true}); errors.Is(err, spvkit.ErrInternal) {
				return err
			}
			return nil
		case errors.Is(err, spvkit.ErrInternal), errors.Is(err, spvkit.ErrInvalid) && options.To == spvkit.Binary:
			return fmt.Errorf("to %s %s: %w", options.To, options.Passes, err)
		case err == nil && options.To != spvkit.WGSL:
			if err := checkResult(input, result.Output); err != nil {
				return fmt.Errorf("to %s %s: the result is refused: %w", options.To, options.Passes, err)
			}
		}
	}
	for _, partner := range partners {
		if _, err := spvkit.ConvertPipeline([]spvkit.Stage{{Input: input}, partner}, spvkit.Options{VerifyEach: true}); errors.Is(err, spvkit.ErrInternal) {
			return fmt.Errorf("with a %s stage: %w", partner.Name, err)
		}
	}
	if _, err := spvkit.Reflect(input, spvkit.Options{TargetEnv: "spv1.6"}); errors.Is(err, spvkit.ErrInternal) {
		return err
	}
	return nil
}

// checkResult reads an output again. It must keep the rules of the graphics APIs only if its input does.
func checkResult(input, output []byte) error {
	if verifies(input) {
		return spvkit.Verify(output, spvkit.Options{})
	}
	_, err := spvkit.Parse(context.Background(), output, spvkit.Options{})
	return err
}

// checkOpt takes the route of "spvkit opt", with no pass and with each.
func checkOpt(text []byte) error {
	m := ir.NewModule()
	if err := parseMLIR(m, text, syntax.ParseOptions{}); err != nil {
		return internalOnly(err)
	}
	for _, form := range []syntax.PrintOptions{{}, {Generic: true}, {DebugInfo: true}} {
		if err := checkPrinted(m, form); err != nil {
			return err
		}
	}
	for _, name := range append(pass.Names(), "inline,canonicalize,cse,symbol-dce") {
		pipeline, err := pass.Parse(name)
		if err != nil {
			return err
		}
		changed := m.Clone()
		if err = pipeline.Run(changed, nil); err == nil {
			err = checkPrinted(changed, syntax.PrintOptions{})
		} else {
			err = internalOnly(err)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// checkSerialize takes the route of "spvkit translate --test-spirv-roundtrip",
// which holds a module to the dialect's rules only.
func checkSerialize(text []byte) error {
	j, steps := driver.Job{Request: driver.Request{Input: text}}, mlirtext.Steps{Parsing: syntax.ParseOptions{NoImplicitModule: true}}
	writer := binary.Writer(binary.Unchecked(&encode.Encoder{AsMLIR: true}))
	if err := j.Run(steps.Parse, mlirtext.ToSerialize, writer); err != nil {
		return internalOnly(err)
	}
	return checkDeserialize(j.Output.Kept)
}

// checkDeserialize takes the route of "spvkit translate --deserialize-spirv".
func checkDeserialize(module []byte) error { return internalOnly(deserialize(module)) }

func deserialize(module []byte) error {
	j, steps := driver.Job{Request: driver.Request{Input: module}}, new(mlirtext.Steps)
	return j.Run(mlirtext.CheckHeader, new(binary.Reader).Decode, mlirtext.AsDeserialized, steps.Verify, steps.Print)
}

// checkDisassemble takes the routes of "spvkit dis" and "spvkit as", which verify nothing.
func checkDisassemble(module []byte) error {
	code, err := words.Read(module)
	if err != nil {
		return internalOnly(err)
	}
	text, err := asm.Disassemble(nil, code, asm.PrintOptions{Comments: true, Nested: true, Reorder: true, KeepUnknown: true})
	if err == nil {
		_, err = asm.Assemble(text, asm.Options{PreserveNumericIDs: true})
	}
	return internalOnly(err)
}

func checkPrinted(m *ir.Module, form syntax.PrintOptions) error {
	text, err := syntax.Print(nil, m, form)
	if err != nil {
		return internalOnly(err)
	}
	again := ir.NewModule()
	if err := parseMLIR(again, text, syntax.ParseOptions{}); err != nil {
		return fmt.Errorf("the printed text is refused: %w\n%s", err, text)
	}
	if second, err := syntax.Print(nil, again, form); err != nil || !bytes.Equal(text, second) {
		return fmt.Errorf("the printed text is read as something else (error: %w)\n%s\n%s", err, text, second)
	}
	return nil
}

func parseMLIR(m *ir.Module, text []byte, options syntax.ParseOptions) error {
	if err := syntax.Parse(m, text, options); err != nil {
		return err
	}
	return new(dialect.Verifier).Verify(m).Err()
}

// internalOnly drops an error that is a refusal of the input.
func internalOnly(err error) error {
	if err != nil && diag.ListOf(err)[0].Cause == diag.Internal {
		return err
	}
	return nil
}

// samples returns the example and the conformance shaders that need no compiler, by their paths.
func samples(tb testing.TB) map[string][]byte {
	tb.Helper()
	paths, err := filepath.Glob("conformance/corpus/*/*.spvasm")
	if err != nil {
		tb.Fatal(err)
	}
	return readAll(tb, append(paths, "examples/shade.frag.spv"))
}

func readAll(tb testing.TB, paths []string) map[string][]byte {
	tb.Helper()
	files := map[string][]byte{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		files[path] = content
	}
	return files
}

func convert(tb testing.TB, input []byte, options spvkit.Options) []byte {
	tb.Helper()
	result, err := spvkit.Convert(input, options)
	if err != nil {
		tb.Fatal(err)
	}
	return result.Output
}
