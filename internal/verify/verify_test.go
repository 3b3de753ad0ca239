package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func expectFault(t *testing.T, faults diag.List, message string) {
	t.Helper()
	if len(faults) != 1 || !strings.Contains(faults[0].Message, message) {
		t.Errorf("got %q, want one fault with %q", faults.Error(), message)
	}
}

func TestRules(t *testing.T) {
	var v Verifier // shared, so that anything left over from a module shows
	for _, c := range readCases(t, "*.txt") {
		t.Run(c.name, func(t *testing.T) {
			if faults := v.Verify(read(t, c.valid(t))); faults != nil {
				t.Errorf("the valid module is refused: %v", faults)
			}
			if c.message != "" {
				expectFault(t, v.Verify(read(t, c.broken(t))), c.message)
			}
		})
	}
}

func TestMessageNamesThePlace(t *testing.T) {
	m := read(t, framed(t, `OpName %main "shade"
		OpName %sum "sum"
		OpName %1u "count"
		%sum = OpFAdd %f %1f %1u`))
	faults := new(Verifier).Verify(m)
	expectFault(t, faults, `OpFAdd "sum" in function "shade": operand 2 ("count") must be f32, but is i32`)
	if want := m.Pos(find(m, spirv.OpFAdd)); len(faults) > 0 && faults[0].Pos != want {
		t.Errorf("the fault is at %d, want %d", faults[0].Pos, want)
	}
}

func TestDialectAcceptsValidImageOps(t *testing.T) {
	for _, c := range readCases(t, "image*.txt") {
		m := read(t, c.valid(t))
		for op := range m.Walk(m.Root) {
			if fault := ImageOp(m, op, Dialect); fault != "" {
				t.Errorf("%s: %s", c.name, fault)
			}
		}
	}
}

func TestImageLevels(t *testing.T) {
	const image = `%image = OpTypeImage %f Cube 0 0 0 1 Unknown
		%sampled = OpTypeSampledImage %image
		%i0 = OpUndef %image
		%s0 = OpUndef %sampled
		`
	for _, c := range []struct{ line, dialect, specification string }{
		{"OpImageSampleImplicitLod %f4 %s0 %1f2", "", "the coordinate must have at least 3 components, but found vector<2xf32>"},
		{"OpImageSampleImplicitLod %f4 %s0 %1f3 ConstOffset %1i2", "", "ConstOffset must not be used with a cube image"},
		{
			"OpImageSampleImplicitLod %f4 %s0 %1f3 Bias %1i",
			"Bias must be a floating-point type scalar", "Bias must be a floating-point type scalar, but found si32",
		},
		{
			"OpImageFetch %f4 %i0 %1i3",
			"'spirv.ImageFetch' op failed to verify that the Dim operand of the underlying image must not be Cube",
			"expected that the Dim operand of the underlying image must not be Cube, but the operand is ",
		},
	} {
		m := read(t, framed(t, image+"%r = "+c.line))
		op := m.Prev(find(m, spirv.OpReturn))
		if got := ImageOp(m, op, Dialect); got != c.dialect {
			t.Errorf("%s: the dialect says %q, want %q", c.line, got, c.dialect)
		}
		if got := ImageOp(m, op, Graphics); !strings.HasPrefix(got, c.specification) {
			t.Errorf("%s: the specification says %q, want %q", c.line, got, c.specification)
		}
	}
}

func find(m *ir.Module, code spirv.Op) ir.Op {
	for op := range m.Walk(m.Root) {
		if m.Code(op) == code {
			return op
		}
	}
	return 0
}

// TestFaultsThatNoBinaryHas breaks rules that the decoder upholds, but MLIR text need not.
func TestFaultsThatNoBinaryHas(t *testing.T) {
	const text = `%image = OpTypeImage %f 2D 0 0 0 1 Unknown
		%pair = OpSpecConstantComposite %f2 %1f %1f
		%sum = OpSpecConstantOp %i IAdd %1i %1i
		%other = OpFunction %void None %fn
		%start = OpLabel
		%theirs = OpFNegate %f %1f
		OpReturn
		OpFunctionEnd
		%i0 = OpUndef %image
		OpSelectionMerge %merge None
		OpBranchConditional %true %then %merge
		%then = OpLabel
		%inside = OpFMul %f %1f %1f
		OpBranch %merge
		%merge = OpLabel
		%a = OpFAdd %f %1f %1f
		%later = OpFSub %f %a %a
		%t = OpImageFetch %f4 %i0 %1i2 Lod %1i`
	use := func(code spirv.Op) func(*ir.Module, ir.Op) {
		return func(m *ir.Module, op ir.Op) { m.SetArg(op, 0, find(m, code)) }
	}
	retype := func(make func(*ir.Module) ir.Type) func(*ir.Module, ir.Op) {
		return func(m *ir.Module, op ir.Op) { m.SetType(op, make(m)) }
	}
	for _, c := range []struct {
		message string
		code    spirv.Op
		damage  func(m *ir.Module, op ir.Op)
	}{
		{"belongs to another function", spirv.OpFAdd, use(spirv.OpFNegate)},
		{"does not yield it", spirv.OpFAdd, use(spirv.OpFMul)},
		{"not defined on every path", spirv.OpFAdd, use(spirv.OpFSub)},
		{"not defined on every path", spirv.OpFAdd, use(spirv.OpFAdd)},
		{"defined in terms of itself", spirv.OpSpecConstantOp, use(spirv.OpSpecConstantOp)},
		{"defined inside a function", spirv.OpSpecConstantComposite, use(spirv.OpFAdd)},
		{"fewer operands", spirv.OpFAdd, func(m *ir.Module, op ir.Op) { m.SetArgs(op, m.Arg(op, 0)) }},
		{"more operands", spirv.OpFAdd, func(m *ir.Module, op ir.Op) { m.SetLits(op, 1) }},
		{"fewer operands", spirv.OpImageFetch, func(m *ir.Module, op ir.Op) { m.SetArgs(op, m.Args(op)[:2]...) }},
		{"more operands", spirv.OpImageFetch, func(m *ir.Module, op ir.Op) { m.SetLits(op, 0) }},
		{"is no ImageOperands", spirv.OpImageFetch, func(m *ir.Module, op ir.Op) { m.SetLits(op, 1<<30) }},
		{"no terminator", spirv.OpBranch, (*ir.Module).Erase},
		{"must pass 0 values", spirv.OpMerge, func(m *ir.Module, op ir.Op) { m.SetArgs(op, m.ConstU32(1)) }},
		{"in the direct form", spirv.OpFAdd, func(m *ir.Module, op ir.Op) { m.SetCode(op, spirv.OpAddressOf) }},
		{"out of its function", spirv.OpBranch, func(m *ir.Module, op ir.Op) { m.SetSuccessor(op, 0, m.BlockOf(find(m, spirv.OpFNegate))) }},
		{"holds itself", spirv.OpUndef, retype(func(m *ir.Module) ir.Type {
			s := m.NewStruct()
			m.SetStruct(s, ir.Struct{Members: []ir.Member{{Type: m.Pointer(s, spirv.StorageClassPrivate)}}})
			return s
		})},
		{"nested more than 511 deep", spirv.OpUndef, retype(func(m *ir.Module) ir.Type {
			t := ir.F32
			for range diag.MaxTypeNesting + 1 {
				t = m.Array(t, 1, 0)
			}
			return t
		})},
	} {
		t.Run(c.message, func(t *testing.T) {
			m := read(t, framed(t, text))
			c.damage(m, find(m, c.code))
			expectFault(t, new(Verifier).Verify(m), c.message)
		})
	}
}

// TestDamagedIRNeverPanics also asks that a fault, if there is one, says something.
func TestDamagedIRNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var v Verifier
	for _, c := range readCases(t, "*.txt") {
		original := read(t, c.valid(t))
		ops := slices.Collect(original.Walk(original.Root))
		for range 100 {
			m := original.Clone()
			// The last ops are the case's own.
			damage(m, ops[len(ops)-1-random.IntN(1+random.IntN(len(ops)))], random)
			if faults := v.Verify(m); len(faults) > 0 && strings.Contains(faults[0].Message, "%!") {
				t.Fatalf("%s: %v", c.name, faults)
			}
		}
	}
}

func damage(m *ir.Module, op ir.Op, random *rand.Rand) {
	args, lits := slices.Clone(m.Args(op)), slices.Clone(m.Lits(op))
	value := ir.Value(random.IntN(m.NumOps()))
	switch how := random.IntN(10); {
	case how == 0:
		m.SetArgs(op, args[:random.IntN(len(args)+1)]...)
	case how == 1:
		m.SetArgs(op, append(args, value)...)
	case how == 2:
		m.SetLits(op, lits[:random.IntN(len(lits)+1)]...)
	case how == 3:
		m.SetLits(op, append(lits[:random.IntN(len(lits)+1)], random.Uint32N(300))...)
	case how == 4:
		m.SetType(op, ir.Type(random.IntN(m.NumTypes())))
	case how == 5:
		m.SetCode(op, spirv.Op(random.IntN(int(spirv.NumOps))))
	case how < 8 && len(m.Successors(op)) > 0:
		m.SetSuccessor(op, random.IntN(len(m.Successors(op))), ir.Block(random.IntN(m.NumBlocks())))
	case len(args) > 0:
		m.SetArg(op, random.IntN(len(args)), value)
	default:
		m.Detach(op)
	}
}

func BenchmarkVerify(b *testing.B) {
	const arithmetic = `%l# = OpLoad %f4 %v
		%x# = OpCompositeExtract %f %l# 0
		%y# = OpExtInst %f %glsl Sqrt %x#
		%scaled# = OpVectorTimesScalar %f4 %l# %y#
		%s# = OpFAdd %f4 %scaled# %l#
		OpStore %v %s#
		%p# = OpAccessChain %pf %v %1u
		OpStore %p# %y#
		`
	const selection = `OpSelectionMerge %merge# None
		OpBranchConditional %true %then# %merge#
		%then# = OpLabel
		%a# = OpFAdd %f %1f %1f
		OpBranch %merge#
		%merge# = OpLabel
		%phi# = OpPhi %f %a# %then# %1f %merge@
		`
	const earlyExit = `%a# = OpFAdd %f %a@ %1f
		OpBranchConditional %true %exit %next#
		%next# = OpLabel
		`
	for _, c := range []struct{ name, before, repeated, after string }{
		{"arithmetic", "%pf4 = OpTypePointer Function %f4\n%v = OpVariable %pf4 Function\n", arithmetic, ""},
		{"selections", "OpBranch %merge0\n%merge0 = OpLabel\n", selection, ""},
		{
			"early exits", "%a0 = OpFNegate %f %1f\nOpSelectionMerge %exit None\nOpSwitch %1i %body\n%body = OpLabel\n",
			earlyExit, "OpBranch %exit\n%exit = OpLabel\n",
		},
	} {
		for _, count := range []int{1, 500, 50_000} {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				var body strings.Builder
				for i := range count {
					body.WriteString(strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(c.repeated))
				}
				text := strings.Replace(framed(b, c.before+"BODY\n"+c.after), "BODY", body.String(), 1)
				m, v := read(b, text), new(Verifier)
				b.ReportAllocs()
				for b.Loop() {
					if faults := v.Verify(m); faults != nil {
						b.Fatal(faults)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*strings.Count(text, "Op")), "ns/instruction")
			})
		}
	}
}
