package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

type constantKey struct {
	value ir.Attr
	typ   ir.Type
}

// constant returns the constant for an attribute. The type t is already in the direct form.
func (d *directConverter) constant(value ir.Attr, t ir.Type) ir.Value {
	m := d.m
	if mlir.IsScalarAttr(m, value) && d.types.Convert(m.AttrInfo(value).Type) == t {
		return m.Constant(t, m.AttrInfo(value).Bits)
	}
	key := constantKey{value, t}
	if d.constants[key] == 0 {
		d.constants[key] = d.newConstant(value, t)
	}
	return d.constants[key]
}

func (d *directConverter) newConstant(value ir.Attr, t ir.Type) ir.Value {
	m, elems := d.m, d.m.Elems(value)
	switch kind := m.AttrInfo(value).Kind; {
	case mlir.IsRecord(m, value, "spirv.null"):
		return m.NewOp(spirv.OpConstantNull, t, nil, nil) // of a scalar too, for which Null gives an OpConstant
	case mlir.IsRecord(m, value, "spirv.undef"):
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

func (d *directConverter) composite(t ir.Type, parts []ir.Value) ir.Value {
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
func (d *directConverter) part(t ir.Type, i int) ir.Type {
	m := d.m
	if sizes := tensorSizes(m, t); len(sizes) > 1 {
		var inner []int64
		for _, size := range sizes[1:] {
			inner = append(inner, int64(m.Bits(size)))
		}
		return d.types.Convert(mlir.OtherType(m, spirv.OpTypeTensorARM, []ir.Attr{m.TypeAttr(m.Elem(t)), m.IntAttr(ir.U32, uint64(len(inner))), mlir.ShapeAttr(m, inner)}))
	}
	part := m.Part(t, uint32(i))
	if part == 0 {
		d.failf("a constant has more parts than its type %s", spell.Type(m, t))
	}
	return part
}

// count returns how many constituents a constant of a type has, or 0 for a scalar.
func (d *directConverter) count(t ir.Type) int64 {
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

func (d *directConverter) splat(scalar ir.Attr, t ir.Type) ir.Value {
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

// unflatten builds a constant from the scalars at the start of a list, and removes those from it.
func (d *directConverter) unflatten(elems *[]ir.Attr, t ir.Type) ir.Value {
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

// replicate builds a constant by repeating a value, through as many levels of composites as the type needs.
func (d *directConverter) replicate(value ir.Attr, t ir.Type) ir.Value {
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
func (d *directConverter) isDeeper(t ir.Type, value ir.Attr) bool {
	m := d.m
	for ; d.count(t) > 0; t = d.part(t, 0) {
		switch info := m.AttrInfo(value); {
		case info.Kind == ir.AttrArray && len(m.Elems(value)) > 0:
			value = m.Elems(value)[0]
		case info.Kind == ir.AttrDense:
			return m.Kind(info.Type) != ir.KindTensor && d.types.Convert(info.Type) != t
		default:
			return mlir.IsScalarAttr(m, value)
		}
	}
	return false
}
