package module

import (
	"github.com/spvkit/spvkit/internal/dominators"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

type block = listing.Block

// controlFlow checks the graph of blocks of each function, and that values are used where they are available.
func (c checker) controlFlow(structure *structure) {
	structure.checker = c
	tree := &structure.tree // which is free until the structure is checked
	next := 0               // the first instruction that is yet to be seen
	for _, f := range c.Functions {
		if f.Blocks == nil {
			continue
		}
		tree.Reset(len(f.Blocks))
		sound := true
		for _, b := range f.Blocks {
			sound = c.labels(b) && sound
			for _, s := range b.Successors {
				tree.AddEdge(b.Index, s.Index)
			}
		}
		if !sound {
			continue
		}
		tree.Compute(c.Poller)
		for _, b := range f.Blocks[1:] {
			if c.Check(b.Label); tree.Reaches(b.Index) {
				c.Need(tree.Parent(b.Index) < b.Index, "it comes before the block %s, which dominates it", f.Blocks[tree.Parent(b.Index)].Label)
			}
		}
		for c.Insts[next].Function() != f {
			next++
		}
		for ; c.Insts[next].Op != spirv.OpFunctionEnd; next++ {
			c.available(&c.Insts[next], tree)
		}
		if c.Has(spirv.CapabilityShader) && (len(f.Blocks) > 1 || f.Blocks[0].Successors != nil) {
			structure.check(f)
		}
		if f.Stages&listing.Reconverges != 0 {
			c.reconvergence(f)
		}
	}
}

// labels checks the blocks that the merge and the terminator of b name, and reports whether they are of its function.
func (c checker) labels(b *block) (sound bool) {
	sound = true
	for _, in := range [...]*inst{b.Merge, b.Terminator} {
		first := 0
		switch in.Op {
		case spirv.OpBranchConditional, spirv.OpSwitch:
			first = 1
		case spirv.OpBranch, spirv.OpSelectionMerge, spirv.OpLoopMerge:
		default:
			continue
		}
		c.Check(in)
		for i, label := range c.Refs(in) {
			target := b.Function.Target(label)
			if (i < first) != (target == nil) || in.Unsound {
				sound = false
				c.Need(i < first || in.Unsound, "%s is no block of this function", label)
			}
			c.Need(target != b.Function.Blocks[0] || in == b.Merge, "no branch can go to the first block of a function")
		}
	}
	return sound
}

// available checks that each value that in uses has been computed on every path to it.
func (c checker) available(in *inst, tree *dominators.Tree) {
	if in.Unsound || in.Block == nil {
		return
	}
	c.Check(in)
	c.Poller.Tick()
	for i, def := range c.Refs(in) {
		if def.Block == nil || def.Block == in.Block && in.Op != spirv.OpPhi || def.Op == spirv.OpFunction || def.Op == spirv.OpLabel {
			continue
		}
		user := in.Block
		if in.Op == spirv.OpPhi {
			user = in.Function().Target(c.Ref(in, i+1))
		}
		if c.Need(def.Function() == in.Function(), "it uses %s, which belongs to another function", def) &&
			user != nil && user.Index >= 0 && def.Block.Index >= 0 && tree.Reaches(user.Index) {
			c.Need(tree.Dominates(def.Block.Index, user.Index), "it uses %s, which is not computed on every path to the block %s", def, user.Label)
		}
	}
}

// reconvergence checks that paths join only where the structure says that they do.
func (c checker) reconvergence(f *listing.Function) {
	joins := make([]bool, len(f.Blocks))
	for _, b := range f.Blocks {
		for _, label := range c.Refs(b.Merge) {
			joins[label.Block.Index] = true
		}
		joins[b.Index] = joins[b.Index] || b.Merge.Op == spirv.OpLoopMerge
		for i := 0; i < len(b.Successors) && b.Terminator.Op == spirv.OpSwitch; i++ {
			joins[b.Successors[i].Index] = true
		}
	}
	for _, b := range f.Blocks {
		c.Check(b.Label)
		c.Need(joins[b.Index] || len(b.Predecessors) < 2,
			"under MaximallyReconvergesKHR, only a loop header, a merge block, a continue target or a case can have several predecessors")
	}
}
