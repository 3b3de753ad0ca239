package reflector

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/reflection"
)

func (r *reflector) entryPoint(from ir.EntryPoint) reflection.EntryPoint {
	e := reflection.EntryPoint{Name: from.Name, Stage: stageOf(from.Model), Inputs: []reflection.Variable{}, Outputs: []reflection.Variable{}}
	for _, op := range r.modes[from.Function] {
		r.mode(&e, op)
	}
	if r.sizeBuiltIn != 0 && slices.Contains([]reflection.Stage{reflection.StageCompute, reflection.StageTask, reflection.StageMesh, reflection.StageKernel}, e.Stage) {
		e.WorkgroupSize = nil
		for axis := range 3 {
			e.WorkgroupSize = append(e.WorkgroupSize, r.extent(r.m.ConstantPart(r.sizeBuiltIn, axis)))
		}
	}
	for _, v := range r.markUses(from, reflection.User{Name: e.Name, Stage: e.Stage}) {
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
	e.SamplerPairs = r.samplerPairs(from.Function)
	for _, list := range [][]reflection.Variable{e.Inputs, e.Outputs} {
		slices.SortStableFunc(list, func(a, b reflection.Variable) int {
			last := new(uint32(math.MaxUint32))
			return cmp.Or(cmp.Compare(*cmp.Or(a.Location, last), *cmp.Or(b.Location, last)),
				cmp.Compare(a.Index, b.Index), cmp.Compare(a.Component, b.Component))
		})
	}
	return e
}

func (r *reflector) mode(e *reflection.EntryPoint, op ir.Op) {
	var operands []reflection.Extent
	for _, v := range r.m.Args(op)[1:] {
		if r.m.Code(v) == spirv.OpTypeValue { // a float type, which other modes give by its width
			operands = append(operands, reflection.Extent{Value: r.m.Info(r.m.Type(v)).Width})
		} else {
			operands = append(operands, r.extent(v))
		}
	}
	for _, literal := range r.m.Lits(op)[1:] {
		operands = append(operands, reflection.Extent{Value: literal})
	}
	r.spend(0)
	kind := spirv.ExecutionMode(r.m.Lit(op, 0))
	if kind == spirv.ExecutionModeLocalSize || kind == spirv.ExecutionModeLocalSizeId {
		e.WorkgroupSize = operands
		return
	}
	mode := reflection.Mode{Name: kind.String()}
	for _, operand := range operands {
		mode.Operands = append(mode.Operands, operand.Value)
	}
	e.Modes = append(e.Modes, mode)
}

func (r *reflector) variable(v ir.Value) reflection.Variable {
	r.spend(len(r.m.Name(v)))
	return reflection.Variable{
		Name: r.m.Name(v), StorageClass: r.m.Storage(v).String(), Placement: r.placement(r.m.Decorations(v)),
		Type: r.describe(analysis.Layout{Type: r.content(v)}, false),
	}
}

func (r *reflector) stageVariable(v ir.Value, stage reflection.Stage) reflection.Variable {
	variable := r.variable(v)
	t := &variable.Type
	if t.Kind == reflection.KindArray && r.isPerVertex(v, stage) {
		t = t.Element
	}
	next := variable.Location
	for i := range t.Members {
		// A member without a location follows the one before it (Vulkan, "Location Assignment").
		member := &t.Members[i]
		if member.Location = cmp.Or(member.Location, next); member.Location != nil {
			variable.Location = cmp.Or(variable.Location, member.Location)
			next = new(*member.Location + locations(&member.Type))
		}
	}
	if variable.Location != nil {
		variable.Locations = locations(t)
		if t = t.Innermost(); t.Image == nil {
			variable.Format = formatOf(t.Scalar, t.Width, max(1, t.Rows))
		}
	}
	return variable
}

// isPerVertex reports whether the outer array of a variable runs over vertices or primitives, and so takes no locations.
func (r *reflector) isPerVertex(v ir.Value, stage reflection.Stage) bool {
	list, input := r.m.Decorations(v), r.m.Storage(v) == spirv.StorageClassInput
	patch := list.Has(spirv.DecorationPatch) || r.allMembersHave(r.content(v), spirv.DecorationPatch)
	switch stage {
	case reflection.StageTessellationControl:
		return !patch
	case reflection.StageTessellationEvaluation, reflection.StageGeometry:
		return input && !patch
	case reflection.StageMesh:
		return !input
	}
	return list.Has(spirv.DecorationPerVertexKHR)
}

// allMembersHave reports whether t, less any arrays, is a struct whose members all have a decoration.
func (r *reflector) allMembersHave(t ir.Type, kind spirv.Decoration) bool {
	members := r.m.Members(r.m.Innermost(t))
	return len(members) > 0 && !slices.ContainsFunc(members, func(member ir.Member) bool { return !member.Decorations.Has(kind) })
}

// locations returns how many locations a value of t takes.
func locations(t *reflection.Type) uint32 {
	count := uint64(max(1, t.Columns))
	switch {
	case t.Length != nil:
		count = uint64(t.Length.Value) * uint64(locations(t.Element))
	case t.Kind == reflection.KindStruct:
		count = 0
		for i := range t.Members {
			count += uint64(locations(&t.Members[i].Type))
		}
	case t.Width == 64 && t.Rows > 2:
		count *= 2
	}
	return uint32(min(count, math.MaxUint32))
}

// formatOf returns the format of a scalar or a vector, or "".
func formatOf(scalar reflection.Kind, width, lanes uint32) reflection.Format {
	suffix := slices.Index([]reflection.Kind{reflection.KindUint, reflection.KindInt, reflection.KindFloat}, scalar)
	if suffix < 0 || lanes > 4 || width != 16 && width != 32 && width != 64 {
		return ""
	}
	name := ""
	for _, channel := range "RGBA"[:lanes] {
		name += fmt.Sprintf("%c%d", channel, width)
	}
	return reflection.Format(name + [...]string{"_UINT", "_SINT", "_SFLOAT"}[suffix])
}

func stageOf(model spirv.ExecutionModel) reflection.Stage {
	switch model {
	case spirv.ExecutionModelVertex:
		return reflection.StageVertex
	case spirv.ExecutionModelTessellationControl:
		return reflection.StageTessellationControl
	case spirv.ExecutionModelTessellationEvaluation:
		return reflection.StageTessellationEvaluation
	case spirv.ExecutionModelGeometry:
		return reflection.StageGeometry
	case spirv.ExecutionModelFragment:
		return reflection.StageFragment
	case spirv.ExecutionModelGLCompute:
		return reflection.StageCompute
	case spirv.ExecutionModelTaskEXT, spirv.ExecutionModelTaskNV:
		return reflection.StageTask
	case spirv.ExecutionModelMeshEXT, spirv.ExecutionModelMeshNV:
		return reflection.StageMesh
	case spirv.ExecutionModelRayGenerationKHR:
		return reflection.StageRayGeneration
	case spirv.ExecutionModelAnyHitKHR:
		return reflection.StageAnyHit
	case spirv.ExecutionModelClosestHitKHR:
		return reflection.StageClosestHit
	case spirv.ExecutionModelMissKHR:
		return reflection.StageMiss
	case spirv.ExecutionModelIntersectionKHR:
		return reflection.StageIntersection
	case spirv.ExecutionModelCallableKHR:
		return reflection.StageCallable
	}
	return reflection.StageKernel
}
