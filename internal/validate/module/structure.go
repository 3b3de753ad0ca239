package module

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/dominators"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// structure checks structured control flow (section 2.11 of the specification). Its graph has the
// edges of branches, and one from each header to its merge block and to its continue target.
//
// It gives each block the innermost construct that holds it. A branch then either stays in
// its construct, or is one of the few ways out that the construct has.
type structure struct {
	checker
	f      *listing.Function
	tree   dominators.Tree
	blocks []structuredBlock
	// constructs are those of the function, and top is the function's own.
	constructs []construct
	top        construct
}

type constructKind uint8

const (
	wholeFunction constructKind = iota
	selection
	switchSelection
	switchCase
	loop
	continuation
)

type construct struct {
	kind   constructKind
	parent *construct
	// header is the block that declares it: for a case that of the switch, and for a continuation that of the loop.
	header *block
	entry  *block
	// loop and breakable are the nearest loop or continuation, and the nearest of these or a switch.
	loop, breakable *construct
	depth           uint32
	inContinuation  bool
	fallsTo         *block
}

type structuredBlock struct {
	// outer is the construct from which a branch may come here, and inner the one that its own branches are in.
	outer, inner *construct
	// mergeOf, continueOf and caseOf are the header that names it so.
	mergeOf, continueOf, caseOf *block
	backEdges                   int
	caseConstruct               *construct
	fallenInto                  bool
	visited, onPath             bool // see deadCycles
}

func (s *structure) at(b *block) *structuredBlock { return &s.blocks[b.Index] }

func (s *structure) merge(header *block) *block { return s.Ref(header.Merge, 0).Block }

func (s *structure) continueTarget(header *block) *block { return s.Ref(header.Merge, 1).Block }

func (s *structure) check(f *listing.Function) {
	s.f, s.blocks = f, append(s.blocks[:0], make([]structuredBlock, len(f.Blocks))...)
	s.constructs = s.constructs[:0]
	s.tree.Reset(len(f.Blocks))
	before := s.Faults
	for _, b := range f.Blocks {
		s.declare(b)
	}
	s.tree.Compute(s.Poller)
	for _, step := range [...]func(*block){s.enclose, s.branches, s.header} {
		if s.Faults > before {
			return // the constructs are not what the later steps take them for
		}
		for index := range s.tree.Order() {
			step(f.Blocks[index])
		}
	}
	s.choices()
	s.deadCycles()
}

// declare adds the edges of a block, and notes what it makes of others.
func (s *structure) declare(b *block) {
	for _, to := range b.Successors {
		s.tree.AddEdge(b.Index, to.Index)
	}
	if b.Merge == listing.None {
		return
	}
	merge := s.merge(b)
	s.tree.AddEdge(b.Index, merge.Index)
	s.Check(b.Merge)
	s.Need(merge != b, "a header cannot be its own merge block")
	s.Need(s.at(merge).mergeOf == nil, "%s is already the merge block of another header", merge.Label)
	if s.at(merge).mergeOf = b; b.Merge.Op == spirv.OpLoopMerge {
		s.tree.AddEdge(b.Index, s.continueTarget(b).Index)
		s.Need(s.continueTarget(b) != merge, "the merge block and the continue target must differ")
	}
}

func (s *structure) open(kind constructKind, parent *construct, header, entry *block) *construct {
	if len(s.constructs) == cap(s.constructs) {
		s.constructs = make([]construct, 0, 2*cap(s.constructs)+4) // the earlier ones stay where they are
	}
	s.constructs = append(s.constructs, construct{kind, parent, header, entry, parent.loop, parent.breakable, parent.depth, parent.inContinuation || kind == continuation, nil})
	c := &s.constructs[len(s.constructs)-1]
	switch kind {
	case loop, continuation:
		c.loop, c.breakable = c, c
	case switchSelection:
		c.breakable = c
	}
	if kind != switchCase && kind != continuation {
		c.depth++
	}
	return c
}

// enclose finds the constructs of a block, whose dominator has been seen.
func (s *structure) enclose(b *block) {
	at := s.at(b)
	if at.outer = &s.top; b.Index != 0 {
		above := s.f.Blocks[s.tree.Parent(b.Index)]
		if at.outer = s.at(above).inner; at.mergeOf == above {
			at.outer = at.outer.parent
		}
	}
	at.inner = at.outer
	switch {
	case at.continueOf != nil:
		at.inner = s.open(continuation, at.outer, at.continueOf, b)
	case at.caseOf != nil:
		at.inner = s.open(switchCase, at.outer, at.caseOf, b)
		at.caseConstruct = at.inner
	}
	if b.Merge == listing.None {
		return
	}
	s.Check(b.Merge)
	dominates := func(other *block) bool { return other.Index != 0 && s.tree.Parent(other.Index) == b.Index }
	s.Need(dominates(s.merge(b)), "its merge block %s can be reached without passing the header", s.merge(b).Label)
	switch {
	case b.Merge.Op == spirv.OpLoopMerge:
		target := s.continueTarget(b)
		if at.inner = s.open(loop, at.inner, b, b); target != b {
			s.Need(dominates(target), "its continue target %s can be reached without passing the header", target.Label)
			s.at(target).continueOf = b
		}
	case b.Terminator.Op == spirv.OpSwitch:
		at.inner = s.open(switchSelection, at.inner, b, b)
		for _, target := range b.Successors {
			if target != s.merge(b) {
				s.Need(dominates(target), "its case %s can be reached without passing the switch; give the case a block of its own", target.Label)
				s.at(target).caseOf = b
			}
		}
	default:
		at.inner = s.open(selection, at.inner, b, b)
	}
	s.Need(at.inner.depth != s.Limits.ControlFlowNestingDepth+1, "control flow is nested more than %d deep, which is the limit", s.Limits.ControlFlowNestingDepth)
}

// branches checks where the terminator of a block goes.
func (s *structure) branches(b *block) {
	from := s.at(b).inner
	s.Check(b.Terminator)
	s.Need(b.Successors != nil || !from.inContinuation, "every path from a continue target must come to the loop's back edge, but this one ends")
	for i, to := range b.Successors {
		switch {
		case i == 1 && to == b.Successors[0]:
		case s.tree.Dominates(to.Index, b.Index):
			s.backEdge(b, from, to)
		default:
			s.Need(s.leadsTo(b, from, to), "the branch to %s enters or leaves a construct other than by its header, a merge, a break, a continue or a fallthrough", to.Label)
		}
	}
}

func (s *structure) backEdge(b *block, from *construct, to *block) {
	s.at(to).backEdges++
	if s.Need(to.Merge.Op == spirv.OpLoopMerge, "it branches back to %s, which is no loop header", to.Label) {
		s.Need(from.header == to && (from.kind == continuation || b == to && s.continueTarget(to) == to),
			"only the block in which all paths from the continue target end can branch back to %s", to.Label)
	}
}

// leadsTo reports whether a branch of the block b in a construct may go forward to a block.
func (s *structure) leadsTo(b *block, from *construct, to *block) bool {
	target := s.at(to)
	if from.kind == continuation && to == s.merge(from.header) {
		return len(b.Successors) == 2 && slices.Contains(b.Successors, from.header)
	}
	if l := from.loop; l != nil && l.kind == loop && (to == s.merge(l.header) || to == s.continueTarget(l.header)) {
		return true
	}
	if w := from.breakable; w != nil && w.kind == switchSelection && to == s.merge(w.header) || from.kind == selection && to == s.merge(from.header) {
		return true
	}
	if from.kind == switchCase && target.caseOf == from.header {
		first := cmp.Or(from.fallsTo, to)
		s.Need(first == to, "the case %s falls through to both %s and %s", from.entry.Label, first.Label, to.Label)
		s.Need(from.fallsTo != nil || !target.fallenInto, "another case also falls through to %s", to.Label)
		from.fallsTo, target.fallenInto = to, true
		return true
	}
	return target.outer == from && target.continueOf == nil
}

// header checks what can be told of a loop or a switch once all branches are seen.
func (s *structure) header(b *block) {
	if s.Check(b.Merge); b.Merge.Op == spirv.OpLoopMerge {
		s.Need(s.at(b).backEdges == 1, "a loop must have one back edge, but this has %d", s.at(b).backEdges)
	}
	if b.Terminator.Op != spirv.OpSwitch {
		return
	}
	s.Check(b.Terminator)
	fallsTo := func(target *block) *block {
		if s.at(target).caseOf != b {
			return nil
		}
		return s.at(target).caseConstruct.fallsTo
	}
	fallback, cases := b.Successors[0], b.Successors[1:]
	listed := slices.Contains(cases, fallback)
	for i, target := range cases {
		next := fallsTo(target)
		if next == fallback && !listed {
			next = fallsTo(fallback)
		}
		if next != nil {
			s.Need(i+1 < len(cases) && (cases[i+1] == next || cases[i+1] == target), "the case %s falls through to %s, which must be the next in the list", target.Label, next.Label)
		}
	}
}

// isMerge reports whether a block is the merge block of a header that is reached.
func (s *structure) isMerge(b *block) bool {
	header := s.at(b).mergeOf
	return header != nil && s.tree.Reaches(header.Index)
}

// choices checks that a branch which has a real choice declares where its paths meet again.
func (s *structure) choices() {
	for index := range s.tree.Order() {
		b := s.f.Blocks[index]
		from, fresh := s.at(b).inner, 0
		for i, to := range b.Successors {
			if target := s.at(to); target.outer == from && target.continueOf == nil && !s.isMerge(to) && !s.tree.Dominates(to.Index, index) && (i == 0 || to != b.Successors[0]) {
				fresh++
			}
		}
		s.Check(b.Terminator)
		s.Need(b.Merge.Op == spirv.OpSelectionMerge || b.Terminator.Op != spirv.OpSwitch && fresh < 2, "it makes a choice, so an OpSelectionMerge must come before it")
	}
}

// deadCycles checks that even a cycle that nothing leads to goes back to a loop header.
func (s *structure) deadCycles() {
	var visit func(b *block)
	visit = func(b *block) {
		at := s.at(b)
		if at.visited || s.tree.Reaches(b.Index) {
			return
		}
		at.visited, at.onPath = true, true
		for _, label := range s.Refs(b.Merge) {
			visit(label.Block)
		}
		for _, to := range b.Successors {
			s.Check(b.Terminator)
			s.Need(!s.at(to).onPath || to.Merge.Op == spirv.OpLoopMerge, "it closes a cycle at %s, which is no loop header", to.Label)
			visit(to)
		}
		at.onPath = false
	}
	for _, isStart := range [...]bool{true, false} {
		for _, b := range s.f.Blocks {
			if !isStart || b.Predecessors == nil && s.at(b).mergeOf == nil {
				visit(b)
			}
		}
	}
}
