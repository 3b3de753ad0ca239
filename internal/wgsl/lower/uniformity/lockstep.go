package uniformity

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// runInLockstep is the last resort, and works for any barrier. All invocations walk through all the code that
// holds one, and each keeps in a variable the stretch that it is really at. Only there does it do anything.
// A loop goes round while any invocation is in it.
//
//	if c { return }                    if at == 1 { at = select(2, done, c) }
//	a()                                if at == 2 { a(); at = 3 }
//	while d {                          loop {
//	  barrier()                          if at == 3 { at = select(5, 4, d) }
//	  b()                                barrier()
//	}                                    if at == 4 { b(); at = 3 }
//	                                     if !any invocation has at == 3 { break }
//	                                   }
//
// The branches out of a stretch may leave several constructs, so control flow must be lowered again.
func runInLockstep(u *unit.Unit, index *localIndex) {
	m := u.M
	s := &lockstep{u: u, m: m, index: index}
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			for at := op; s.waits(op) && at != m.Root && !s.holdsBarrier.Get(at); at = m.Parent(at) {
				s.holdsBarrier.Set(at, true)
			}
		}
	}
	isEntry := map[ir.Op]bool{}
	for _, entry := range u.Entries {
		isEntry[entry.Function] = true
	}
	for _, function := range u.Functions {
		if s.holdsBarrier.Get(function) && u.WithinLimit(function, 0) {
			s.rewrite(function, isEntry[function])
		}
	}
}

type lockstep struct {
	u     *unit.Unit
	m     *ir.Module
	index *localIndex
	// holdsBarrier marks the barriers, and the calls, constructs and functions that lead to one. Those are taken apart.
	holdsBarrier ir.Table[ir.Op, bool]
	vote, result ir.Value // workgroup variables

	// Of the function in hand.
	function     ir.Op
	variables    ir.Builder
	at, returned ir.Value
	labels       map[ir.Block]uint32
	slots        map[ir.Value]ir.Value // the variable of each value that outlives its stretch
	stretchOf    map[ir.Value]ir.Op    // of each op that has been moved or reloads a value, the selection that is its stretch
	stretches    []ir.Op               // those, and the calls between them
}

// done is the label of an invocation that has returned, or was not active at the call.
const done = 0

func (s *lockstep) waits(op ir.Op) bool {
	return needOf(s.m, op) == barrierNeed || s.m.Code(op) == spirv.OpFunctionCall && s.holdsBarrier.Get(s.m.Arg(op, 0))
}

// label returns the number that stands for the start of a block, or for what follows a construct whose merge block it is.
func (s *lockstep) label(b ir.Block) uint32 {
	if s.labels[b] == 0 {
		s.labels[b] = uint32(len(s.labels) + 1)
	}
	return s.labels[b]
}

// slot returns the variable that holds a value. A construct's result shares that of its merge block's argument.
func (s *lockstep) slot(v ir.Value) ir.Value {
	m := s.m
	if m.Code(v) == spirv.OpResult && s.holdsBarrier.Get(m.Definer(v)) {
		v = m.BlockArgs(m.LastBlock(m.Definer(v)))[m.Index(v)]
	}
	if s.slots[v] == 0 {
		s.slots[v] = s.variables.Variable(m.Name(v), m.Type(v), spirv.StorageClassFunction)
	}
	return s.slots[v]
}

func (s *lockstep) rewrite(function ir.Op, isEntry bool) {
	m := s.m
	old, body := slices.Collect(m.Blocks(function)), m.FirstBlock(function)
	s.function, s.labels, s.slots, s.stretchOf, s.stretches = function, map[ir.Block]uint32{}, map[ir.Value]ir.Value{}, map[ir.Value]ir.Op{}, nil

	// The first block keeps the parameters and the variables, and is filled anew.
	old[0] = m.AddBlock(function)
	m.MoveOps(m.FirstOp(body), old[0])
	end := m.AtEnd(body, function)
	start := m.ConstU32(s.label(old[0]))
	if !isEntry {
		active := m.AddParam(function, ir.Bool)
		m.SetName(active, "is_active")
		m.RetypeFunction(function, m.ReturnType(function))
		start = end.Op(spirv.OpSelect, ir.U32, active, start, m.ConstU32(done))
	}
	s.at = end.Variable("at", ir.U32, spirv.StorageClassFunction)
	s.variables = m.Before(s.at)
	for op := range m.Ops(old[0]) {
		if m.Code(op) == spirv.OpVariable {
			if m.Place(op, body, s.at); m.Arg(op, 0) != 0 && m.BlockOf(m.Arg(op, 0)) == old[0] {
				m.After(m.Arg(op, 0)).Store(op, m.Arg(op, 0))
				m.SetArgs(op)
			}
		}
	}
	end.Store(s.at, start)
	if result := m.ReturnType(function); result != ir.Void {
		s.returned = s.variables.Variable("result", result, spirv.StorageClassFunction)
		end = m.Before(end.Load(s.returned))
		m.AtEnd(body, function).Op(spirv.OpReturnValue, 0, m.LastOp(body))
	} else {
		end = m.Before(end.Op(spirv.OpReturn, 0))
	}

	s.tree(end, old[0], s.label(old[0]))
	for _, stretch := range s.stretches {
		s.reload(stretch)
	}
	for _, b := range old {
		m.EraseBlock(b)
	}
}

// tree lays out a block, which starts at a label, and the blocks of its region that only it leads to.
func (s *lockstep) tree(b ir.Builder, block ir.Block, label uint32) {
	m, arms := s.m, s.armsOf(block)
	var ops []ir.Op // of the next stretch
	for _, op := range slices.Collect(m.Ops(block)) {
		if !s.holdsBarrier.Get(op) {
			ops = append(ops, op)
			continue
		}
		s.stretch(b, ops, label)
		if ops = nil; ir.IsConstruct(m.Code(op)) {
			s.construct(b, op, label)
			label = s.label(m.LastBlock(op))
			continue
		}
		if m.Code(op) == spirv.OpFunctionCall {
			m.SetArgs(op, append(slices.Clone(m.Args(op)), s.isAt(b, label))...)
			s.stretches, s.stretchOf[op] = append(s.stretches, op), op
		}
		m.Detach(op)
		b.Insert(op)
	}
	s.stretch(b, ops, label)
	for _, arm := range arms {
		s.tree(b, arm, s.label(arm))
	}
}

// armsOf returns the blocks that a block leads to in the tree of its region.
func (s *lockstep) armsOf(block ir.Block) (arms []ir.Block) {
	m, region := s.m, s.m.Owner(block)
	var fixed ir.Loop
	if m.Code(region) == spirv.OpLoop {
		fixed = m.Loop(region)
	}
	seen := map[ir.Block]bool{fixed.Header: true, fixed.Continue: true}
	for _, edge := range m.Successors(m.LastOp(block)) {
		if to := edge.Block; m.Owner(to) == region && m.Code(m.LastOp(to)) != spirv.OpMerge && !seen[to] {
			arms, seen[to] = append(arms, to), true
		}
	}
	return arms
}

func (s *lockstep) isAt(b ir.Builder, label uint32) ir.Value {
	return b.Op(spirv.OpIEqual, ir.Bool, b.Load(s.at), s.m.ConstU32(label))
}

// construct lays out a selection or a loop that holds a barrier.
func (s *lockstep) construct(b ir.Builder, op ir.Op, label uint32) {
	m := s.m
	if m.Code(op) == spirv.OpSelection {
		s.tree(b, m.FirstBlock(op), label)
		return
	}
	loop := m.Loop(op)
	s.tree(b, loop.Entry, label)
	again := b.OpLits(spirv.OpLoop, 0, nil, 0)
	entry, header, inside, latch, merge := m.AddBlock(again), m.AddBlock(again), m.AddBlock(again), m.AddBlock(again), m.AddBlock(again)
	m.AtEnd(entry, op).Branch(header)
	m.AtEnd(header, op).Branch(inside)
	m.AtEnd(latch, op).Branch(header)
	m.AtEnd(merge, op).Op(spirv.OpMerge, 0)
	branch := m.AtEnd(inside, op).Op(spirv.OpBranchConditional, 0, m.ConstBool(true))
	m.AddSuccessor(branch, latch)
	m.AddSuccessor(branch, merge)

	body := m.Before(branch)
	if s.tree(body, loop.Header, s.label(loop.Header)); loop.Continue != loop.Header {
		s.tree(body, loop.Continue, s.label(loop.Continue))
	}
	m.SetArg(branch, 0, s.anyOf(body, s.isAt(body, s.label(loop.Header))))
}

// anyOf returns whether a condition holds in any invocation of the workgroup, as a value that WGSL knows to be uniform.
func (s *lockstep) anyOf(b ir.Builder, condition ir.Value) ir.Value {
	u, m := s.u, s.m
	if s.vote == 0 {
		globals := m.AtStart(m.Body(), s.function)
		s.vote, s.result = globals.Variable("vote", m.Atomic(ir.U32), spirv.StorageClassWorkgroup), globals.Variable("outcome", ir.U32, spirv.StorageClassWorkgroup)
	}
	when(b, condition, func(b ir.Builder) { u.Call(b, builtin.AtomicStore, ir.Void, s.vote, m.ConstU32(1)) })
	unit.Barrier(b, builtin.WorkgroupBarrier, false)
	when(b, s.index.isFirst(b), func(b ir.Builder) {
		b.Store(s.result, u.Call(b, builtin.AtomicExchange, ir.U32, s.vote, m.ConstU32(0)))
	})
	return b.Op(spirv.OpINotEqual, ir.Bool, u.Call(b, builtin.WorkgroupUniformLoad, ir.U32, s.result), m.ConstU32(0))
}

// when inserts a selection with one arm, which fill is given.
func when(b ir.Builder, condition ir.Value, fill func(ir.Builder)) {
	c, then, otherwise := b.If(condition)
	fill(then)
	then.Branch(c.Merge)
	otherwise.Branch(c.Merge)
}
