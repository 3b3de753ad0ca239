package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// These are the rules of SPV_ARM_graph. The order of a graph's instructions is a rule of package module.
var graphRows = []row{
	{"TypeGraphARM", nil, func(c *checker) {
		c.Need(uint64(c.word(0)) < uint64(len(c.args)-1), "it must list its %d inputs and then at least one output", c.word(0))
		for _, t := range c.Refs(c.In) {
			c.Need(t.Is(is.Tensor) || t.Is(is.Arrays) && t.Elem.Is(is.Tensor), "%s is neither a tensor nor an array of them", t)
		}
	}},
	{"GraphConstantARM", wants{is.Tensor}, func(c *checker) {
		c.Need(c.graphs.isNew(graphPort{op: c.op, index: uint64(c.word(0))}), "another constant has the id %d", c.word(0))
	}},
	{"GraphARM", nil, func(c *checker) { c.resultIs(is.Graph) }},
	{"GraphEntryPointARM", nil, graphEntryPoint},
	{"GraphInputARM", wants{is.Any, is.Int32, is.Int32}, func(c *checker) { c.port(0, c.result) }},
	{"GraphSetOutputARM", wants{is.Any, is.Any, is.Int32, is.Int32}, func(c *checker) { c.port(1, c.typ(0)) }},
}

type graphs struct {
	hasEntryPoint bool
	ports         map[graphPort]bool
}

// graphPort is an input or output of a graph, or an element of one. Without a graph it is a constant.
type graphPort struct {
	graph          *inst
	op             spirv.Op
	index, element uint64
}

// The elements of a graphPort that stand for all of it, and for some element of it.
const (
	wholePort = 1<<32 + iota
	someElement
)

func (g *graphs) isNew(port graphPort) bool {
	if g.ports == nil {
		g.ports = map[graphPort]bool{}
	}
	seen := g.ports[port]
	g.ports[port] = true
	return !seen
}

func (c *checker) graphEntryPoints() {
	c.Check(listing.None)
	c.Need(c.graphs.hasEntryPoint || !c.Has(spirv.CapabilityGraphARM), "the capability GraphARM needs an OpGraphEntryPointARM")
}

func graphEntryPoint(c *checker) {
	c.graphs.hasEntryPoint = true
	signature, count := c.arg(0).Type, 0
	c.Need(c.arg(0).Op == spirv.OpGraphARM, "%s is no graph", c.arg(0))
	for i := range c.Refs(c.In) {
		if i > 0 {
			count++
			c.variableIn(i, spirv.StorageClassUniformConstant)
			c.pointsTo(i, is.Same, c.Ref(signature, count))
		}
	}
	c.Need(count == len(signature.Args)-1, "it must list a variable for each input and output of the graph")
}

// port checks an input or output of the type t. Its index is the operand at index i, and that of an element the next.
func (c *checker) port(i int, t *inst) {
	signature := c.In.Function().Inst.Type
	first, count := uint64(1), uint64(signature.Arg(0))
	if c.op == spirv.OpGraphSetOutputARM {
		first, count = 1+count, uint64(len(signature.Args)-1)-count
	}
	index, known := c.arg(i).Value()
	if !known || !c.Need(index < count, "the graph has %d of these, and none at index %d", count, index) {
		return
	}
	want, port := c.Ref(signature, int(uint32(first+index))), graphPort{c.In.Function().Inst, c.op, index, wholePort}
	other := graphPort{port.graph, c.op, index, someElement}
	if c.has(i + 1) {
		element, known := c.arg(i + 1).Value()
		c.Expect("what has elements", want, is.Arrays, nil)
		want, port, other = c.step(want, element, true), other, port
		c.graphs.isNew(port)
		if port.element = element; !known {
			port.element = someElement + uint64(c.In.At)
		}
	}
	c.Expect("the value", t, is.Same, want)
	c.Need(c.graphs.isNew(port) && !c.graphs.ports[other], "the graph has another instruction for the same input or output")
}
