package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file converts what MLIR got after LLVM 22 and a binary says otherwise: the ops of graphs, which are
// OpExtInst in the direct form, masked accesses, and the decorations of a function's parameters and result.

// newerOp gives an instruction the opcode and the operands that the dialect has for it.
func (t *textConverter) newerOp(op ir.Op) {
	m := t.m
	switch code, args := m.Code(op), m.Args(op); code {
	case spirv.OpExtInst:
		t.graphOp(op)
	case spirv.OpMaskedGatherINTEL:
		m.Rewrite(op, code, m.Type(op), []ir.Value{args[0], m.ConstU32(m.Lit(op, 0)), args[1], args[2]}, nil)
	case spirv.OpMaskedScatterINTEL:
		m.Rewrite(op, code, 0, []ir.Value{args[1], m.ConstU32(m.Lit(op, 0)), args[2], args[0]}, nil)
	}
}

// newerOp is the reverse of textConverter.newerOp.
func (d *directConverter) newerOp(op ir.Op) {
	switch code := d.m.Code(op); {
	case isGraphSet(code.Info().Set):
		d.graphOp(op)
	case (code == spirv.OpMaskedGatherINTEL || code == spirv.OpMaskedScatterINTEL) && !d.m.HasLits(op):
		d.maskedAccess(op)
	}
}

// maskedAccess makes a literal of the alignment, and puts the values of a scatter first.
func (d *directConverter) maskedAccess(op ir.Op) {
	m := d.m
	pointers, mask, values := m.Arg(op, 0), m.Arg(op, 2), m.Arg(op, 3)
	alignment, ok := m.ScalarBits(d.value(m.Arg(op, 1)))
	if !ok {
		d.failf("the alignment must be a spirv.Constant, since a binary holds it as a number")
	}
	args := []ir.Value{pointers, mask, values}
	if m.Code(op) == spirv.OpMaskedScatterINTEL {
		args = []ir.Value{values, pointers, mask}
	}
	m.Rewrite(op, m.Code(op), m.Type(op), args, []uint32{uint32(alignment)})
}

func isGraphSet(set spirv.Set) bool { return set == spirv.SetTOSA || set == spirv.SetExperimentalML }

// graphOp turns an OpExtInst in a graph into the dialect's op, if what that takes as properties are plain constants.
func (t *textConverter) graphOp(op ir.Op) {
	m := t.m
	set := mlir.ImportedSet(m, m.Arg(op, 0))
	if !isGraphSet(set) || m.Code(m.Parent(op)) != spirv.OpGraphARM {
		return
	}
	code, args := set.Op(m.Lit(op, 0)), slices.Clone(m.Args(op)[1:])
	if code == spirv.OpNone || len(args) < int(code.Info().LeadingIDs) {
		return
	}
	for i, prop := range opdef.Of(code).Properties {
		if !isProperty(code, i) {
			break
		}
		if !isConstantLike(m.Code(args[i])) {
			return
		}
		if args[i] = t.inPlace(args[i], op); prop.FromArg(m, args[i]) == 0 {
			return
		}
	}
	m.Rewrite(op, code, m.Type(op), args, slices.Clone(m.Lits(op)[1:]))
}

// isProperty reports whether the Arg of a TOSA op at an index is written in place already.
func isProperty(code spirv.Op, index int) bool {
	return code.Info().Set == spirv.SetTOSA && index < len(opdef.Of(code).Properties)
}

// graphOp is the reverse of textConverter.graphOp.
func (d *directConverter) graphOp(op ir.Op) {
	m, info := d.m, d.m.Code(op).Info()
	set := d.uniqueOp(spirv.OpExtInstImport, 0, nil, spirv.AppendString(nil, info.Set.ImportName()))
	m.Rewrite(op, spirv.OpExtInst, m.Type(op), append([]ir.Value{set}, m.Args(op)...), append([]uint32{uint32(info.Code)}, m.Lits(op)...))
}

// signatureDecorations has the decorations for which a parameter has an attribute of its own.
var signatureDecorations = [...]struct {
	name string
	kind spirv.Decoration
}{
	{mlir.Alignment, spirv.DecorationAlignment},
	{mlir.MaxByteOffset, spirv.DecorationMaxByteOffset},
	{mlir.ParameterAttributes, spirv.DecorationFuncParamAttr},
}

// signature gives a function and its parameters the decorations that are among its arg_attrs and res_attrs.
func (d *directConverter) signature(function ir.Op, attrs mlir.AttrList) {
	m := d.m
	decorate := func(values []ir.Value, dicts []ir.Attr) {
		for i, dict := range dicts[:min(len(dicts), len(values))] {
			list := mlir.Entries(m, dict)
			for _, s := range signatureDecorations {
				operands := m.Elems(list.Get(s.name))
				if mlir.IsI32Attr(m, list.Get(s.name)) {
					operands = []ir.Attr{list.Get(s.name)}
				}
				for _, a := range operands {
					m.Decorate(values[i], d.decoration(s.kind, []ir.Attr{a}))
				}
			}
		}
	}
	decorate(m.Params(function), m.Elems(attrs.Get("arg_attrs")))
	decorate([]ir.Value{function}, m.Elems(attrs.Get("res_attrs")))
}

// takeSignature removes some of the signatureDecorations from a parameter, or from a function for its result, and
// returns them as attributes. With keepAll it leaves them to spvkit's attributes, which LLVM 22 accepts.
func (t *textConverter) takeSignature(v ir.Value) (list mlir.AttrList) {
	m := t.m
	for _, s := range signatureDecorations {
		isList := s.kind == spirv.DecorationFuncParamAttr
		if t.keepAll || !m.Decorations(v).Has(s.kind) || !isList && m.Kind(m.Type(v)) != ir.KindPointer {
			continue
		}
		var values []ir.Attr
		for _, d := range m.Decorations(v) {
			if d.Kind != s.kind {
				continue
			}
			a := m.IntAttr(ir.U32, uint64(d.Word))
			if isList {
				a = mlir.EnumAttr(m, spirv.KindFunctionParameterAttribute, d.Word)
			}
			if !slices.Contains(values, a) {
				values = append(values, a)
			}
		}
		if isList {
			values = []ir.Attr{m.ArrayAttr(values...)}
		}
		list.Add(s.name, values[0])
		m.SetDecorations(v, m.Decorations(v).Without(s.kind))
	}
	return list
}

// resultAnnotations moves the decorations of a function that are about its result to its res_attrs.
func (t *textConverter) resultAnnotations(function ir.Op) {
	if m := t.m; m.Code(function) == spirv.OpFunction && m.ReturnType(function) != ir.Void && len(m.Decorations(function)) > 0 {
		m.SetAttr(function, "res_attrs", mlir.DictsAttr(m, []ir.Attr{mlir.DictAttr(m, t.takeSignature(function))}))
	}
}

// cacheControls returns the records in the value of a cache control decoration, with MLIR's errors for any other value.
func (d *directConverter) cacheControls(kind spirv.Decoration, value ir.Attr) []ir.Attr {
	m, records := d.m, d.m.Elems(value)
	isOther := func(a ir.Attr) bool { return !mlir.IsRecord(m, a, "spirv."+opname.Decoration(kind)) }
	if m.AttrInfo(value).Kind != ir.AttrArray || slices.ContainsFunc(records, isOther) {
		d.failf("expecting array attribute of %v for %[1]v", kind)
	}
	if len(records) == 0 {
		d.failf("expecting non-empty array attribute of %v for %[1]v", kind)
	}
	return records
}
