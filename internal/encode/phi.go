package encode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// phiState collects the edges of a function. A block's phis are put in at the
// end, when the last branch to it has been seen.
type phiState struct {
	places []phiPlace
	edges  []edge
	passed []uint32
	// sameTarget links each successor of the current branch to the next with its block.
	sameTarget []int
}

type phiPlace struct {
	block ir.Block
	at    int // in the section body
}

// edge is a branch to a block that has arguments.
type edge struct {
	from   uint32
	passed int // where its ids start in phiState.passed
	next   int // the index of the block's next edge, or 0
}

type edgeList struct{ first, last int }

// edgeGroup is the successors of one branch that lead to one block.
type edgeGroup struct {
	branch      ir.Op
	first, last int
	differ      bool   // they do not all pass the same values
	passed      int    // as in edge
	splitLabel  uint32 // the block that splits the edge, if any; see Encoder.caseLabel
}

func (p *phiState) reset() {
	p.places, p.edges, p.passed = p.places[:0], append(p.edges[:0], edge{}), p.passed[:0]
}

func (e *Encoder) reservePhis(b ir.Block) {
	if args := e.m.BlockArgs(b); len(args) > 0 {
		p := &e.function.phis
		p.places = append(p.places, phiPlace{b, len(e.sections[body])})
		for _, v := range args {
			e.define(v)
		}
	}
}

// groupEdges works out the ids that a branch passes to each block.
func (e *Encoder) groupEdges(branch ir.Op) {
	m, f, edges := e.m, &e.function, e.m.Successors(branch)
	p := &f.phis
	p.sameTarget = append(p.sameTarget[:0], make([]int, len(edges))...)
	for i, s := range edges {
		if want := len(m.BlockArgs(s.Block)); len(m.Passed(s)) != want {
			e.fail(diag.Invalid, "it passes %d values to a block that takes %d", len(m.Passed(s)), want)
		}
		group := &f.blocks.At(s.Block).group
		if group.branch != branch {
			*group = edgeGroup{branch: branch, first: i, last: i, passed: len(p.passed)}
			for _, v := range m.Passed(s) {
				p.passed = append(p.passed, e.id(v))
			}
			continue
		}
		p.sameTarget[group.last], group.last = i, i
		group.differ = group.differ || !slices.EqualFunc(m.Passed(s), p.passed[group.passed:][:len(m.Passed(s))],
			func(v ir.Value, id uint32) bool { return e.id(v) == id })
	}
	for i, s := range edges {
		if group := f.blocks.Get(s.Block).group; group.differ && group.first == i {
			e.selectArguments(branch, group)
		}
	}
}

// selectArguments handles a branch that passes different values to one block, which a phi cannot tell apart.
// It writes a selection before the branch that picks the values:
//
//	if c goto b(x) else b(y)   =>   v = c ? x : y; if c goto b(v) else b(v)
func (e *Encoder) selectArguments(branch ir.Op, group edgeGroup) {
	m, p, edges := e.m, &e.function.phis, e.m.Successors(branch)
	e.leaveHeader()
	from, join := e.function.label, e.newID()
	start := e.push(e.id(m.Arg(branch, 0)), join)
	firstArm := e.bound
	for i := p.sameTarget[group.first]; i != 0; i = p.sameTarget[i] {
		if m.Code(branch) == spirv.OpSwitch {
			e.push(e.caseWords(branch, i)...)
		}
		e.push(e.newID())
	}
	endOfArms := e.bound
	e.write(body, spirv.OpSelectionMerge, join, 0)
	e.terminate(m.Code(branch), start)
	for arm := firstArm; arm < endOfArms; arm++ {
		e.startLabel(arm)
		e.terminate(spirv.OpBranch, e.push(join))
	}
	e.startLabel(join)
	for n, v := range m.BlockArgs(edges[group.first].Block) {
		chosen := e.newID()
		start := e.push(e.typeID(m.Type(v)), chosen, p.passed[group.passed+n], from)
		for i, arm := p.sameTarget[group.first], firstArm; i != 0; i, arm = p.sameTarget[i], arm+1 {
			e.push(e.id(m.Passed(edges[i])[n]), arm)
		}
		e.finish(body, spirv.OpPhi, start)
		p.passed[group.passed+n] = chosen
	}
}

// addEdges records that the current block ends in a branch that groupEdges has seen.
func (e *Encoder) addEdges(branch ir.Op) {
	for i, s := range e.m.Successors(branch) {
		if group := &e.function.blocks.At(s.Block).group; group.first == i && group.splitLabel == 0 {
			e.addEdge(s)
		}
	}
}

func (e *Encoder) addEdge(s ir.Successor) {
	if len(e.m.Passed(s)) == 0 {
		return
	}
	p, state := &e.function.phis, e.function.blocks.At(s.Block)
	p.edges = append(p.edges, edge{from: e.function.label, passed: state.group.passed})
	added := len(p.edges) - 1
	if state.incoming.first == 0 {
		state.incoming.first = added
	} else {
		p.edges[state.incoming.last].next = added
	}
	state.incoming.last = added
}

// insertPhis moves the function from the section body to another, with its phis.
func (e *Encoder) insertPhis(into section) {
	p, done := &e.function.phis, 0
	for _, place := range p.places {
		e.sections[into], done = append(e.sections[into], e.sections[body][done:place.at]...), place.at
		state := e.function.blocks.Get(place.block)
		lists := [...]edgeList{e.function.blocks.Get(state.absorbed).incoming, state.incoming}
		for n, v := range e.m.BlockArgs(place.block) {
			start := e.push(e.typeID(e.m.Type(v)), e.id(v))
			for _, list := range lists {
				for i := list.first; i != 0; i = p.edges[i].next {
					e.push(p.passed[p.edges[i].passed+n], p.edges[i].from)
				}
			}
			e.finish(into, spirv.OpPhi, start)
		}
	}
	e.sections[into], e.sections[body] = append(e.sections[into], e.sections[body][done:]...), e.sections[body][:0]
}
