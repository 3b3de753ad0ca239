package check

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

func (c *checker) blocks(region ir.Op) {
	m := c.m
	for b := range m.Blocks(region) {
		c.require(m.LastOp(b) != 0, region, "it has an empty block")
		for op := range m.Ops(b) {
			c.require(ir.IsTerminator(m.Code(op)) == (op == m.LastOp(b)), op, "a block must end in its one terminator")
			for _, edge := range m.Successors(op) {
				c.require(c.encloses(m.Owner(edge.Block), op), op, "it branches to a block that is in no region around it")
				c.require(c.areAlike(m.Passed(edge), m.BlockArgs(edge.Block)), op, "it does not pass what its successor takes")
			}
			if m.Code(op) == spirv.OpMerge {
				c.require(c.areAlike(m.Args(op), m.Results(region)), op, "it does not yield the results of its construct")
			}
			c.blocks(op)
		}
	}
}

// encloses reports whether op is in the region of another, at any depth.
func (c *checker) encloses(region, op ir.Op) bool {
	for op != 0 && op != region {
		op = c.m.Parent(op)
	}
	return op != 0
}

func (c *checker) definitions(function ir.Op) {
	m := c.m
	c.dominance.Compute(m, function)
	for op := range m.Walk(function) {
		for _, v := range m.Operands(op) {
			switch {
			case !c.require(m.Code(v) != spirv.OpNone, op, "an operand has been erased"):
			case m.BlockOf(v) == 0 || m.BlockOf(v) == m.Body():
			case c.require(c.encloses(m.Parent(v), op), op, "%s is in another region", m.Label(v)):
				c.require(!c.dominance.Reachable(op) || c.dominance.Dominates(v, op), op, "%s is not defined on every way to it", m.Label(v))
			}
		}
	}
}

func (c *checker) reached() {
	var fresh unit.Reachability
	fresh.Compute(c.m, c.u.Entries)
	place := map[ir.Op]int{}
	for i, op := range slices.Concat(c.u.Functions, c.u.Globals) {
		c.require(c.m.Code(op) != spirv.OpNone, c.m.Root, "an erased function or variable is listed as reached")
		place[op] = i + 1
	}
	for _, op := range slices.Concat(fresh.Functions, fresh.Globals) {
		c.require(place[op] != 0 && fresh.Stages(op)&^c.u.Stages(op) == 0, op, "a stage reaches it that is not known to")
	}
	for call := range c.m.Each(spirv.OpFunctionCall) {
		c.require(place[c.m.Arg(call, 0)] < place[c.m.Function(call)], call, "its callee is listed after its caller")
	}
}

// isAlike reports whether WGSL spells two types alike.
func (c *checker) isAlike(a, b ir.Type) bool {
	x, y := *c.m.Info(a), *c.m.Info(b)
	if a == b || x.Kind != ir.KindArray && x.Kind != ir.KindRuntimeArray && x.Kind != ir.KindPointer {
		return a == b
	}
	return x.Kind == y.Kind && x.Len == y.Len && x.LenValue == y.LenValue && x.Storage == y.Storage && c.isAlike(x.Elem, y.Elem)
}

func (c *checker) areAlike(a, b []ir.Value) bool {
	return slices.EqualFunc(a, b, func(a, b ir.Value) bool { return c.isAlike(c.m.Type(a), c.m.Type(b)) })
}

func (c *checker) types(op ir.Op) {
	m, holds := c.m, true
	switch code, args := m.Code(op), m.Args(op); {
	case code == spirv.OpLoad:
		holds = c.isAlike(m.Type(op), m.Pointee(args[0]))
	case code == spirv.OpStore:
		holds = c.isAlike(m.Type(args[1]), m.Pointee(args[0]))
	case ir.IsAccessChain(code):
		t := m.Pointee(args[0])
		for _, index := range args[1:] {
			member, _ := m.ScalarBits(index)
			t = m.Part(t, uint32(member))
		}
		holds = c.isAlike(m.Pointee(op), t) && m.Storage(op) == m.Storage(args[0])
	case code == spirv.OpFunctionCall:
		holds = c.areAlike(args[1:], m.Params(args[0])) && c.isAlike(m.Type(op), m.ReturnType(args[0]))
	case code == spirv.OpReturnValue:
		holds = c.isAlike(m.Type(args[0]), m.ReturnType(m.Function(op)))
	case code == spirv.OpReturn:
		holds = m.ReturnType(m.Function(op)) == ir.Void
	}
	c.require(holds, op, "its type and those of its operands do not agree")
}

func (c *checker) signature(op ir.Op) {
	if function := unit.Callee(c.m, op); function != builtin.None {
		c.require(function.Info().Fits(c.m, c.m.Type(op), c.m.Args(op)), op, "it does not fit the signature of %s", function.Info().Name)
	}
}
