package spvkit_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/words"
)

// repeat writes a template n times, with # counting from 0 and @ from 1.
func repeat(n int, template string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(template, "#", fmt.Sprint(i)), "@", fmt.Sprint(i+1)))
	}
	return text.String()
}

// greedy is a valid compute shader that is small, but asks for far more than its size.
type greedy struct{ notes, globals, body string }

func (g greedy) text() []byte {
	return []byte(`OpCapability Shader
OpCapability ReplicatedCompositesEXT
OpExtension "SPV_EXT_replicated_composites"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %out` + strings.Repeat(" %var", min(1, strings.Count(g.globals, "%var ="))) + `
OpExecutionMode %main LocalSize 1 1 1
` + g.notes + `
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%t0 = OpTypeInt 32 0
%zero = OpConstant %t0 0
%c0 = OpConstant %t0 1
%huge = OpConstant %t0 100000000
%cell = OpTypePointer Private %t0
%out = OpVariable %cell Private
` + g.globals + `
%main = OpFunction %void None %fn
%entry = OpLabel
` + g.body + `
OpReturn
OpFunctionEnd
`)
}

const (
	bindVar     = "OpDecorate %var DescriptorSet 0\nOpDecorate %var Binding 0\n"
	blockNotes  = bindVar + "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0\n"
	doubling    = "%t@ = OpTypeStruct %t# %t#\n"
	privateVar  = "%ptr = OpTypePointer Private %T\n%var = OpVariable %ptr Private %value\n"
	copyVar     = "%all = OpLoad %T %var\nOpStore %var %all\n"
	takesCell   = "%takes = OpTypeFunction %void %cell\n%f0 = OpFunction %void None %takes\n%p0 = OpFunctionParameter %cell\n%l0 = OpLabel\nOpStore %p0 %c0\nOpReturn\nOpFunctionEnd\n"
	callsBefore = "%f@ = OpFunction %void None %takes\n%p@ = OpFunctionParameter %cell\n%l@ = OpLabel\n%a@ = OpFunctionCall %void %f# %p@\n"
	endFunction = "OpReturn\nOpFunctionEnd\n"
	test        = "%x0 = OpLoad %t0 %out\n%test = OpIEqual %bool %x0 %zero\n"
)

func named(t, text string) string { return strings.ReplaceAll(text, "%T", t) }

func greedyShaders() map[string]greedy {
	const long = 5000
	var offsets, ends strings.Builder
	for i := range 27 {
		fmt.Fprintf(&offsets, "OpMemberDecorate %%t%d 0 Offset 0\nOpMemberDecorate %%t%[1]d 1 Offset %d\n", i+1, 4<<i)
	}
	for i := 999; i >= 0; i-- {
		fmt.Fprintf(&ends, "OpBranch %%m%d\n%%m%[1]d = OpLabel\n", i)
	}
	return map[string]greedy{
		"doubling type":     {"", repeat(100, doubling) + named("%t100", "%value = OpConstantNull %T\n"+privateVar), named("%t100", copyVar)},
		"doubling constant": {"", repeat(24, doubling+"%c@ = OpConstantComposite %t@ %c# %c#\n") + named("%t24", "%value = OpConstantComposite %T %c23 %c23\n"+privateVar), named("%t24", copyVar)},
		"doubling block": {blockNotes + offsets.String(), repeat(27, doubling) + "%block = OpTypeStruct %t27\n%ptr = OpTypePointer Uniform %block\n%var = OpVariable %ptr Uniform\n",
			"%all = OpLoad %block %var\n%one = OpCompositeExtract %t0 %all" + strings.Repeat(" 0", 28) + "\nOpStore %out %one\n"},
		"doubling copy":  {"", repeat(60, doubling) + "%u0 = OpTypeStruct %t0 %t0\n" + repeat(59, "%u@ = OpTypeStruct %u# %u#\n") + named("%t60", "%value = OpConstantNull %T\n"+privateVar), "%all = OpLoad %t60 %var\n%other = OpCopyLogical %u59 %all\n%back = OpCopyLogical %t60 %other\nOpStore %var %back\n"},
		"doubling calls": {"", takesCell + repeat(60, callsBefore+"%b@ = OpFunctionCall %void %f# %p@\n"+endFunction), "%call = OpFunctionCall %void %f60 %out\n"},
		"doubling spec":  {"OpDecorate %s0 SpecId 0", "%s0 = OpSpecConstant %t0 1\n" + repeat(200, "%s@ = OpSpecConstantOp %t0 IAdd %s# %s#\n"), "OpStore %out %s200\n"},
		"huge null":      {"", named("%list", "%T = OpTypeArray %t0 %huge\n%value = OpConstantNull %T\n"+privateVar), named("%list", copyVar)},
		"huge splat":     {"", named("%list", "%T = OpTypeArray %t0 %huge\n%value = OpConstantCompositeReplicateEXT %T %c0\n"+privateVar), named("%list", copyVar)},
		"huge select":    {"", named("%list", "%T = OpTypeArray %t0 %huge\n%value = OpConstantNull %T\n"+privateVar), test + "%all = OpLoad %list %var\n%some = OpSelect %list %test %all %value\nOpStore %var %some\n"},
		"huge std140": {blockNotes + "OpDecorate %list ArrayStride 16\n", "%list = OpTypeArray %t0 %huge\n%block = OpTypeStruct %list\n%ptr = OpTypePointer StorageBuffer %block\n%var = OpVariable %ptr StorageBuffer\n",
			named("%block", copyVar)},
		"huge image array": {bindVar, "%image = OpTypeImage %t0 2D 0 0 0 2 R32ui\n%list = OpTypeArray %image %huge\n%ptr = OpTypePointer UniformConstant %list\n%one = OpTypePointer UniformConstant %image\n%pair = OpTypeVector %t0 2\n%origin = OpConstantNull %pair\n%var = OpVariable %ptr UniformConstant\n",
			test + "%at = OpAccessChain %one %var %x0\n%chosen = OpLoad %image %at\nOpImageWrite %chosen %origin %c0\n"},
		"call chain":    {"", takesCell + repeat(long, callsBefore+endFunction), fmt.Sprintf("%%call = OpFunctionCall %%void %%f%d %%out\n", long)},
		"value chain":   {"", "", test + repeat(long, "%x@ = OpNot %t0 %x#\n") + fmt.Sprintf("OpStore %%out %%x%d\n", long)},
		"pointer chain": {"", "", "%q0 = OpAccessChain %cell %out\n" + repeat(long, "%q@ = OpAccessChain %cell %q#\nOpStore %q@ %c0\n")},
		"wide temporary": {"", "%T = OpTypeStruct" + strings.Repeat(" %t0", 1000) + "\n%toT = OpTypePointer Function %T\n%part = OpTypePointer Function %t0\n",
			"%t = OpVariable %toT Function\n%first = OpAccessChain %part %t %c0\nOpStore %first %c0\n" + repeat(long, "%x@ = OpLoad %T %t\nOpStore %t %x@\n")},
		"block chain":    {"", "", repeat(long, "OpBranch %b#\n%b# = OpLabel\nOpStore %out %c0\n")},
		"early returns":  {"", "", test + repeat(long, "OpSelectionMerge %m# None\nOpBranchConditional %test %b# %m#\n%b# = OpLabel\nOpReturn\n%m# = OpLabel\n")},
		"deep nest":      {"", "", test + repeat(1000, "OpSelectionMerge %m# None\nOpBranchConditional %test %b# %m#\n%b# = OpLabel\n") + "OpStore %out %c0\n" + ends.String()},
		"fallthrough":    {"", "", test + "OpSelectionMerge %end None\nOpSwitch %x0 %end" + repeat(long+1, " # %b#") + "\n" + repeat(long, "%b# = OpLabel\nOpStore %out %c0\nOpBranch %b@\n") + fmt.Sprintf("%%b%d = OpLabel\nOpBranch %%end\n%%end = OpLabel\n", long)},
		"escaping":       {"", "", test + "OpSelectionMerge %end None\nOpSwitch %x0 %in\n%in = OpLabel\n" + repeat(long, "%x@ = OpNot %t0 %x0\n") + "OpBranch %end\n%end = OpLabel\n" + repeat(long, "OpStore %out %x@\n")},
		"one name often": {repeat(long, "OpName %x@ \"x\"\n"), "", test + repeat(long, "%x@ = OpNot %t0 %x0\nOpStore %out %x@\n")},
	}
}

// Every route ends in a result or a plain refusal, within 1 GiB and 10 seconds.
func TestGreedyInput(t *testing.T) {
	routes := map[string]func([]byte) error{
		"reflect": func(module []byte) error { _, err := spvkit.Reflect(module, spvkit.Options{}); return err },
	}
	for name, options := range map[string]spvkit.Options{
		"wgsl": {}, "spv": {To: spvkit.Binary}, "mlir": {To: spvkit.MLIR}, "passes": {To: spvkit.Binary, Passes: "inline,canonicalize,cse,symbol-dce"},
	} {
		routes[name] = func(module []byte) error { _, err := spvkit.Convert(module, options); return err }
	}
	for name, shader := range greedyShaders() {
		for route, run := range routes {
			t.Run(name+"/"+route, func(t *testing.T) {
				hang := time.AfterFunc(hangLimit, func() { panic(t.Name() + " hangs") })
				defer hang.Stop()
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				err := run(shader.text())
				runtime.ReadMemStats(&after)
				if err != nil && !errors.Is(err, spvkit.ErrLimit) && !errors.Is(err, spvkit.ErrUnsupported) {
					t.Error(err)
				}
				if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<30 {
					t.Errorf("it allocated %d MiB", allocated>>20)
				}
			})
		}
	}
}

func isLimitAtLine(err error) bool {
	var refusal *spvkit.Error
	return errors.Is(err, spvkit.ErrLimit) && errors.As(err, &refusal) && refusal.Diagnostics[0].Line > 0
}

// A decoration can name the far end of a chain of declarations, which are then taken out of turn.
func TestChainsOutOfTurn(t *testing.T) {
	const n = diag.MaxChain + 1
	last := fmt.Sprint(n)
	first := "%first = OpTypeStruct %t0\n%start = OpUndef %first\n%row = OpTypeArray %t0 %c0\n"
	both := []spvkit.Format{spvkit.Binary, spvkit.MLIR}
	for name, c := range map[string]struct {
		greedy
		refusedAs    []spvkit.Format
		deserializes bool // which verifies nothing first
	}{
		"structs": {greedy{repeat(n, "OpDecorateId %s# CounterBuffer %v@\n"), repeat(n+1, "%s# = OpTypeStruct %t0\n%v# = OpUndef %s#\n"), ""}, both, false},
		"values":  {greedy{repeat(n, "OpDecorateId %c# CounterBuffer %c@\n"), repeat(n, "%c@ = OpConstant %t0 @\n"), ""}, both, true},
		"composites": {greedy{"OpDecorateId %first CounterBuffer %c" + last + "\n",
			first + repeat(n, "%c@ = OpConstantComposite %row %c#\n"), ""}, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			for _, format := range c.refusedAs {
				if _, err := spvkit.Convert(c.text(), spvkit.Options{To: format}); !isLimitAtLine(err) {
					t.Errorf("to %v: got %v, want a limit at a line", format, err)
				}
			}
			module, err := asm.Assemble(c.text(), asm.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if err := deserialize(words.Bytes(module.Words)); !c.deserializes && (err == nil || !strings.Contains(err.Error(), "in a row")) {
				t.Errorf("deserializing: got %v, want a limit", err)
			}
		})
	}
}

func TestLongChainOfOverrides(t *testing.T) {
	chain := func(n int) []byte {
		sums := repeat(n, "%s@ = OpSpecConstantOp %t0 IAdd %s# %s0\n")
		return greedy{"OpDecorate %s0 SpecId 0\n", "%s0 = OpSpecConstant %t0 1\n" + sums, "OpStore %out %s" + fmt.Sprint(n)}.text()
	}
	if sums := strings.Count(string(convert(t, chain(diag.MaxSpecOps), spvkit.Options{})), " + "); sums != diag.MaxSpecOps {
		t.Errorf("the WGSL has %d sums, want %d", sums, diag.MaxSpecOps)
	}
	if _, err := spvkit.Convert(chain(diag.MaxSpecOps+1), spvkit.Options{}); !isLimitAtLine(err) {
		t.Errorf("got %v, want a limit at a line", err)
	}
}

func TestLargestOffsetSurvivesMLIR(t *testing.T) {
	const module = `OpCapability Shader
OpCapability Linkage
OpCapability DescriptorHeapEXT
OpExtension "SPV_KHR_untyped_pointers"
OpExtension "SPV_EXT_descriptor_heap"
OpMemoryModel Logical GLSL450
OpMemberDecorateIdEXT %heap 0 OffsetIdEXT %offset
%uint = OpTypeInt 32 0
%offset = OpConstant %uint 4294967290
%sampler = OpTypeSampler
%heap = OpTypeStruct %sampler
`
	text := convert(t, []byte(module), spvkit.Options{To: spvkit.MLIR})
	if back := convert(t, text, spvkit.Options{To: spvkit.Assembly}); !strings.Contains(string(back), "OpConstant %uint 4294967290") {
		t.Errorf("the offset is lost in\n%s", back)
	}
}

// With aliases, a few lines of MLIR hold a constant of 2^40 numbers.
func TestDoublingAliases(t *testing.T) {
	text := "!a0 = i32\n#c0 = 1 : i32\n"
	for i := range 40 {
		text += fmt.Sprintf("!a%d = !spirv.array<2 x !a%d>\n#c%[1]d = [#c%[2]d, #c%[2]d]\n", i+1, i)
	}
	text += `spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @f() -> !a40 "None" {
    %0 = spirv.Constant #c40 : !a40
    spirv.ReturnValue %0 : !a40
  }
}`
	convert(t, []byte(text), spvkit.Options{To: spvkit.Binary, Passes: "canonicalize"})
}

// MLIR lets values in blocks that are never reached be defined by each other.
func TestCycleOfCopies(t *testing.T) {
	const text = `spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.func @main() "None" {
    spirv.Return
  ^bb1:
    %a = spirv.CopyObject %b : f32
    spirv.Branch ^bb2
  ^bb2:
    %b = spirv.CopyObject %a : f32
    spirv.Branch ^bb1
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}`
	result, err := spvkit.Convert([]byte(text), spvkit.Options{VerifyEach: true})
	if want := "fn main() {\n}\n"; err != nil || !strings.HasSuffix(string(result.Output), want) {
		t.Errorf("got %q, %v; want an empty function", result.Output, err)
	}
}
