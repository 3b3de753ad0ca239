// Package flow leaves only the control flow that WGSL's statements can say. It assumes that no
// later pass adds a branch that leaves its region, and that pointers are not passed to blocks.
package flow

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Lowering is the pass lower-control-flow.
//
//	switch x {                  switch x {
//	case 1: a()                   case 1, 2 { if x == 1 { a() }  b(); if c { flag = true; break } }
//	case 2: b()            →    }
//	  if c { break loop }       if flag { break }
//	}
//
// Afterwards every block is reached, except perhaps merge blocks and continue targets, and the rule check.Flow holds.
type Lowering struct {
	u        *unit.Unit
	m        *ir.Module
	function ir.Op

	blocks ir.Table[ir.Block, flowBlock]
	edges  []flowEdge
	exits  []*farExit
	values []ir.Value // scratch
	added  uint64     // see charge

	// What the last walk found: regions that are no trees, and whether lowerExits has work.
	unstructured []ir.Op
	farExits     bool
}

// Run runs the pass.
func (f *Lowering) Run(u *unit.Unit) unit.Preserved {
	if u.M.MayHave(spirv.OpBranch, spirv.OpBranchConditional, spirv.OpSwitch, spirv.OpSelection, spirv.OpLoop) {
		f.lower(u)
	}
	return unit.PreservedReachability
}

func (f *Lowering) lower(u *unit.Unit) {
	f.u, f.m, f.added, f.exits = u, u.M, 0, nil
	defer diag.Catch(new(error)) // see charge
	f.blocks.Reset(f.m.NumBlocks())
	f.edges = append(ir.Grow(f.edges[:0], f.m.NumEdges()+1), flowEdge{})
	for _, function := range u.Functions {
		f.function, f.farExits = function, false
		if !f.shape() {
			return
		}
		if f.farExits {
			f.lowerExits(function, enclosing{})
		}
	}
}

type flowBlock struct {
	edges  int32 // the first edge that leads here
	ways   uint8 // how many ways lead here: 0, 1, or joined
	nested bool  // one comes from a region inside its own

	queued  ir.Block // of an entry block, the first block of its region that is yet to be visited
	next    ir.Block // in that queue
	becomes ir.Block // of a merge block, the one that replaces it
	tail    uint32   // of an entry block, how deep conditionals nest in the last place of its region

	exit uint32 // its place in Lowering.exits, plus one
	node int32  // its place in the graph of an unstructured region, plus one
}

const joined = 2

// flowEdge is one successor of a terminator, in the list of those that lead to one block.
type flowEdge struct {
	branch      ir.Op
	index, next int32
}

// enclosing is the constructs that break and continue would refer to.
type enclosing struct {
	breakable, loop ir.Op
	depth           uint32
}

func (f *Lowering) enter(region ir.Op, outer enclosing) enclosing {
	outer.depth++
	switch {
	case f.m.Code(region) == spirv.OpLoop:
		outer.breakable, outer.loop = region, region
	case f.isSwitch(region):
		outer.breakable = region
	}
	return outer
}

// shape turns each region of the function into a tree, and reports whether it could.
func (f *Lowering) shape() bool {
	for {
		f.unstructured = f.unstructured[:0]
		f.tidy(f.function, enclosing{})
		if len(f.unstructured) == 0 {
			return true
		}
		for _, region := range f.unstructured {
			if !f.structure(region) {
				return false
			}
		}
	}
}

func (f *Lowering) isSwitch(region ir.Op) bool {
	m := f.m
	return m.Code(region) == spirv.OpSelection && m.Code(m.FirstOp(m.FirstBlock(region))) == spirv.OpSwitch
}

func (f *Lowering) isIf(op ir.Op) bool {
	return f.m.Code(op) == spirv.OpSelection && !f.isSwitch(op)
}

func (f *Lowering) isMerge(b ir.Block) bool { return f.m.Code(f.m.LastOp(b)) == spirv.OpMerge }

// fixedBlocks returns the blocks of a region that are no arms of its tree. Those that it lacks are zero.
func (f *Lowering) fixedBlocks(region ir.Op) ir.Loop {
	switch m := f.m; m.Code(region) {
	case spirv.OpLoop:
		return m.Loop(region)
	case spirv.OpSelection:
		return ir.Loop{Entry: m.FirstBlock(region), Merge: m.LastBlock(region)}
	default:
		return ir.Loop{Entry: m.FirstBlock(region)}
	}
}

func isFixed(b ir.Block, fixed ir.Loop) bool {
	return b == fixed.Entry || b == fixed.Merge || b == fixed.Header || b == fixed.Continue
}

// eachEdge visits the edges that led to b when it was last tidied.
func (f *Lowering) eachEdge(b ir.Block, visit func(branch ir.Op, index int)) {
	for i := f.blocks.Get(b).edges; i != 0; i = f.edges[i].next {
		visit(f.edges[i].branch, int(f.edges[i].index))
	}
}

func (f *Lowering) passed(branch ir.Op, index int) []ir.Value {
	return f.m.Passed(f.m.Successors(branch)[index])
}

// charge counts operands that are added to edges, and ends the pass if there are
// too many: they can be as many as a region's edges times its results.
func (f *Lowering) charge(operands int) {
	const operandsPerOp = 4
	if f.added += uint64(operands); !f.u.WithinLimit(f.function, f.added/operandsPerOp) {
		diag.Abort(f.u.Diagnostics)
	}
}

// undefs returns something to pass to a block whose arguments do not matter.
func (f *Lowering) undefs(b ir.Block) []ir.Value {
	f.charge(len(f.m.BlockArgs(b)))
	f.values = f.values[:0]
	for _, v := range f.m.BlockArgs(b) {
		f.values = append(f.values, f.m.Undef(f.m.Type(v)))
	}
	return f.values
}

func (f *Lowering) argumentTypes(b ir.Block) []ir.Type {
	var types []ir.Type
	for _, v := range f.m.BlockArgs(b) {
		types = append(types, f.m.Type(v))
	}
	return types
}

// forward makes an edge skip its block, and pass values to another instead.
// Those that isArgument accepts stand for what the edge passed at their index.
func (f *Lowering) forward(branch ir.Op, index int, to ir.Block, values []ir.Value, isArgument func(ir.Value) bool) {
	f.charge(len(values))
	f.values = append(f.values[:0], values...)
	for i, v := range values {
		if isArgument(v) {
			f.values[i] = f.passed(branch, index)[f.m.Index(v)]
		}
	}
	f.m.SetSuccessor(branch, index, to, f.values...)
}

// makeBreakable turns a selection into a switch with one clause, so that break can leave it.
func (f *Lowering) makeBreakable(selection ir.Op) {
	m := f.m
	body, header := m.FirstBlock(selection), m.NewBlock()
	m.PlaceBlock(header, selection, body)
	m.AddSuccessor(m.AtEnd(header, selection).Op(spirv.OpSwitch, 0, m.ConstS32(0)), body)
}
