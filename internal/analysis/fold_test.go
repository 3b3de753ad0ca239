package analysis

import (
	"math"
	"slices"
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func TestFold(t *testing.T) {
	m := ir.NewModule()
	i8, i64 := m.Int(8, ir.Signless), m.Int(64, ir.Signless)
	f32 := func(f float32) uint64 { return uint64(math.Float32bits(f)) }
	for _, c := range []struct {
		code            spirv.Op
		result, operand ir.Type
		a, b, want      uint64
		outcome         Outcome
	}{
		{spirv.OpIAdd, i8, i8, 200, 100, 44, Defined},
		{spirv.OpSDiv, i8, i8, 0xf9, 2, 0xfd, Defined},
		{spirv.OpSRem, i8, i8, 0xf9, 3, 0xff, Defined},
		{spirv.OpSMod, i8, i8, 0xf9, 3, 2, Defined},
		{spirv.OpSMod, i8, i8, 7, 0xfd, 0xfe, Defined},
		{spirv.OpSDiv, i64, i64, 1 << 63, math.MaxUint64, 0, Undefined},
		{spirv.OpUMod, i8, i8, 1, 0, 0, Undefined},
		{spirv.OpShiftRightArithmetic, i8, i8, 0x80, 7, 0xff, Defined},
		{spirv.OpShiftLeftLogical, i8, i8, 1, 8, 0, Undefined},
		{spirv.OpSLessThan, ir.Bool, i8, 0x80, 1, 1, Defined},
		{spirv.OpULessThan, ir.Bool, i8, 0x80, 1, 0, Defined},
		{spirv.OpLogicalNot, ir.Bool, ir.Bool, 1, 0, 0, Defined},
		{spirv.OpSConvert, ir.U32, i8, 0x80, 0, 0xffffff80, Defined},
		{spirv.OpUConvert, ir.U32, i8, 0x80, 0, 0x80, Defined},
		{spirv.OpFConvert, ir.F16, ir.F32, f32(65520), 0, 0x7c00, Defined},
		{spirv.OpFConvert, ir.F16, ir.F32, f32(2049), 0, 0x6800, Defined},
		{spirv.OpQuantizeToF16, ir.F32, ir.F32, f32(-1e-6), 0, 1 << 31, Defined},
		{spirv.OpFMod, ir.F32, ir.F32, f32(-7), f32(3), f32(2), Defined},
		{spirv.OpConvertFToS, i8, ir.F32, f32(128), 0, 0, Undefined},
		{spirv.OpConvertUToF, ir.F32, i64, 1<<60 + 1<<36 + 1, 0, f32(1<<60 + 1<<37), Defined},
		{spirv.OpBitCount, i8, i8, 1, 0, 0, Unknown},
	} {
		if got, outcome := Fold(m, c.code, c.result, c.operand, c.a, c.b); got != c.want || outcome != c.outcome {
			t.Errorf("%s(%#x, %#x) = %#x, %d; want %#x, %d", c.code, c.a, c.b, got, outcome, c.want, c.outcome)
		}
	}
}

func TestEveryHalfSurvivesWidening(t *testing.T) {
	for bits := range uint64(1 << 16) {
		if f := FloatValue(bits, 16); !math.IsNaN(f) && FloatBits(f, 16) != bits {
			t.Fatalf("%#x is %g, which is %#x", bits, f, FloatBits(f, 16))
		}
	}
}

func TestSpecialize(t *testing.T) {
	m := ir.NewModule()
	operation := func(code spirv.Op, t ir.Type, args []ir.Value, lits ...uint32) ir.Value {
		return m.NewOp(spirv.OpSpecConstantOp, t, args, append([]uint32{uint32(code.Info().Code)}, lits...))
	}
	pair := m.Vector(ir.U32, 2)
	n := m.NewOp(spirv.OpSpecConstant, ir.U32, nil, []uint32{3})
	a := m.NewOp(spirv.OpSpecConstantComposite, pair, []ir.Value{n, m.ConstU32(5)}, nil)
	b := operation(spirv.OpCompositeInsert, pair, []ir.Value{n, m.Null(pair)}, 1)
	c := operation(spirv.OpVectorShuffle, pair, []ir.Value{a, b}, 3, 2)
	less := operation(spirv.OpULessThan, m.Vector(ir.Bool, 2), []ir.Value{c, a})
	chosen := operation(spirv.OpSelect, pair, []ir.Value{less, a, b})
	if got := m.Args(new(Specializer).Value(m, chosen)); !slices.Equal(got, []ir.Value{m.ConstU32(0), m.ConstU32(5)}) {
		t.Errorf("select has parts %v, want the constants 0 and 5", got)
	}

	// Without the memo this takes 2^60 steps.
	length := operation(spirv.OpCompositeExtract, ir.U32, []ir.Value{chosen}, 1)
	for range 60 {
		length = operation(spirv.OpBitwiseOr, ir.U32, []ir.Value{length, length})
	}
	if got, ok := new(Specializer).ArrayLength(m, m.Intern(ir.TypeInfo{Kind: ir.KindArray, Elem: ir.F32, LenValue: length})); got != 5 || !ok {
		t.Errorf("length = %d, %t; want 5", got, ok)
	}

	cycle := operation(spirv.OpNot, ir.U32, []ir.Value{n})
	m.SetArg(cycle, 0, cycle)
	if got := new(Specializer).Value(m, cycle); got != 0 {
		t.Errorf("a cycle gives %s", m.Describe(got))
	}
}
