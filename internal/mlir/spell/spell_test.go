package spell

import (
	"testing"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Messages about a binary are spelled without this package, and must read the same.
func TestTypeStringAgreesOnTheDirectForm(t *testing.T) {
	m := ir.NewModule()
	count := m.NewOp(spirv.OpSpecConstant, ir.U32, nil, []uint32{2})
	unnamed := m.CopyWithArgs(count, nil)
	m.SetName(count, "count")
	m.SetID(unnamed, 7)
	word, operands := m.IntAttr(ir.U32, 2), m.ArrayAttr(m.StringAttr("text"), m.IntAttr(ir.S32, 1<<31), m.ValueAttr(count))
	other := func(code spirv.Op, params ...ir.Attr) ir.Type {
		return m.Intern(ir.TypeInfo{Kind: ir.KindOther, Op: code, Elem: ir.F16, Params: m.ArrayAttr(params...)})
	}
	image := m.Intern(ir.TypeInfo{Kind: ir.KindImage, Elem: ir.F32, Image: ir.ImageInfo{Dim: spirv.Dim2D, Arrayed: true, Access: 1}})
	decorated := m.LiteralStruct([]ir.Member{{Type: ir.F32}}, ir.Decorations{
		{Kind: spirv.DecorationUserSemantic, Operands: operands}, {Kind: spirv.DecorationUniformId, Operands: m.ArrayAttr(word)},
	})
	for typ, want := range map[ir.Type]string{
		image:     "!spirv.image<f32, Dim2D, NoDepth, Arrayed, SingleSampled, SamplerUnknown, Unknown, ReadOnly>",
		decorated: `!spirv.struct<(f32), UserSemantic=["text", -2147483648 : si32, @count], UniformId=2>`,

		m.Intern(ir.TypeInfo{Kind: ir.KindArray, Elem: ir.F32, LenValue: unnamed}):          "!spirv.array<%7 x f32>",
		other(spirv.OpTypeCooperativeMatrixKHR, m.TypeAttr(ir.F16), word, word, word, word): "!spirv.coopmatrix<2x2xf16, Workgroup, MatrixAcc>",
		other(spirv.OpTypeVectorIdEXT, m.TypeAttr(ir.F16), m.BoolAttr(true), m.WordAttr(3)): "!spirv.vector_id_ext<f16, true, 3>",
	} {
		if short, full := m.TypeString(typ), Type(m, typ); short != want || full != want {
			t.Errorf("want %s\nTypeString gives %s\nType gives %s", want, short, full)
		}
	}
}
