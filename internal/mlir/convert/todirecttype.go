package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (d *directConverter) convertShape(info *ir.TypeInfo) {
	m := d.m
	switch {
	case info.Kind == ir.KindInt && info.Sign == ir.Unsigned:
		info.Sign = ir.Signless
	case info.Kind == ir.KindVector && info.Params != 0:
		d.failf("a binary can have only vectors of one fixed dimension")
	case info.StrideID() != 0:
		info.Params = m.ValueAttr(d.operand(info.Params))
	case info.Kind == ir.KindOther:
		params := slices.Clone(m.Elems(info.Params))
		for i, param := range params {
			params[i] = d.typeOperand(param)
		}
		info.Params = m.ArrayAttr(params...)
	}
}

func (d *directConverter) typeOperand(param ir.Attr) ir.Attr {
	m := d.m
	switch info := m.AttrInfo(param); info.Kind {
	case ir.AttrInt:
		return m.IntAttr(d.types.Convert(info.Type), info.Bits)
	case ir.AttrArray: // the shape of a tensor
		sizes := mlir.I32ArrayAttr(m, mlir.AppendWords(m, nil, param))
		return m.ValueAttr(d.constant(sizes, m.Array(ir.U32, uint32(len(m.Elems(sizes))), 0)))
	case ir.AttrType, ir.AttrString:
		return param
	}
	return m.ValueAttr(d.operand(param))
}

func (d *directConverter) convertStruct(old ir.Type, s ir.Struct) ir.Type {
	m := d.m
	eachDecoration(&s, func(decoration *ir.Decoration) {
		if decoration.Operands != 0 {
			*decoration = d.decoration(decoration.Kind, m.Elems(decoration.Operands))
		}
	})
	if d.needsBlock.Get(old) && (len(s.Members) > 0 || !d.asMLIR) && !isBlock(&s) {
		s.Decorations = append(s.Decorations, ir.Decoration{Kind: spirv.DecorationBlock})
	}
	if s.Literal {
		return mlir.LiteralStruct(m, s)
	}
	annotations := d.structs[s.Name]
	if name := annotations.Get("name"); name != 0 {
		s.Name = d.text(name)
	}
	if names := m.Elems(annotations.Get("members")); len(names) == len(s.Members) {
		for i, name := range names {
			s.Members[i].Name = d.text(name)
		}
	}
	m.SetStruct(old, s)
	return old
}

func isBuffer(storage spirv.StorageClass) bool {
	return storage == spirv.StorageClassUniform || storage == spirv.StorageClassStorageBuffer ||
		storage == spirv.StorageClassPushConstant || storage == spirv.StorageClassPhysicalStorageBuffer
}

// lacksBlock reports whether op is a buffer variable whose struct MLIR would make a Block.
func lacksBlock(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpGlobalVariable && isBuffer(m.Storage(op)) && m.Kind(m.Pointee(op)) == ir.KindStruct && !isBlock(m.Struct(m.Pointee(op)))
}

func isBlock(s *ir.Struct) bool {
	return s.Decorations.Has(spirv.DecorationBlock) || s.Decorations.Has(spirv.DecorationBufferBlock)
}

// findBlocks marks each type that a pointer into a buffer points to as needing Block. Unlike MLIR it skips a
// struct that is a part of another type, where Block is invalid.
func (d *directConverter) findBlocks() {
	m := d.m
	var isPart ir.Table[ir.Type, bool]
	for t := range ir.Type(m.NumTypes()) {
		for _, member := range m.Members(t) {
			isPart.Set(member.Type, true)
		}
		if m.Kind(t) != ir.KindPointer {
			isPart.Set(m.Elem(t), true)
		}
	}
	for t := range ir.Type(m.NumTypes()) {
		if info := m.Info(t); info.Kind == ir.KindPointer && isBuffer(info.Storage) && !isPart.Get(info.Elem) {
			d.needsBlock.Set(info.Elem, true)
		}
	}
}
