package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// reserve allocates the tables for the module, so that no long list is copied as it grows. Counting takes a
// walk, which is skipped if a module as large came before.
func (d *Decoder) reserve() {
	if len(d.words) <= d.largest {
		return
	}
	d.largest = len(d.words)
	var sizes ir.Sizes
	var regions, phis, sources, annotationCount int
	var counts [spirv.NumOps]int32
	for at := words.HeaderSize; at < len(d.words); at += words.Size(d.words[at]) {
		size := words.Size(d.words[at])
		code := words.Op(d.words[at])
		switch code {
		case spirv.OpLine, spirv.OpNoLine:
			continue
		case spirv.OpName, spirv.OpMemberName, spirv.OpDecorate, spirv.OpMemberDecorate:
			annotationCount++
			continue
		case spirv.OpLabel:
			sizes.Blocks++
			code = spirv.OpNone
		case spirv.OpFunction:
			regions++
		case spirv.OpSelectionMerge:
			regions, code = regions+1, spirv.OpSelection
		case spirv.OpLoopMerge:
			regions, code = regions+1, spirv.OpLoop
		case spirv.OpBranch, spirv.OpBranchConditional, spirv.OpSwitch:
			sizes.Edges += size / 2
		case spirv.OpPhi:
			phis, sources, code = phis+1, sources+size/2, spirv.OpArgument
		}
		counts[code]++
		sizes.Ops++
		sizes.Operands += size / 2
	}
	sizes.Literals, sizes.Notes = sizes.Ops, annotationCount
	d.m.Reserve(sizes)
	counts[spirv.OpNone], counts[spirv.OpMerge], counts[spirv.OpGlobalVariable] = 0, int32(regions), counts[spirv.OpVariable]
	for code, count := range &counts {
		if count > 0 {
			d.m.ReserveOps(spirv.Op(code), int(count))
		}
	}
	b := &d.body
	b.blocks, b.edges = ir.Grow(b.blocks[:0], sizes.Blocks), ir.Grow(b.edges[:0], sizes.Edges+1)
	b.phis, b.sources = ir.Grow(b.phis[:0], phis), ir.Grow(b.sources[:0], sources+1)
	b.regionOf.Reserve(2 * sizes.Ops)
	b.regions, d.annotations.list = ir.Grow(b.regions[:0], regions+1), ir.Grow(d.annotations.list[:0], annotationCount+1)
}
