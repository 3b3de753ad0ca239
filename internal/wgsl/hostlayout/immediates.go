package hostlayout

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
	"github.com/spvkit/spvkit/layout"
)

// immediateRanges returns the words of immediate data that hold any of a number, all of which WebGPU wants set.
func immediateRanges(u *unit.Unit, footprints *analysis.Footprints) (ranges []layout.Range) {
	const mostWords = 1 << 10 // far more than any device has
	m := u.M
	var words [mostWords]bool
	var mark func(t ir.Type, offset uint64)
	mark = func(t ir.Type, offset uint64) {
		switch {
		case offset >= 4*mostWords:
		case len(m.Members(t)) > 0:
			var before analysis.Footprint
			for _, member := range m.Members(t) {
				var start uint64
				before, start = footprints.AddMember(before, member)
				mark(member.Type, offset+start)
			}
		case m.Kind(t) == ir.KindMatrix:
			for column := range uint64(m.NumParts(t)) {
				mark(m.Elem(t), offset+column*footprints.Of(m.Elem(t)).Stride())
			}
		default:
			for word := offset / 4; 4*word < offset+footprints.Of(t).Size && word < mostWords; word++ {
				words[word] = true
			}
		}
	}
	for _, global := range u.Globals {
		if m.Storage(global) == spirv.StorageClassPushConstant {
			mark(m.Pointee(global), 0)
		}
	}
	for i := range uint32(min(u.Limits[webgpu.ImmediateSize]/4, mostWords)) {
		switch {
		case !words[i]:
		case i > 0 && words[i-1]:
			ranges[len(ranges)-1].Size += 4
		default:
			ranges = append(ranges, layout.Range{Offset: 4 * i, Size: 4})
		}
	}
	return ranges
}
