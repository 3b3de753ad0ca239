package pass

import (
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// decorateLayouts gives offsets and strides to the buffers that have none.
//
//	ptr<struct<(i32, array<2 x f64>)>, Uniform>  =>  ptr<struct<(i32 [0], array<2 x f64, stride=8> [8])>, Uniform>
func decorateLayouts(m *ir.Module, root ir.Op) error {
	l := newLayouter(m)
	for global := range symbols(m, root) {
		if m.Code(global) != spirv.OpGlobalVariable || !needsLayout(m, global) {
			continue
		}
		t := l.place(m.Pointee(global)).typ
		if t == 0 {
			return slices.Concat(
				diag.Errorf(diag.Unsupported, m.Pos(global), "failed to decorate (unsuported pointee type: '%s')", m.TypeString(m.Pointee(global))), //nolint:misspell // MLIR's spelling.
				diag.Errorf(diag.Unsupported, m.Pos(global), "failed to legalize operation 'spirv.GlobalVariable'"))
		}
		if err := retype(m, global, t); err != nil {
			return err
		}
	}
	return nil
}

func needsLayout(m *ir.Module, global ir.Op) bool {
	switch m.Storage(global) {
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassPushConstant, spirv.StorageClassPhysicalStorageBuffer:
		members := m.Members(m.Pointee(global))
		return len(members) > 0 && !members[0].HasOffset
	}
	return false
}

// retype makes a pointer, and those derived from it, point to another type of the same shape.
func retype(m *ir.Module, pointer ir.Value, pointee ir.Type) error {
	if m.Pointee(pointer) == pointee {
		return nil
	}
	m.SetType(pointer, m.Pointer(pointee, m.Storage(pointer)))
	for use := range m.Uses(pointer) {
		switch op, part := use.Op, pointee; m.Code(op) {
		case spirv.OpAddressOf, spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
			for _, index := range m.Args(op)[1:] {
				member, _ := m.ScalarBits(index)
				part = m.Part(part, uint32(member))
			}
			if err := retype(m, op, part); err != nil {
				return err
			}
		case spirv.OpEntryPoint, spirv.OpArrayLength, spirv.OpBitcast:
		default:
			return cannotLegalize(m, op, "it uses a whole array or struct, whose type changes with the layout; access the parts instead")
		}
	}
	return nil
}

// placed is a type with a layout, or the zero type if none can be given.
type placed struct {
	typ             ir.Type
	size, alignment uint32
}

// layouter lays types out as MLIR does: by Vulkan's base alignment, but with no
// padding between the elements of an array. Given offsets and strides stay.
type layouter struct {
	m    *ir.Module
	done map[ir.Type]placed
}

func newLayouter(m *ir.Module) layouter { return layouter{m, map[ir.Type]placed{}} }

func (l layouter) place(t ir.Type) placed {
	p, known := l.done[t]
	if !known {
		p = l.compute(t)
		l.done[t] = p
	}
	return p
}

func (l layouter) compute(t ir.Type) placed {
	switch info := *l.m.Info(t); info.Kind {
	case ir.KindBool, ir.KindInt, ir.KindFloat:
		size := max(info.Width/8, 1)
		return placed{t, size, size}
	case ir.KindVector:
		lane := l.place(info.Elem)
		if info.Len == 2 {
			return placed{t, 2 * lane.size, 2 * lane.size}
		}
		return placed{t, info.Len * lane.size, 4 * lane.size}
	case ir.KindMatrix:
		return placed{t, info.Len * l.place(info.Elem).size, l.place(l.m.Scalar(t)).size}
	case ir.KindArray, ir.KindRuntimeArray:
		elem := l.place(info.Elem)
		if elem.typ == 0 {
			return placed{}
		}
		if info.Elem = elem.typ; info.Stride == 0 {
			info.Stride = elem.size
		}
		if info.Kind == ir.KindRuntimeArray {
			return placed{l.m.Intern(info), math.MaxUint32, elem.alignment}
		}
		return placed{l.m.Intern(info), info.Len * info.Stride, elem.alignment}
	case ir.KindStruct:
		return l.placeStruct(t)
	case ir.KindPointer:
		if info.Storage == spirv.StorageClassPhysicalStorageBuffer {
			return placed{t, 8, 8}
		}
	}
	return placed{}
}

func (l layouter) placeStruct(t ir.Type) placed {
	s := *l.m.Struct(t)
	members, whole := slices.Clone(s.Members), placed{typ: t, alignment: 1}
	changed := false
	for i := range members {
		member, part := &members[i], l.place(members[i].Type)
		if part.typ == 0 {
			return placed{}
		}
		changed = changed || !member.HasOffset || member.Type != part.typ
		if member.Type = part.typ; !member.HasOffset {
			member.Offset, member.HasOffset = alignUp(whole.size, part.alignment), true
		}
		whole.size, whole.alignment = max(whole.size, member.Offset+part.size), max(whole.alignment, part.alignment)
	}
	whole.size = alignUp(whole.size, whole.alignment)
	switch {
	case changed && !s.Literal:
		return placed{} // a name stands for one body
	case changed:
		whole.typ = l.m.LiteralStruct(members, s.Decorations)
	}
	return whole
}

func alignUp(n, alignment uint32) uint32 { return (n + alignment - 1) / alignment * alignment }
