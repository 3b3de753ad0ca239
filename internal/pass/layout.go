package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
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
		t := l.place(m.Pointee(global))
		if t == 0 {
			return slices.Concat(
				diag.Errorf(diag.Unsupported, m.Pos(global), "failed to decorate (unsuported pointee type: '%s')", spell.Type(m, m.Pointee(global))), //nolint:misspell // MLIR's spelling.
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

// layouter gives types the offsets and strides of MLIR's rule. Those that they have stay.
type layouter struct {
	m     *ir.Module
	sizes *analysis.Footprints
	done  map[ir.Type]ir.Type
}

func newLayouter(m *ir.Module) layouter {
	l := layouter{m, new(analysis.Footprints), map[ir.Type]ir.Type{}}
	l.sizes.Reset(m, analysis.MLIRRule)
	return l
}

// place returns t with a layout, or zero if none can be given.
func (l layouter) place(t ir.Type) ir.Type {
	placed, known := l.done[t]
	if !known {
		placed = l.compute(t)
		l.done[t] = placed
	}
	return placed
}

func (l layouter) compute(t ir.Type) ir.Type {
	switch info := *l.m.Info(t); info.Kind {
	case ir.KindBool, ir.KindInt, ir.KindFloat, ir.KindVector, ir.KindMatrix:
		return t
	case ir.KindArray, ir.KindRuntimeArray:
		if info.Elem = l.place(info.Elem); info.Elem == 0 {
			return 0
		}
		if info.Stride == 0 {
			info.Stride = uint32(l.sizes.Of(info.Elem).Size)
		}
		return l.m.Intern(info)
	case ir.KindStruct:
		return l.placeStruct(t)
	case ir.KindPointer:
		if info.Storage == spirv.StorageClassPhysicalStorageBuffer {
			return t
		}
	}
	return 0
}

func (l layouter) placeStruct(t ir.Type) ir.Type {
	s := *l.m.Struct(t)
	members, changed := slices.Clone(s.Members), false
	var whole analysis.Footprint
	for i := range members {
		member, placed := &members[i], l.place(members[i].Type)
		if placed == 0 {
			return 0
		}
		changed = changed || !member.HasOffset || member.Type != placed
		member.Type = placed
		var offset uint64
		whole, offset = l.sizes.AddMember(whole, *member)
		member.Offset, member.HasOffset = uint32(offset), true
	}
	switch {
	case !changed:
		return t
	case !s.Literal:
		return 0 // a name stands for one body
	}
	return l.m.LiteralStruct(members, s.Decorations)
}
