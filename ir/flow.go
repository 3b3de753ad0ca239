package ir

import (
	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// This file builds structured control flow. Each block is made with the branch that ends it, and a builder adds before that.
// A value cannot leave the body that it is made in; keep it in a [Builder.Local].

// isAtEnd reports whether b may end its block.
func (b Builder) isAtEnd(subject string) bool {
	c := b.ready(subject)
	if code := c.Code(b.before); code != grammar.OpBranch && (!core.IsTerminator(code) || len(c.Successors(b.before)) > 0 || code == grammar.OpMerge) {
		return c.fail(subject, "it must end its block, but %s would follow it", c.describe(b.before))
	}
	return c.isEditable(subject)
}

// arm adds a block that leads to another, before that one, and has body fill it.
func (c *content) arm(construct core.Op, before, next core.Block, body func(Builder)) core.Block {
	block := c.NewBlock()
	c.PlaceBlock(block, construct, before)
	if end := c.AtEnd(block, construct).Branch(next); body != nil {
		body(Builder{c, end})
	}
	return block
}

// If adds a selection. Either body may be nil.
func (b Builder) If(condition Value, then, otherwise func(Builder)) {
	c := b.ready("OpBranchConditional")
	if !c.takes("OpBranchConditional", condition) {
		return
	}
	selection := b.at().Selection()
	branch := c.AtEnd(selection.Header, selection.Op).Op(grammar.OpBranchConditional, 0, condition.id)
	c.lead(branch, selection, then, otherwise)
}

// lead gives the branch of a selection a block for each body.
func (c *content) lead(branch core.Op, selection core.Construction, bodies ...func(Builder)) {
	for _, body := range bodies {
		if c.Code(selection.Op) == grammar.OpNone { // a body has erased it
			c.fail("OpSelectionMerge", "it is erased while it is being built")
			return
		}
		block := c.arm(selection.Op, selection.Merge, selection.Merge, body)
		if c.Code(branch) != grammar.OpNone {
			c.AddSuccessor(branch, block)
		}
	}
}

// A Case is what a switch does for one value of its selector.
type Case struct {
	Value uint64
	Body  func(Builder)
}

// Switch adds a selection on an integer. No case falls through, and otherwise may be nil.
func (b Builder) Switch(selector Value, cases []Case, otherwise func(Builder)) {
	c := b.ready("OpSwitch")
	if !c.takes("OpSwitch", selector) {
		return
	}
	var values []uint32
	bodies := []func(Builder){otherwise}
	for _, each := range cases {
		if values, bodies = append(values, uint32(each.Value)), append(bodies, each.Body); selector.Type().Width() > 32 {
			values = append(values, uint32(each.Value>>32))
		}
	}
	selection := b.at().Selection()
	c.lead(c.AtEnd(selection.Header, selection.Op).OpLits(grammar.OpSwitch, 0, []core.Value{selector.id}, values...), selection, bodies...)
}

// Loop adds a loop that runs body and then continuing, which may be nil, until [Builder.Break].
func (b Builder) Loop(body, continuing func(Builder)) {
	c := b.ready("OpLoopMerge")
	if !c.isEditable("OpLoopMerge") {
		return
	}
	loop := b.at().OpLits(grammar.OpLoop, 0, nil, 0)
	entry, header, inside, latch, merge := c.AddBlock(loop), c.AddBlock(loop), c.AddBlock(loop), c.AddBlock(loop), c.AddBlock(loop)
	c.AtEnd(entry, loop).Branch(header)
	c.AtEnd(header, loop).Branch(inside)
	c.AtEnd(merge, loop).Op(grammar.OpMerge, 0)
	ends := [...]core.Op{c.AtEnd(inside, loop).Branch(latch), c.AtEnd(latch, loop).Branch(header)}
	for i, fill := range [...]func(Builder){body, continuing} {
		if fill != nil {
			fill(Builder{c, ends[i]})
		}
	}
}

// Break leaves the innermost loop, also from within a switch. It ends the block.
func (b Builder) Break() { b.leave("Break", func(loop core.Loop) core.Block { return loop.Merge }) }

// Continue goes on to the continuing part of the innermost loop. It ends the block.
func (b Builder) Continue() {
	b.leave("Continue", func(loop core.Loop) core.Block { return loop.Continue })
}

func (b Builder) leave(subject string, target func(core.Loop) core.Block) {
	if !b.isAtEnd(subject) {
		return
	}
	c, loop := b.c, b.before
	for loop != 0 && c.Code(loop) != grammar.OpLoop {
		loop = c.Parent(loop)
	}
	if loop == 0 {
		c.fail(subject, "it is in no loop")
		return
	}
	b.at().Branch(target(c.Loop(loop)))
	c.erase(b.before)
}

// Return ends the function, with its result if it has one.
func (b Builder) Return(result ...Value) {
	if len(result) == 0 {
		b.Op(spirv.OpReturn, Type{})
	} else {
		b.Op(spirv.OpReturnValue, Type{}, anyOf(result)...)
	}
}
