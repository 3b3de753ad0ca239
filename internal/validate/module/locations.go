package module

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// lastLocation is far above what any device has. Overlaps beyond it are not looked for.
const lastLocation = 4096

// locations applies "Location and Component Assignment" of Vulkan's specification.
type locations struct {
	checker
	counts map[*inst]uint64 // of the locations that a type takes
	spans  []span
}

// span is the components that a variable or a part of it takes, counted four to a location.
type span struct {
	numbering
	start, end uint64
	variable   *inst
}

// numbering tells apart the locations that cannot overlap. Each direction has its own, as do patches, streams and the second source of blending.
type numbering struct {
	class        spirv.StorageClass
	patch, index bool
	stream       uint32
}

func (l *locations) assign(e *listing.Entry) {
	if !l.IsVulkan() || !e.In(listing.Vertex|listing.Tessellation|listing.Geometry|listing.Fragment) {
		return
	}
	l.spans = l.spans[:0]
	seen := map[*inst]bool{}
	for _, variable := range e.Interface {
		if variable.IsVariable() && isStageIO(variable) && !seen[variable] && !variable.Decorated(spirv.DecorationBuiltIn) {
			seen[variable] = true
			l.variable(e, variable)
		}
	}
	slices.SortStableFunc(l.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	furthest, reported := map[numbering]span{}, map[*inst]bool{}
	for _, s := range l.spans {
		last := furthest[s.numbering]
		if s.start < last.end && !reported[s.variable] {
			l.Check(s.variable)
			l.Vulkan(byDirection(s.class, "OpEntryPoint-08721", "OpEntryPoint-08722"), false, "it overlaps %s at location %d, component %d", last.variable, s.start/4, s.start%4)
			reported[s.variable] = true
		}
		if s.end > last.end {
			furthest[s.numbering] = s
		}
	}
}

// isPerVertex reports whether the outer array of an input or output goes over vertices.
func isPerVertex(e *listing.Entry, variable *inst) bool {
	input, patch := variable.Type.Class == spirv.StorageClassInput, variable.Decorated(spirv.DecorationPatch)
	return e.In(listing.TessellationControl) && !patch || input &&
		(e.In(listing.TessellationEvaluation) && !patch || e.In(listing.Geometry) || variable.Decorated(spirv.DecorationPerVertexKHR))
}

func (l *locations) variable(e *listing.Entry, variable *inst) {
	t := l.DataType(variable)
	if isPerVertex(e, variable) && t.Is(is.Arrays) {
		t = t.Elem
	}
	l.Check(variable)
	if t.IsBuiltInBlock() {
		return
	}
	index, hasIndex := variable.Find(listing.Whole, spirv.DecorationIndex)
	l.Need(!hasIndex || e.In(listing.Fragment), "only a fragment shader's output can have an Index")
	first := numbering{class: variable.Type.Class, patch: variable.Decorated(spirv.DecorationPatch), index: index == 1}
	first.stream, _ = variable.Find(listing.Whole, spirv.DecorationStream)
	switch {
	case variable.Decorated(spirv.DecorationLocation):
		l.take(variable, listing.Whole, t, first)
	case t.Decorated(spirv.DecorationBlock):
		for i, held := range t.Members {
			l.Vulkan("Location-04919", t.MemberDecorated(i, spirv.DecorationLocation), "it has no Location, so its member %s needs one", t.Field(i))
			l.take(t, i, held, first)
		}
	default:
		vuid := "Location-04916"
		if t.Is(is.Struct) {
			vuid = "Location-04917"
		}
		l.Vulkan(vuid, false, "an input or output that is no built-in needs a Location")
	}
}

// take gives the current variable the components of a type, from where the decorations of owner put it.
func (l *locations) take(owner *inst, member int, t *inst, at numbering) {
	location, _ := owner.Find(member, spirv.DecorationLocation)
	component, _ := owner.Find(member, spirv.DecorationComponent)
	end, leaf := min(uint64(location)+l.count(t), lastLocation), t.Innermost
	step := max(l.count(leaf), 1)
	width := 4 * step
	if leaf.Is(is.Numbers) {
		width = uint64(leaf.Lanes) * uint64((leaf.Width+31)/32)
	} else {
		component = 0
	}
	for start := uint64(location); start < end && !l.Failed(); start += step {
		first := 4*start + uint64(component)
		l.spans = append(l.spans, span{at, first, first + width, l.In})
		l.Spend(16)
	}
}

// count returns how many locations a type takes, or at least lastLocation.
func (l *locations) count(t *inst) uint64 {
	count, known := l.counts[t]
	switch {
	case known:
		return count
	case t.Is(is.Numbers):
		count = (uint64(t.Lanes)*uint64((t.Width+31)/32) + 3) / 4
	case t.Is(is.Matrix):
		count = uint64(t.Lanes) * l.count(t.Elem)
	case t.Is(is.Array):
		length, _ := l.Length(t)
		count = min(max(length, 1), lastLocation) * l.count(t.Elem)
	case t.Is(is.Struct):
		for i, held := range t.Members {
			l.Vulkan("Location-04918", !t.MemberDecorated(i, spirv.DecorationLocation), "it has a Location, so the members of %s can have none", t)
			count += l.count(held)
		}
	default:
		l.Need(t.Holds(listing.PhysicalPointer), "%s cannot be given a location", t)
	}
	l.counts[t] = min(count, lastLocation)
	return l.counts[t]
}
