package verify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// construct is a function, a selection or a loop that the walk is inside.
type construct struct {
	op      ir.Op
	current ir.Block // its block that the walk is inside
	merge   ir.Block // zero for a function
	loop    ir.Loop  // zero unless it is a loop
	// innerLoop and breakable are the depths of the innermost loop, and loop or switch; zero if there is none.
	innerLoop, breakable uint16
	// continuing is set while the walk is inside the continue construct of any loop.
	continuing bool
}

type blockFacts struct {
	depth uint16
	// Blocks are numbered through the module as the walk meets them, so a region is a range.
	order uint32
	// regionEnd is set in the first block of a region.
	regionEnd uint32
	structureFacts
}

// region checks the blocks of a function, a selection or a loop.
func (v *Verifier) region(c construct) {
	m, depth := v.m, len(v.constructs)
	if depth > diag.MaxControlNesting {
		v.exceed("selections and loops are nested", diag.MaxControlNesting)
	}
	v.constructs = append(v.constructs, c)
	first, continuing := m.FirstBlock(c.op), false
	for b := first; b != 0; b = m.NextBlock(b) {
		continuing = b != c.merge && (continuing || b == c.loop.Continue)
		v.blocks[b].depth, v.blocks[b].continuing = uint16(depth), continuing
	}
	for b := first; b != 0; b = m.NextBlock(b) {
		v.constructs[depth].current = b
		v.constructs[depth].continuing = c.continuing || v.blocks[b].continuing
		v.block(b)
	}
	v.blocks[first].regionEnd, v.open[first] = v.blockCount+1, false
	if v.shader {
		v.structure(&c)
	}
	v.constructs = v.constructs[:depth]
}

func (v *Verifier) block(b ir.Block) {
	m := v.m
	v.blockCount++
	m.TickAt(uint32(b))
	v.open[b], v.blocks[b].order = true, v.blockCount
	for _, arg := range m.BlockArgs(b) {
		v.blockArgument(b, arg)
	}
	last := m.LastOp(b)
	if !ir.IsTerminator(m.Code(last)) {
		v.failAt(m.Owner(b), "one of its blocks has no terminator")
	}
	v.ordinary(m.FirstOp(b), last, b, inBlock)
	// A region's first block dominates the others, unless a construct inside it branches to one.
	// That spares most functions a dominator tree, as their variables are in it.
	dominates := m.PrevBlock(b) == 0 && v.blocks[b].edges == 0
	v.focus(last)
	v.terminator(b)
	v.open[b] = dominates
}

func (v *Verifier) blockArgument(b ir.Block, arg ir.Value) {
	v.op, v.result = arg, v.m.Type(arg)
	v.useType(v.result)
	v.expectResult(data)
	v.decorations(arg)
	v.homes[arg] = b
	switch f := &v.types[v.result]; {
	case b == v.m.FirstBlock(v.function):
	case f.is&pointer != 0:
		v.variablePointer(v.result)
	case v.m.IsHandle(v.result) && !v.may(spirv.CapabilityBindlessTextureNV, spirv.CapabilityKernel):
		v.fail("a phi cannot choose between values of the opaque type %s", v.show(v.result))
	}
}

// nested checks the selection or loop in focus, which is in block b.
func (v *Verifier) nested(b ir.Block) {
	m, op, depth := v.m, v.op, uint16(len(v.constructs))
	outer := &v.constructs[depth-1]
	c := construct{op: op, merge: m.LastBlock(op), innerLoop: outer.innerLoop, breakable: outer.breakable, continuing: outer.continuing}
	first := m.FirstBlock(op)
	if first == c.merge || len(m.BlockArgs(first)) > 0 || m.Code(m.FirstOp(c.merge)) != spirv.OpMerge {
		v.fail("it must start with a block that has no arguments, and end with one that only merges")
	}
	switch start := m.LastOp(first); {
	case v.code == spirv.OpLoop:
		c.loop, c.innerLoop, c.breakable = m.Loop(op), depth, depth
		v.loopShape(&c.loop)
	case m.Code(start) == spirv.OpSwitch:
		c.breakable = depth
	case m.Code(start) != spirv.OpBranchConditional:
		v.fail("its header must end with OpBranchConditional or OpSwitch, but ends with %s", m.Code(start))
	}
	v.control()
	v.region(c)
	for _, result := range m.Results(op) {
		v.decorations(result)
		v.homes[result] = b
	}
}

// control checks the hints of the selection or loop in focus.
func (v *Verifier) control() {
	const both = uint32(spirv.LoopControlUnroll | spirv.LoopControlDontUnroll) // a selection's Flatten and DontFlatten too
	switch lits := v.lits(); {
	case v.numArgs > 0:
		v.fail("it takes no id operands")
	case len(lits) == 0 || len(lits) == 1 && lits[0] == 0:
	case v.code == spirv.OpSelection:
		v.followGrammar(spirv.OpSelectionMerge.Info().Operands[1:])
	case lits[0]&both == both:
		v.fail("a loop cannot be both Unroll and DontUnroll")
	default:
		v.followGrammar(spirv.OpLoopMerge.Info().Operands[2:])
	}
}

func (v *Verifier) loopShape(l *ir.Loop) {
	m := v.m
	leadsToHeader := func(s ir.Successor) bool { return s.Block == l.Header }
	switch start := m.LastOp(l.Entry); {
	case l.Header == l.Merge || l.Continue == l.Header || l.Continue == l.Entry:
		v.fail("a loop must have an entry block, a header, a continue block and a merge block")
	case m.Code(start) != spirv.OpBranch || !slices.ContainsFunc(m.Successors(start), leadsToHeader):
		v.fail("the entry block of a loop must branch to its header")
	case !slices.ContainsFunc(m.Successors(m.LastOp(l.Latch)), leadsToHeader):
		v.fail("the continue construct of a loop must end with a branch back to its header")
	}
}

// terminator checks the op in focus, which ends block b.
func (v *Verifier) terminator(b ir.Block) {
	c, successors := &v.constructs[len(v.constructs)-1], v.m.Successors(v.op)
	switch v.code {
	case spirv.OpBranch:
		v.branchOperands(0, len(successors) == 1 && len(v.lits()) == 0)
	case spirv.OpBranchConditional:
		v.branchOperands(1, len(successors) == 2 && (len(v.lits()) == 0 || len(v.lits()) == 2))
		v.expectOperand(0, boolScalar)
		if successors[0].Block == successors[1].Block && v.version >= spirv.Version1_6 {
			v.fail("from SPIR-V 1.6 on, its two targets must differ")
		}
	case spirv.OpSwitch:
		v.branchOperands(1, len(successors) > 0)
		v.switchCases(len(successors) - 1)
	case spirv.OpMerge:
		if b != c.merge {
			v.fail("it must be in the last block of a selection or a loop")
		}
		v.pass(v.args(), v.m.Results(c.op))
	default:
		if v.ordinary(v.op, 0, 0, elsewhere); c.continuing && v.shader {
			v.fail("it is in the continue construct of a loop, which only the back edge may leave")
		}
		return
	}
	for _, s := range successors {
		v.pass(v.m.Passed(s), v.m.BlockArgs(s.Block))
		v.addEdge(s.Block, len(successors) > 1)
	}
}

func (v *Verifier) branchOperands(args int, restFits bool) {
	if v.numArgs != args || !restFits {
		v.fail("it has the wrong number of operands or targets")
	}
	for _, arg := range v.args() {
		v.useValue(arg)
	}
}

func (v *Verifier) switchCases(count int) {
	v.expectOperand(0, intScalar)
	width := v.types[v.operand(0)].width
	if len(v.lits()) != count*int((width+31)/32) {
		v.fail("it must have a %d-bit value for each of its %d cases", width, count)
	}
	v.cases = v.cases[:0]
	for i := range count {
		v.cases = append(v.cases, v.m.CaseValue(v.op, i)&(1<<width-1))
	}
	sorting.Ascending(v.cases)
	for i := 1; i < count; i++ {
		if v.cases[i] == v.cases[i-1] && v.strict() {
			v.fail("it has two cases for the value %d", v.cases[i])
		}
	}
}

// pass checks the values that become the arguments of a block, or the results of a region.
func (v *Verifier) pass(values, receivers []ir.Value) {
	m := v.m
	if len(values) != len(receivers) {
		v.fail("it must pass %d values, but passes %d", len(receivers), len(values))
	}
	for i, value := range values {
		m.TickAt(uint32(value))
		if v.useValue(value); m.Type(value) != m.Type(receivers[i]) {
			v.fail("the phi %s is %s, but is given %s, which is %s", m.Label(receivers[i]), v.show(m.Type(receivers[i])), m.Label(value), v.show(m.Type(value)))
		}
	}
}
