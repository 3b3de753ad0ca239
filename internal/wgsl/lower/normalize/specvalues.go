package normalize

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// ApplySpec gives constants the values of --spec, and drops the code that they make dead.
func ApplySpec(u *unit.Unit) unit.Preserved {
	m, applied := u.M, false
	for v := range m.Each(spirv.OpSpecConstant) {
		id, hasID := m.Decorations(v).Word(spirv.DecorationSpecId)
		text, given := u.Options.Spec[id]
		if !hasID || !given {
			continue
		}
		bits, ok := analysis.ParseSpecValue(m.Info(m.Type(v)), text)
		if !ok {
			u.Refuse(v, "%q is no value of its type, %s; correct --spec %d", text, m.TypeString(m.Type(v)), id)
			continue
		}
		if word, err := strconv.ParseUint(text, 10, 32); err == nil && word > 1<<24 && m.Type(v) == ir.F32 {
			u.Warn(v, "--spec %d=%s is read as that number; to give the float's bits, write %#x", id, text, word)
		}
		m.SetCode(v, spirv.OpConstant)
		m.SetBits(v, bits)
		applied = true
	}
	if applied {
		foldSpecConstants(m, new(analysis.Specializer))
		for _, function := range u.Functions {
			dropDeadCode(m, function)
		}
	}
	return unit.PreservedUnless(applied)
}

// formatScalar spells the default of a specialization constant as --spec takes it.
func formatScalar(m *ir.Module, v ir.Value) string {
	switch info, bits := m.Info(m.Type(v)), m.Bits(v); {
	case info.Kind == ir.KindBool:
		return strconv.FormatBool(bits != 0)
	case info.Kind == ir.KindFloat:
		return strconv.FormatFloat(analysis.NumberOf(m, v), 'g', -1, max(32, int(info.Width)))
	case info.Sign == ir.Signed:
		return strconv.FormatInt(ir.SignExtend(bits, info.Width), 10)
	default:
		return strconv.FormatUint(bits, 10)
	}
}
