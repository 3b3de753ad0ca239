package mlir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// This file turns constants into attributes and back.

// budget bounds the parts that constants get by repeating one value.
type budget struct{ parts int }

// mostParts is how many constituents one instruction can hold.
const mostParts = 1<<16 - 4

func newBudget(m *ir.Module) budget { return budget{1<<22 + 4*m.InputSize} }

func (b *budget) spend(parts int64, pos diag.Pos) {
	if b.parts -= int(min(parts, mostParts)); parts > mostParts || b.parts < 0 {
		diag.Abort(diag.Errorf(diag.Limit, pos, "a constant repeats one value %d times, which is too many to spell out; use spirv.EXT.ConstantCompositeReplicate for the whole constant", parts))
	}
}

// isDense reports whether a constant of a type is a dense attribute.
func isDense(m *ir.Module, t ir.Type) bool {
	sizes, ok := m.Shape(t)
	return ok && !slices.Contains(sizes, ir.Dynamic)
}

// copyAt makes the op of the text form that stands for a constant.
func (t *texter) copyAt(v ir.Value, b ir.Builder) ir.Op {
	m, code := t.m, spirv.OpInlineConstant
	switch value := t.value(v); {
	case m.Code(v) == spirv.OpConstantCompositeReplicateEXT:
		code = spirv.OpInlineReplicate
	case m.AttrInfo(value).Kind == ir.AttrRecord:
		code = m.Code(v)
	}
	return b.Op(code, m.Type(v))
}

// valueFor returns the attribute "value" of a result of copyAt, or zero.
func (t *texter) valueFor(copied ir.Op, v ir.Value) ir.Attr {
	switch t.m.Code(copied) {
	case spirv.OpInlineReplicate:
		for t.m.Code(v) == spirv.OpConstantCompositeReplicateEXT {
			v = t.m.Arg(v, 0)
		}
		return t.value(v)
	case spirv.OpInlineConstant:
		return t.value(v)
	}
	return 0
}

// value returns a constant as an attribute.
func (t *texter) value(v ir.Value) ir.Attr {
	if t.values.Get(v) == 0 {
		t.values.Set(v, t.newValue(v))
	}
	return t.values.Get(v)
}

func (t *texter) newValue(v ir.Value) ir.Attr {
	m, typ := t.m, t.m.Type(v)
	if bits, ok := m.ScalarBits(v); ok {
		if m.Info(typ).Width > 64 {
			unsupported(m, v, "MLIR text cannot hold a constant of more than 64 bits")
		}
		return m.ScalarAttr(typ, bits)
	}
	switch m.Code(v) {
	case spirv.OpUndef:
		return recordAttr(m, "spirv.undef")
	case spirv.OpConstantNull:
		if isDense(m, typ) {
			return denseAttr(m, typ, []ir.Attr{m.ScalarAttr(m.Elem(typ), 0)})
		}
		return recordAttr(m, "spirv.null")
	case spirv.OpConstantComposite, spirv.OpConstantCompositeReplicateEXT:
		return t.composite(v)
	}
	unsupported(m, v, "MLIR text cannot have this as a part of a constant; write SPIR-V or its assembly instead")
	return 0
}

func (t *texter) composite(v ir.Value) ir.Attr {
	m, typ := t.m, t.m.Type(v)
	var parts []ir.Attr
	for _, part := range m.Args(v) {
		parts = append(parts, t.value(part))
	}
	if isDense(m, typ) {
		if elems := t.flatten(v, parts); elems != nil {
			return denseAttr(m, typ, elems)
		}
	}
	if count := m.NumParts(typ); m.Code(v) == spirv.OpConstantCompositeReplicateEXT && count > 0 {
		t.spend(int64(count), m.Pos(v))
		parts = slices.Repeat(parts, count)
	}
	return m.ArrayAttr(parts...)
}

// flatten returns the scalars of a constant, one alone if it only repeats, or nil if some are undefined.
func (t *texter) flatten(v ir.Value, parts []ir.Attr) (elems []ir.Attr) {
	m := t.m
	sizes, _ := m.Shape(m.Type(v))
	if len(parts) == 0 || len(sizes) == 0 {
		return nil
	}
	same := !slices.ContainsFunc(parts, func(a ir.Attr) bool { return a != parts[0] })
	for _, part := range parts {
		inner := m.Elems(part)
		switch {
		case isScalarAttr(m, part):
			inner = []ir.Attr{part}
		case m.AttrInfo(part).Kind != ir.AttrDense:
			return nil
		}
		if same && len(inner) == 1 {
			return inner
		}
		if each := product(sizes[1:]); len(sizes) > 1 {
			if t.spend(each, m.Pos(v)); len(inner) == 1 {
				inner = slices.Repeat(inner, int(each))
			}
		}
		elems = append(elems, inner...)
	}
	if int64(len(elems)) != product(sizes) {
		return nil
	}
	return elems
}

type constantKey struct {
	value ir.Attr
	typ   ir.Type
}

// constant returns the constant of the direct form that has a value and a type of that form.
func (d *directer) constant(value ir.Attr, t ir.Type) ir.Value {
	m := d.m
	if isScalarAttr(m, value) && d.types.Convert(m.AttrInfo(value).Type) == t {
		return m.Constant(t, m.AttrInfo(value).Bits)
	}
	key := constantKey{value, t}
	if d.constants[key] == 0 {
		d.constants[key] = d.newConstant(value, t)
	}
	return d.constants[key]
}

func (d *directer) newConstant(value ir.Attr, t ir.Type) ir.Value {
	m, elems := d.m, d.m.Elems(value)
	switch kind := m.AttrInfo(value).Kind; {
	case isRecord(m, value, "spirv.null"):
		return m.Null(t)
	case isRecord(m, value, "spirv.undef"):
		return m.Undef(t)
	case kind == ir.AttrDense && len(elems) == 1:
		return d.splat(elems[0], t)
	case kind == ir.AttrDense:
		if v := d.unflatten(&elems, t); len(elems) == 0 {
			return v
		}
	case kind == ir.AttrArray && len(elems) > 0 || kind == ir.AttrArray && m.Kind(t) == ir.KindStruct:
		parts := make([]ir.Value, len(elems))
		for i, elem := range elems {
			parts[i] = d.constant(elem, d.part(t, i))
		}
		return d.composite(t, parts)
	}
	d.failf("%s is no value of the type %s", spell.Attr(m, value), spell.Type(m, t))
	return 0
}

func (d *directer) composite(t ir.Type, parts []ir.Value) ir.Value {
	v := d.m.Composite(t, parts...)
	d.m.SetPlace(v, d.m.Pos(d.at), 0)
	return v
}

// tensorSizes returns the constants that are the shape of a tensor of the direct form, or nil.
func tensorSizes(m *ir.Module, t ir.Type) []ir.Value {
	if params := m.Elems(m.Info(t).Params); m.Info(t).Op == spirv.OpTypeTensorARM && len(params) == 3 && m.AttrInfo(params[2]).Kind == ir.AttrValue {
		return m.Args(ir.Value(m.AttrInfo(params[2]).Bits))
	}
	return nil
}

// part returns the type of a constituent. That of a tensor is a tensor of one rank less.
func (d *directer) part(t ir.Type, i int) ir.Type {
	m := d.m
	if sizes := tensorSizes(m, t); len(sizes) > 1 {
		var inner []int64
		for _, size := range sizes[1:] {
			inner = append(inner, int64(m.Bits(size)))
		}
		return d.types.Convert(otherType(m, spirv.OpTypeTensorARM, []ir.Attr{m.TypeAttr(m.Elem(t)), m.IntAttr(ir.U32, uint64(len(inner))), shapeAttr(m, inner)}))
	}
	part := m.Part(t, uint32(i))
	if part == 0 {
		d.failf("a constant has more parts than its type %s", spell.Type(m, t))
	}
	return part
}

// count returns how many constituents a constant of a type has, or 0 for a scalar.
func (d *directer) count(t ir.Type) int64 {
	m := d.m
	if sizes := tensorSizes(m, t); sizes != nil {
		return int64(m.Bits(sizes[0]))
	}
	if m.Kind(t) == ir.KindOther {
		return 1
	}
	if m.Kind(t) == ir.KindArray {
		return int64(m.Info(t).Len)
	}
	return int64(m.NumParts(t))
}

func (d *directer) splat(scalar ir.Attr, t ir.Type) ir.Value {
	const mostZeros = 1 << 10
	m, count := d.m, d.count(t)
	if count == 0 {
		return d.constant(scalar, t)
	}
	if isZero := m.AttrInfo(scalar).Bits == 0; isZero && (count > mostZeros || m.Info(t).Op == spirv.OpTypeTensorARM) {
		return m.Null(t)
	}
	d.spend(count, m.Pos(d.at))
	return d.composite(t, slices.Repeat([]ir.Value{d.splat(scalar, d.part(t, 0))}, int(count)))
}

// unflatten makes a constant from the scalars at the start of a list, and takes those off.
func (d *directer) unflatten(elems *[]ir.Attr, t ir.Type) ir.Value {
	count := d.count(t)
	if max(count, 1) > int64(len(*elems)) {
		d.failf("a constant has fewer elements than its type")
	}
	if count == 0 {
		v := d.constant((*elems)[0], t)
		*elems = (*elems)[1:]
		return v
	}
	parts := make([]ir.Value, count)
	for i := range parts {
		parts[i] = d.unflatten(elems, d.part(t, i))
	}
	return d.composite(t, parts)
}

// replicate makes a constant in which a value repeats, at whichever depth it fits.
func (d *directer) replicate(value ir.Attr, t ir.Type) ir.Value {
	m, part := d.m, d.part(t, 0)
	var repeated ir.Value
	if d.isDeeper(part, value) {
		repeated = d.replicate(value, part)
	} else {
		repeated = d.constant(value, part)
	}
	return m.NewOp(spirv.OpConstantCompositeReplicateEXT, t, []ir.Value{repeated}, nil)
}

// isDeeper reports whether a type has more levels of composites than a value.
func (d *directer) isDeeper(t ir.Type, value ir.Attr) bool {
	m := d.m
	for ; d.count(t) > 0; t = d.part(t, 0) {
		switch info := m.AttrInfo(value); {
		case info.Kind == ir.AttrArray && len(m.Elems(value)) > 0:
			value = m.Elems(value)[0]
		case info.Kind == ir.AttrDense:
			return m.Kind(info.Type) != ir.KindTensor && d.types.Convert(info.Type) != t
		default:
			return isScalarAttr(m, value)
		}
	}
	return false
}
