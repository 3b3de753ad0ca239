package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

// load fills v from an op. It sets v.raw if the op's properties cannot express its Args and Lits.
func (w *printer) load(v *opView, op ir.Op) {
	m := w.m
	v.reset()
	v.op = op
	v.setCode(m.Code(op))
	v.attrs = append(v.attrs, m.Attrs(op)...)
	slots := v.def.Slots
	if t := m.Type(op); v.def.IsInstruction && m.Name(op) != "" {
		slots = opdef.SymbolSlots
	} else if v.def.Results == opdef.OneResult || v.def.Results == opdef.OptionalResult && t != ir.Void {
		v.results = append(v.results, t)
	}
	for _, result := range m.Results(op) {
		v.results = append(v.results, m.Type(result))
	}
	for _, arg := range m.Args(op) {
		if mlir.IsOperand(m, arg) {
			v.operands = append(v.operands, arg)
		}
	}

	r := unreadOperands{m: m, args: m.Args(op), lits: m.Lits(op)}
	for _, prop := range slots {
		if prop == nil {
			r.skipOperand()
		} else if a := r.property(op, prop); a != 0 {
			v.attrs.Add(prop.Name, a)
		} else if prop.IsArgOrLit() && !prop.Optional {
			v.raw = true
		}
	}
	for len(r.args) > 0 && !r.missing {
		r.skipOperand()
	}
	litsImplied := v.code == spirv.OpGlobalVariable || v.code == spirv.OpSpecConstant || v.code == spirv.OpSwitch
	v.raw = v.raw || len(r.args) > 0 || len(r.lits) > 0 && !litsImplied || v.def.IsInstruction
}

// unreadOperands holds the Args and Lits of an op that no slot of its definition has consumed yet.
type unreadOperands struct {
	m       *ir.Module
	args    []ir.Value
	lits    []uint32
	missing bool // an operand was missing, so none may follow
}

func (r *unreadOperands) skipOperand() {
	if len(r.args) > 0 && mlir.IsOperand(r.m, r.args[0]) && !r.missing {
		r.args = r.args[1:]
	} else {
		r.missing = true
	}
}

// property consumes the operands that store a property, and returns it as an attribute. It returns zero if
// they do not fit, or if the property is an ordinary attribute.
func (r *unreadOperands) property(op ir.Op, prop *opdef.Property) ir.Attr {
	m := r.m
	switch prop.Home {
	case opdef.InArgs:
		return r.arg(prop)
	case opdef.InArgList:
		var list []ir.Attr
		for ; len(r.args) > 0 && !mlir.IsOperand(m, r.args[0]); r.args = r.args[1:] {
			list = append(list, mlir.InPlaceAttr(m, r.args[0]))
		}
		if a := m.ArrayAttr(list...); prop.Accepts(m, a) {
			return a
		}
	case opdef.InLits:
		return r.literal(prop)
	case opdef.InType:
		if m.Type(op) != 0 {
			return m.TypeAttr(m.Type(op))
		}
	case opdef.InName:
		if m.Name(op) != "" {
			return m.StringAttr(m.Name(op))
		}
	case opdef.InHeader:
		if header := m.Header(op); header.Version != 0 {
			return mlir.RecordAttr(m, "spirv.vce", mlir.VCEFields(m, header)...)
		}
	case opdef.InBits:
		if m.Attr(op, prop.Name) == 0 {
			return m.ScalarAttr(m.Type(op), m.Bits(op))
		}
	}
	return 0
}

func (r *unreadOperands) arg(prop *opdef.Property) (a ir.Attr) {
	if len(r.args) == 0 || mlir.IsOperand(r.m, r.args[0]) {
		return 0
	}
	if a = prop.FromArg(r.m, r.args[0]); a != 0 {
		r.args = r.args[1:]
	}
	return a
}

func (r *unreadOperands) literal(prop *opdef.Property) (a ir.Attr) {
	m, size := r.m, 1
	switch {
	case len(r.lits) == 0 && (prop.Optional || prop.Kind != ir.AttrArray):
		return 0
	case prop.Kind == ir.AttrArray:
		a, size = mlir.I32ArrayAttr(m, r.lits), len(r.lits)
	case prop.Kind == ir.AttrString:
		text, rest := spirv.DecodeString(r.lits)
		a, size = m.StringAttr(text), len(r.lits)-len(rest)
	case prop.Kind == ir.AttrEnum:
		a = mlir.EnumAttr(m, prop.Enum, r.lits[0])
	default:
		a = m.IntAttr(ir.U32, uint64(r.lits[0]))
	}
	r.lits = r.lits[size:]
	return a
}

// addRawOperands replaces the properties that are Args or Lits by spvkit.ids and spvkit.words.
func (w *printer) addRawOperands(v *opView) {
	m := w.m
	for _, prop := range v.def.Properties {
		if prop.IsArgOrLit() {
			v.attrs.Take(prop.Name)
		}
	}
	if args := m.Args(v.op); len(args) > len(v.operands) {
		ids := make([]ir.Attr, len(args))
		for i, arg := range args {
			if ids[i] = m.UnitAttr(); !mlir.IsOperand(m, arg) {
				ids[i] = mlir.InPlaceAttr(m, arg)
			}
		}
		v.attrs.Add(opdef.IDsName, m.ArrayAttr(ids...))
	}
	if lits := m.Lits(v.op); len(lits) > 0 || !v.def.IsInstruction {
		v.attrs.Add(opdef.WordsName, mlir.DenseI32ArrayAttr(m, lits...))
	}
}
