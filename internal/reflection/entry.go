package reflection

import (
	"cmp"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func (r *reflector) entryPoint(from ir.EntryPoint) EntryPoint {
	e := EntryPoint{Name: from.Name, Stage: stageOf(from.Model), Inputs: []Variable{}, Outputs: []Variable{}}
	for _, op := range r.modes[from.Function] {
		r.mode(&e, op)
	}
	if r.sizeBuiltIn != 0 && slices.Contains([]Stage{StageCompute, StageTask, StageMesh, StageKernel}, e.Stage) {
		e.WorkgroupSize = nil
		for axis := range 3 {
			e.WorkgroupSize = append(e.WorkgroupSize, r.extent(r.m.ConstantPart(r.sizeBuiltIn, axis)))
		}
	}
	for _, v := range r.markUses(from, User{e.Name, e.Stage}) {
		switch r.m.Storage(v) {
		case spirv.StorageClassInput:
			e.Inputs = append(e.Inputs, r.stageVariable(v, e.Stage))
		case spirv.StorageClassOutput:
			e.Outputs = append(e.Outputs, r.stageVariable(v, e.Stage))
		case spirv.StorageClassTaskPayloadWorkgroupEXT, spirv.StorageClassRayPayloadKHR, spirv.StorageClassIncomingRayPayloadKHR,
			spirv.StorageClassHitAttributeKHR, spirv.StorageClassCallableDataKHR, spirv.StorageClassIncomingCallableDataKHR:
			e.Payloads = append(e.Payloads, r.variable(v))
		}
	}
	for _, list := range [][]Variable{e.Inputs, e.Outputs} {
		slices.SortStableFunc(list, func(a, b Variable) int {
			last := new(uint32(math.MaxUint32))
			return cmp.Or(cmp.Compare(*cmp.Or(a.Location, last), *cmp.Or(b.Location, last)),
				cmp.Compare(a.Index, b.Index), cmp.Compare(a.Component, b.Component))
		})
	}
	return e
}

func (r *reflector) mode(e *EntryPoint, op ir.Op) {
	var operands []Extent
	for _, v := range r.m.Args(op)[1:] {
		if r.m.Code(v) == spirv.OpTypeValue { // a float type, which other modes give by its width
			operands = append(operands, Extent{Value: r.m.Info(r.m.Type(v)).Width})
		} else {
			operands = append(operands, r.extent(v))
		}
	}
	for _, literal := range r.m.Lits(op)[1:] {
		operands = append(operands, Extent{Value: literal})
	}
	r.spend(0)
	kind := spirv.ExecutionMode(r.m.Lit(op, 0))
	if kind == spirv.ExecutionModeLocalSize || kind == spirv.ExecutionModeLocalSizeId {
		e.WorkgroupSize = operands
		return
	}
	mode := Mode{Name: kind.String()}
	for _, operand := range operands {
		mode.Operands = append(mode.Operands, operand.Value)
	}
	e.Modes = append(e.Modes, mode)
}

func (r *reflector) variable(v ir.Value) Variable {
	r.spend(len(r.m.Name(v)))
	return Variable{
		Name: r.m.Name(v), StorageClass: r.m.Storage(v).String(), Placement: r.placement(r.m.Decorations(v)),
		Type: r.describe(analysis.Layout{Type: r.content(v)}, false),
	}
}

func (r *reflector) stageVariable(v ir.Value, stage Stage) Variable {
	variable := r.variable(v)
	t := &variable.Type
	if t.Kind == KindArray && r.isPerVertex(v, stage) {
		t = t.Element
	}
	next := variable.Location
	for i := range t.Members {
		// A member without a location follows the one before it (Vulkan, "Location Assignment").
		member := &t.Members[i]
		if member.Location = cmp.Or(member.Location, next); member.Location != nil {
			variable.Location = cmp.Or(variable.Location, member.Location)
			next = new(*member.Location + member.Type.locations())
		}
	}
	if variable.Location != nil {
		variable.Locations = t.locations()
		if t = t.innermost(); t.Image == nil {
			variable.Format = formatOf(t.Scalar, t.Width, max(1, t.Rows))
		}
	}
	return variable
}

// isPerVertex reports whether the outer array of a variable runs over vertices or primitives, and so takes no locations.
func (r *reflector) isPerVertex(v ir.Value, stage Stage) bool {
	list, input := r.m.Decorations(v), r.m.Storage(v) == spirv.StorageClassInput
	patch := list.Has(spirv.DecorationPatch) || r.allMembersHave(r.content(v), spirv.DecorationPatch)
	switch stage {
	case StageTessellationControl:
		return !patch
	case StageTessellationEvaluation, StageGeometry:
		return input && !patch
	case StageMesh:
		return !input
	}
	return list.Has(spirv.DecorationPerVertexKHR)
}

// allMembersHave reports whether t, less any arrays, is a struct whose members all have a decoration.
func (r *reflector) allMembersHave(t ir.Type, kind spirv.Decoration) bool {
	members := r.m.Members(r.m.Innermost(t))
	return len(members) > 0 && !slices.ContainsFunc(members, func(member ir.Member) bool { return !member.Decorations.Has(kind) })
}

func (t *Type) innermost() *Type {
	for t.Element != nil {
		t = t.Element
	}
	return t
}

// locations returns how many locations a value of t takes.
func (t *Type) locations() uint32 {
	count := uint64(max(1, t.Columns))
	switch {
	case t.Length != nil:
		count = uint64(t.Length.Value) * uint64(t.Element.locations())
	case t.Kind == KindStruct:
		count = 0
		for i := range t.Members {
			count += uint64(t.Members[i].Type.locations())
		}
	case t.Width == 64 && t.Rows > 2:
		count *= 2
	}
	return uint32(min(count, math.MaxUint32))
}
