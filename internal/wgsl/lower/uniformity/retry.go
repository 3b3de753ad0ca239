package uniformity

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// This file holds the changes that are tried, one after another, when barriers
// cannot be proved uniform. Each reports whether it changed anything.

func barrierCalls(m *ir.Module) (calls []ir.Op) {
	for op := range m.All() {
		if needOf(m, op) == barrierNeed {
			calls = append(calls, op)
		}
	}
	return calls
}

// dropLoneBarriers removes the barriers of workgroups that have one invocation.
// That of textures stays, since it also orders an invocation's own writes.
func dropLoneBarriers(u *unit.Unit) (changed bool) {
	m := u.M
	for _, entry := range u.Entries {
		for _, size := range entry.WorkgroupSize {
			if n, _ := m.ScalarBits(size); entry.Stage == webgpu.Compute && n != 1 {
				return false
			}
		}
	}
	for _, op := range barrierCalls(m) {
		if unit.Callee(m, op) != builtin.TextureBarrier {
			m.Erase(op)
			changed = true
		}
	}
	return changed
}

// useWorkgroupIDs takes the global and the local id from what is uniform, along an axis on which a workgroup has one invocation.
//
//	@workgroup_size(8, 1)     global_id.y   →   workgroup_id.y
func useWorkgroupIDs(u *unit.Unit) (changed bool) {
	m := u.M
	for _, entry := range u.Entries {
		for _, id := range slices.Clone(m.Params(entry.Function)) {
			builtIn, _ := m.Decorations(id).BuiltIn()
			if builtIn != spirv.BuiltInGlobalInvocationId && builtIn != spirv.BuiltInLocalInvocationId {
				continue
			}
			for _, lane := range lanesOf(m, id) {
				axis := m.Lit(lane, 0)
				if size, _ := m.ScalarBits(entry.WorkgroupSize[axis]); size != 1 {
					continue
				}
				source := m.Null(m.Type(id))
				if builtIn == spirv.BuiltInGlobalInvocationId {
					source = unit.BuiltInParameter(m, entry.Function, spirv.BuiltInWorkgroupId, "workgroup_id")
				}
				m.SetArg(lane, 0, m.Before(lane).Bitcast(m.Type(m.Arg(lane, 0)), source))
				changed = true
			}
		}
	}
	return changed
}

// lanesOf returns the ops that take one lane out of a vector, or out of a copy of it.
func lanesOf(m *ir.Module, vector ir.Value) (lanes []ir.Op) {
	for use := range m.Uses(vector) {
		switch m.Code(use.Op) {
		case spirv.OpCompositeExtract:
			lanes = append(lanes, use.Op)
		case spirv.OpCopyObject, spirv.OpBitcast:
			lanes = append(lanes, lanesOf(m, use.Op)...)
		}
	}
	return lanes
}

// mergeFences removes the fences, which SPIR-V allows anywhere, and has every
// barrier that waits order their kinds of memory instead. That is exact unless Unit.FencesMatter.
func mergeFences(u *unit.Unit) bool {
	m := u.M
	var functions []builtin.Function
	var waits []ir.Op
	for _, op := range barrierCalls(m) {
		if !unit.IsFence(m, op) {
			waits = append(waits, op)
			continue
		}
		if function := unit.Callee(m, op); !slices.Contains(functions, function) {
			if functions = append(functions, function); len(functions) == 1 && u.FencesMatter {
				m.SetCode(op, spirv.OpMemoryBarrier) // the shader's word for it
				u.Approximate(op, "this orders memory for another invocation that reads an atomic or a volatile flag, and WGSL can order it only where the whole workgroup waits; "+
					"put a barrier between writing the data and reading it, outside any branch that only some invocations take", "orders memory only at control barriers")
			}
		}
		m.Erase(op)
	}
	for _, op := range waits {
		for _, function := range functions {
			if !hasBarrierBeside(m, op, function) {
				unit.Barrier(m.Before(op), function, false)
			}
		}
	}
	return functions != nil
}

// hasBarrierBeside reports whether the row of barriers that op is in calls a function.
func hasBarrierBeside(m *ir.Module, op ir.Op, function builtin.Function) bool {
	for needOf(m, m.Prev(op)) == barrierNeed {
		op = m.Prev(op)
	}
	for ; needOf(m, op) == barrierNeed; op = m.Next(op) {
		if unit.Callee(m, op) == function {
			return true
		}
	}
	return false
}

// rejoinContinues turns the continue statements after the last barrier of a loop
// into breaks, since WGSL has invocations meet again after a switch but not at a continue target:
//
//	loop { barrier(); if c { continue } work() }
//	loop { barrier(); switch 0 { default { if c { break } work() } } }
func rejoinContinues(u *unit.Unit) bool {
	m := u.M
	r := continueJoiner{m: m}
	for _, function := range u.Functions {
		var loops []ir.Op
		for op := range m.Walk(function) {
			if m.Code(op) == spirv.OpLoop {
				loops = append(loops, op)
			}
			for at := op; r.waits(op) && at != m.Root && !r.holdsBarrier.Get(at); at = m.Parent(at) {
				r.holdsBarrier.Set(at, true)
			}
		}
		for _, loop := range loops {
			if r.loop = m.Loop(loop); r.holdsBarrier.Get(loop) {
				first, _ := r.tail(r.loop.Header)
				r.wrap(first)
			}
		}
	}
	return r.changed
}

type continueJoiner struct {
	m            *ir.Module
	holdsBarrier ir.Table[ir.Op, bool] // by op, construct or function
	loop         ir.Loop
	changed      bool
}

func (r *continueJoiner) waits(op ir.Op) bool {
	return needOf(r.m, op) == barrierNeed || r.m.Code(op) == spirv.OpFunctionCall && r.holdsBarrier.Get(r.m.Arg(op, 0))
}

func (r *continueJoiner) isArm(b ir.Block) bool { return b != r.loop.Continue && b != r.loop.Merge }

// tail reports whether all that follows the start of a block could go in a switch. If so, it
// returns the first op there that may continue. If not, it wraps the later parts that can.
func (r *continueJoiner) tail(block ir.Block) (first ir.Op, whole bool) {
	m, last := r.m, r.m.LastOp(block)
	var arms []ir.Op
	whole = len(m.Successors(last)) > 0
	for _, edge := range m.Successors(last) {
		fits := edge.Block == r.loop.Continue
		if r.isArm(edge.Block) {
			first, fits = r.tail(edge.Block)
			arms = append(arms, first)
		}
		whole = whole && fits
	}
	if !whole {
		for _, arm := range arms {
			r.wrap(arm)
		}
		return 0, false
	}
	if first = 0; m.Code(last) != spirv.OpBranch {
		first = last
	}
	for op := m.Prev(last); op != 0; op = m.Prev(op) {
		continues, fits := r.exitsOf(op)
		if !fits {
			r.wrap(first)
			return 0, false
		}
		if continues {
			first = op
		}
	}
	return first, true
}

// exitsOf reports whether an op may continue the loop, and whether it could go in a switch.
func (r *continueJoiner) exitsOf(op ir.Op) (continues, fits bool) {
	m := r.m
	fits = !r.holdsBarrier.Get(op)
	for inner := range m.Walk(op) {
		fits = fits && !endsFunction(m, inner)
		for _, edge := range m.Successors(inner) {
			fits = fits && edge.Block != r.loop.Merge
			if edge.Block != r.loop.Continue {
				continue
			}
			continues = true
			for at := m.Parent(inner); at != m.Parent(op); at = m.Parent(at) {
				fits = fits && m.Code(m.LastOp(m.FirstBlock(at))) != spirv.OpSwitch
			}
		}
	}
	return continues, fits
}

// wrap moves an op and all that follows it in the loop into a switch.
func (r *continueJoiner) wrap(first ir.Op) {
	if first == 0 {
		return
	}
	m, block := r.m, r.m.BlockOf(first)
	var results []ir.Type
	for _, v := range m.BlockArgs(r.loop.Continue) {
		results = append(results, m.Type(v))
	}
	c := m.Before(first).Selection(results...)
	body := c.AddBlock(m)
	m.AddSuccessor(m.AtEnd(c.Header, first).Op(spirv.OpSwitch, 0, m.ConstS32(0)), body)
	m.MoveOps(first, body)
	for b := body; b != c.Merge; b = m.NextBlock(b) {
		for _, edge := range m.Successors(m.LastOp(b)) {
			if r.isArm(edge.Block) {
				m.PlaceBlock(edge.Block, c.Op, c.Merge)
			}
		}
	}
	for op := range m.Walk(c.Op) {
		for i, edge := range m.Successors(op) {
			if edge.Block == r.loop.Continue {
				m.SetSuccessor(op, i, c.Merge, m.Passed(edge)...)
			}
		}
	}
	m.AtEnd(block, first).Branch(r.loop.Continue, m.Results(c.Op)...)
	r.changed = true
}
