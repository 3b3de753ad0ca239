package encode_test

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// generator draws a valid module whose one function takes two numbers, stores
// some that it computes from them, and returns one. Every run of it ends.
type generator struct {
	t      *rapid.T
	m      *ir.Module
	output ir.Value
}

// place is where code is being added, with what it can see and leave to.
type place struct {
	block  ir.Block
	values []ir.Value
	exits  []ir.Block
	depth  int
	// sealed forbids a return, as a continue construct does.
	sealed bool
	loop   []ir.Block // the exits that a switch keeps
}

func randomModule(t *rapid.T) *ir.Module {
	m := ir.NewModule()
	g := generator{t: t, m: m}
	m.Root = m.NewOp(spirv.OpModule, 0, nil, []uint32{uint32(spirv.AddressingModelLogical), uint32(spirv.MemoryModelGLSL450)})
	*m.Header(m.Root) = ir.Header{
		Version:      rapid.SampledFrom([]spirv.Version{spirv.Version1_0, spirv.Version1_6}).Draw(t, "version"),
		Capabilities: []spirv.Capability{spirv.CapabilityShader, spirv.CapabilityLinkage},
	}
	top := m.AtEnd(m.AddBlock(m.Root), 0)
	g.output = top.Variable("output", ir.U32, spirv.StorageClassPrivate)
	function := top.OpLits(spirv.OpFunction, m.FunctionType([]ir.Type{ir.U32, ir.U32}, []ir.Type{ir.U32}), nil, 0)
	m.SetName(function, "main")
	p := place{block: m.AddBlock(function)}
	p.values = []ir.Value{m.AddParam(function, ir.U32), m.AddParam(function, ir.U32)}
	g.statements(&p)
	g.at(p).Op(spirv.OpReturnValue, 0, g.value(p))
	return m
}

func (g *generator) below(n int) int { return rapid.IntRange(0, n-1).Draw(g.t, "choice") }

func (g *generator) at(p place) ir.Builder { return g.m.AtEnd(p.block, 0) }

func (g *generator) value(p place) ir.Value {
	if g.below(5) == 4 {
		return g.m.ConstU32(uint32(g.below(9)))
	}
	return p.values[len(p.values)-1-g.below(len(p.values))]
}

func (g *generator) low(p place, bits uint32) ir.Value {
	return g.at(p).Op(spirv.OpBitwiseAnd, ir.U32, g.value(p), g.m.ConstU32(bits))
}

func (g *generator) condition(p place) ir.Value {
	return g.at(p).Op(spirv.OpULessThan, ir.Bool, g.low(p, 7), g.m.ConstU32(4))
}

func (g *generator) statements(p *place) {
	for range g.below(4) {
		switch choice := g.below(7); {
		case choice == 0:
			g.at(*p).Store(g.output, g.value(*p))
		case choice < 4 || p.depth > 3:
			code := []spirv.Op{spirv.OpIAdd, spirv.OpIMul, spirv.OpISub}[g.below(3)]
			p.see(g.at(*p).Op(code, ir.U32, g.value(*p), g.value(*p)))
		case choice == 4:
			g.loop(p)
		default:
			g.selection(p, choice == 6)
		}
	}
}

func (p *place) see(values ...ir.Value) { p.values = slices.Concat(p.values, values) }

// enter returns the place at the start of a block that p dominates.
func (g *generator) enter(p place, b ir.Block) place {
	p.block = b
	p.see(g.m.BlockArgs(b)...)
	return p
}

func (g *generator) newBlock(region ir.Op) ir.Block {
	b := g.m.AddBlock(region)
	for range g.below(3) {
		g.m.AddBlockArg(b, ir.U32)
	}
	return b
}

func (g *generator) addEdge(p place, branch ir.Op, to ir.Block, first ...ir.Value) {
	for len(first) < len(g.m.BlockArgs(to)) {
		first = append(first, g.value(p))
	}
	g.m.AddSuccessor(branch, to, first...)
}

// arm fills a block, and leads from it to next or out of its construct.
func (g *generator) arm(p place, next ir.Block) {
	g.statements(&p)
	switch choice := g.below(8); {
	case choice == 7 && !p.sealed:
		g.at(p).Op(spirv.OpReturnValue, 0, g.value(p))
	case choice == 6 && len(p.exits) > 0:
		g.addEdge(p, g.at(p).Op(spirv.OpBranch, 0), p.exits[g.below(len(p.exits))])
	case choice == 5 && len(p.exits) > 0:
		branch := g.at(p).Op(spirv.OpBranchConditional, 0, g.condition(p))
		g.addEdge(p, branch, p.exits[g.below(len(p.exits))])
		g.addEdge(p, branch, next)
	default:
		g.addEdge(p, g.at(p).Op(spirv.OpBranch, 0), next)
	}
}

// finish ends a region with its merge block, which yields values that header can see.
func (g *generator) finish(p *place, header place, merge ir.Block) {
	region := g.m.Owner(merge)
	g.m.PlaceBlock(merge, region, 0)
	end := g.enter(header, merge)
	var yielded []ir.Value
	for range g.below(3) {
		yielded = append(yielded, g.value(end))
		p.see(g.m.AddResult(region, ir.U32))
	}
	g.at(end).Op(spirv.OpMerge, 0, yielded...)
}

func (g *generator) selection(p *place, isSwitch bool) {
	region := g.at(*p).OpLits(spirv.OpSelection, 0, nil, 0)
	header := g.enter(*p, g.m.AddBlock(region))
	header.depth++
	g.statements(&header)
	targets := []ir.Block{g.newBlock(region), g.newBlock(region), g.newBlock(region)}
	merge := targets[2]
	var branch ir.Op
	if isSwitch {
		branch = g.at(header).OpLits(spirv.OpSwitch, 0, []ir.Value{g.low(header, 3)}, 1, 2, 3)
		header.exits = append(slices.Clone(p.loop), merge)
		for _, target := range [][]int{{2, 0, 0, 1}, {0, 1, 1, 2}, {2, 2, 0, 1}}[g.below(3)] {
			g.addEdge(header, branch, targets[target])
		}
	} else {
		branch = g.at(header).Op(spirv.OpBranchConditional, 0, g.condition(header))
		g.addEdge(header, branch, targets[0])
		g.addEdge(header, branch, targets[g.below(3)])
	}
	if isSwitch && g.below(2) == 1 {
		g.arm(g.enter(header, targets[0]), targets[1]) // falls through
	} else {
		g.arm(g.enter(header, targets[0]), merge)
	}
	if slices.ContainsFunc(g.m.Successors(branch), func(s ir.Successor) bool { return s.Block == targets[1] }) {
		g.arm(g.enter(header, targets[1]), merge)
	} else {
		g.m.EraseBlock(targets[1])
	}
	g.finish(p, header, merge)
}

func (g *generator) loop(p *place) {
	m := g.m
	region := g.at(*p).OpLits(spirv.OpLoop, 0, nil, uint32(g.below(3)))
	entry, start := g.enter(*p, m.AddBlock(region)), g.newBlock(region)
	m.AddBlockArg(start, ir.U32)
	g.addEdge(entry, g.at(entry).Op(spirv.OpBranch, 0), start, m.ConstU32(0))
	// The second block of the body comes first in the region, which a binary does not allow.
	second, first, latch, merge := g.newBlock(region), g.newBlock(region), g.newBlock(region), g.newBlock(region)

	header := g.enter(entry, start)
	header.depth, header.exits, header.loop = p.depth+1, nil, nil
	g.statements(&header)
	count := m.BlockArgs(start)[0]
	test := g.at(header).Op(spirv.OpBranchConditional, 0, g.at(header).Op(spirv.OpULessThan, ir.Bool, count, m.ConstU32(3)))
	g.addEdge(header, test, first)
	g.addEdge(header, test, merge)

	body := g.enter(header, first)
	body.exits, body.loop = []ir.Block{merge, latch}, []ir.Block{merge, latch}
	g.statements(&body)
	g.addEdge(body, g.at(body).Op(spirv.OpBranch, 0), second)
	g.arm(g.enter(body, second), latch)

	again := g.enter(header, latch)
	again.sealed = true
	g.statements(&again)
	next := g.at(again).Op(spirv.OpIAdd, ir.U32, count, m.ConstU32(1))
	g.addEdge(again, g.at(again).Op(spirv.OpBranch, 0), start, next)
	g.finish(p, header, merge)
}
