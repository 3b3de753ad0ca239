package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Structured control flow (section 2.11) is checked one region at a time. A
// branch out of several regions counts as an edge of the region that it lands
// in, from the block there that holds it. Blocks that neither the region's
// start nor its continue target leads to are exempt.

type edge struct {
	branch ir.Op
	to     ir.Block
	next   uint32 // in the list of its source block
	// stray is set if it leaves a construct for a place that is no exit of it.
	stray bool
}

type structureFacts struct {
	search     progress
	continuing bool // it is in the continue construct of its region
	fallenInto bool
	choices    uint8  // how many conditional branches and switches lead to it, up to two
	edges      uint32 // the head of its list in Verifier.edges
	// In a switch, inCase is the first block of its case, and fallsTo the case that such a block goes on to.
	inCase, fallsTo ir.Block
}

// addEdge notes a successor of the branch in focus.
func (v *Verifier) addEdge(to ir.Block, chosen bool) {
	target, inner := &v.blocks[to], &v.constructs[len(v.constructs)-1]
	if int(target.depth) >= len(v.constructs) || v.constructs[target.depth].op != v.m.Owner(to) {
		v.fail("it branches into a selection or a loop, or out of its function")
	}
	c := &v.constructs[target.depth]
	if to == v.m.FirstBlock(c.op) {
		v.fail("it branches to the first block of a function, a selection or a loop")
	}
	if chosen && target.choices < 2 {
		target.choices++
	}
	if v.code == spirv.OpSwitch && c == inner && to != c.merge {
		target.inCase = to
	}
	exits := target.depth == inner.innerLoop && (to == c.merge || to == c.loop.Continue) ||
		target.depth == inner.breakable && (to == c.merge || to == target.inCase)
	source := &v.blocks[c.current]
	v.edges = append(v.edges, edge{branch: v.op, to: to, next: source.edges, stray: c != inner && !exits})
	source.edges = uint32(len(v.edges) - 1)
}

// structure checks the edges of a region whose blocks have been walked.
func (v *Verifier) structure(c *construct) {
	header := v.m.FirstBlock(c.op)
	v.search(c, header)
	if c.loop.Continue != 0 && v.blocks[c.loop.Continue].search == unseen {
		v.search(c, c.loop.Continue)
	}
	if branch := v.m.LastOp(header); c.merge != 0 && v.m.Code(branch) == spirv.OpSwitch {
		v.caseOrder(branch)
	}
}

// search follows edges depth first, and uses up their lists.
func (v *Verifier) search(c *construct, root ir.Block) {
	v.path = v.path[:0]
	v.visit(c, root)
	for len(v.path) > 0 {
		from := v.path[len(v.path)-1]
		source := &v.blocks[from]
		if source.edges == 0 {
			source.search, v.path = finished, v.path[:len(v.path)-1]
			continue
		}
		e := &v.edges[source.edges]
		source.edges = e.next
		v.followEdge(c, from, e)
	}
}

// visit starts the search of a block, and checks that it chooses a way only where it may.
func (v *Verifier) visit(c *construct, b ir.Block) {
	m := v.m
	v.blocks[b].search, v.path = started, append(v.path, b)
	branch := m.LastOp(b)
	code := m.Code(branch)
	if code != spirv.OpSwitch && code != spirv.OpBranchConditional || c.merge != 0 && b == m.FirstBlock(c.op) {
		return
	}
	if s := m.Successors(branch); code == spirv.OpSwitch || !v.isKnownTarget(c, s[0].Block) && !v.isKnownTarget(c, s[1].Block) {
		v.failAt(branch, "in a shader it must follow an OpSelectionMerge")
	}
}

// isKnownTarget reports whether a conditional branch to a block starts no new construct.
func (v *Verifier) isKnownTarget(c *construct, b ir.Block) bool {
	return b == c.merge || b == c.loop.Continue || b == c.loop.Header || v.blocks[b].choices > 1 || v.m.Owner(b) != c.op
}

func (v *Verifier) followEdge(c *construct, from ir.Block, e *edge) {
	source, target := &v.blocks[from], &v.blocks[e.to]
	switch {
	case e.stray:
		v.failAt(e.branch, "it leaves a construct, but is no break, continue or fallthrough of the innermost loop or switch")
	case c.loop.Header != 0:
		if v.loopEdge(&c.loop, from, e); from == c.loop.Latch && e.to == c.loop.Header {
			return
		}
	case source.inCase != 0 && e.to != c.merge:
		v.caseEdge(source.inCase, e)
	}
	switch target.search {
	case unseen:
		v.visit(c, e.to)
	case started:
		v.failAt(e.branch, "it branches backwards, but is not the back edge of a loop")
	}
}

func (v *Verifier) loopEdge(l *ir.Loop, from ir.Block, e *edge) {
	source, target := &v.blocks[from], &v.blocks[e.to]
	switch {
	case source.continuing && !target.continuing && (e.branch != v.m.LastOp(l.Latch) || e.to != l.Header && e.to != l.Merge):
		v.failAt(e.branch, "it leaves a continue construct, which only its last block may do, for the loop's header or merge block")
	case !source.continuing && target.continuing && e.to != l.Continue:
		v.failAt(e.branch, "it enters a continue construct past its continue target")
	}
}

// caseEdge checks an edge that starts in a case of a switch and does not leave the switch.
func (v *Verifier) caseEdge(inCase ir.Block, e *edge) {
	first, target := &v.blocks[inCase], &v.blocks[e.to]
	switch {
	case target.inCase == 0:
		target.inCase = inCase
	case target.inCase == inCase || first.fallsTo == e.to:
	case target.inCase != e.to:
		v.failAt(e.branch, "it branches into the middle of another case")
	case first.fallsTo != 0:
		v.failAt(e.branch, "its case falls through to two others")
	case target.fallenInto:
		v.failAt(e.branch, "two cases fall through to the same one")
	default:
		first.fallsTo, target.fallenInto = e.to, true
	}
}

// caseOrder checks that a switch lists each case right before the one that it falls through to.
func (v *Verifier) caseOrder(branch ir.Op) {
	successors := v.m.Successors(branch)
	fallback, cases := successors[0].Block, successors[1:]
	listed := false
	for _, s := range cases {
		listed = listed || s.Block == fallback
	}
	for i, s := range cases {
		next := v.blocks[s.Block].fallsTo
		if next == fallback && !listed {
			next = v.blocks[fallback].fallsTo
		}
		if next != 0 && (i+1 == len(cases) || cases[i+1].Block != next && cases[i+1].Block != s.Block) {
			v.failAt(branch, "the case %d falls through, so it must be listed right before the case that it goes on to", v.m.CaseValue(branch, i))
		}
	}
}
