package asm

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// block is a block of a function, for PrintOptions.Nested and Reorder.
type block struct {
	start, end int // in words
	// targets lists its successors, then its continue target, then its merge block.
	targets           []target
	level             int
	hasLevel, visited bool
}

// target is a label that a block refers to, and how many levels deeper than that block it is indented.
type target struct {
	label  uint32
	deeper int
}

// function prints the blocks that start at module[at], and returns the word after them.
func (p *printer) function(module []uint32, at int) int {
	blocks, byLabel := p.findBlocks(module, at)
	order := structuredOrder(blocks, byLabel)
	if !p.Reorder {
		slices.Sort(order)
	}
	for _, i := range order {
		for at := blocks[i].start; at < blocks[i].end; at += len(p.words) {
			p.parse(module, at)
			if p.nesting = 0; p.Nested {
				p.nesting = min(blocks[i].level, 2*diag.MaxControlNesting) + 1
			}
			p.print()
		}
	}
	p.nesting = 0
	return blocks[len(blocks)-1].end
}

func (p *printer) findBlocks(module []uint32, at int) (blocks []block, byLabel map[uint32]int) {
	byLabel = map[uint32]int{}
	for ; at < len(module) && words.Op(module[at]) != spirv.OpFunctionEnd; at += len(p.words) {
		if p.parse(module, at); p.op == spirv.OpLabel {
			byLabel[p.result] = len(blocks)
			blocks = append(blocks, block{start: at})
		}
		b := &blocks[len(blocks)-1]
		b.end, b.targets = at+len(p.words), append(p.targets(len(b.targets) > 0), b.targets...)
	}
	return blocks, byLabel
}

// targets returns the labels that the current instruction names.
func (p *printer) targets(afterMerge bool) []target {
	switch operands := p.operands; p.op {
	case spirv.OpSelectionMerge:
		return []target{{operands[0], 0}}
	case spirv.OpLoopMerge:
		return []target{{operands[1], 1}, {operands[0], 0}}
	case spirv.OpBranch:
		if afterMerge {
			return []target{{operands[0], 2}}
		}
		return []target{{operands[0], 0}}
	case spirv.OpBranchConditional, spirv.OpSwitch:
		var list []target
		for i, f := range p.fields {
			if i > 0 && f.kind == spirv.KindIdRef {
				list = append(list, target{operands[0], 2})
			}
			operands = operands[f.size:]
		}
		return list
	}
	return nil
}

// structuredOrder gives each block its level, and returns them in reverse
// postorder: a construct's body, its continue target, its merge block. Those
// that nothing names come last.
func structuredOrder(blocks []block, byLabel map[uint32]int) (order []int) {
	type step struct {
		block int
		leave bool
	}
	blocks[0].hasLevel = true
	for stack := []step{{}}; len(stack) > 0; {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		b := &blocks[s.block]
		if s.leave {
			order = append(order, s.block)
		}
		if b.visited {
			continue
		}
		b.visited, stack = true, append(stack, step{s.block, true})
		for _, t := range slices.Backward(b.targets) {
			if i, ok := byLabel[t.label]; ok && !blocks[i].hasLevel {
				blocks[i].hasLevel, blocks[i].level = true, b.level+t.deeper
			}
		}
		for _, t := range b.targets {
			if i, ok := byLabel[t.label]; ok {
				stack = append(stack, step{block: i})
			}
		}
	}
	slices.Reverse(order)
	for i := range blocks {
		if !blocks[i].visited {
			order = append(order, i)
		}
	}
	return order
}
