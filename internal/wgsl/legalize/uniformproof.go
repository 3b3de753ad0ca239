package legalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// proveBarriers follows the WGSL specification's "Uniformity Analysis". It
// searches backwards from each barrier through all that decides whether it is
// reached. Where it meets a Private variable or a load of shared memory, which
// WGSL takes as non-uniform, it changes them (uniformrepair.go); at anything
// else that may differ between invocations, it refuses.
func proveBarriers(u *Unit) {
	p := barrierProof{u: u, m: u.M, budget: minProofSteps + proofStepsPerOp*u.M.NumOps()}
	for {
		p.index()
		loads := len(p.sharedLoads)
		for _, function := range u.Functions {
			p.require(function)
		}
		for i := range u.Entries {
			p.checkInputs(u.Entries[i].Function)
		}
		if p.failed {
			return
		}
		if len(p.privates) == 0 && loads == len(p.sharedLoads) {
			break
		}
		for _, global := range p.privates {
			if p.budget -= u.M.NumOps(); !p.spend() || !localizePrivate(u, global) {
				return
			}
		}
		u.Rescan()
	}
	makeLoadsUniform(u, p.sharedLoads)
}

// The search looks at each op once for each variable at worst, so it is bounded.
const (
	minProofSteps   = 20_000_000
	proofStepsPerOp = 100
)

type barrierProof struct {
	u      *Unit
	m      *ir.Module
	budget int
	failed bool
	// barrier is the one that the search started from.
	barrier ir.Op

	incoming ir.Table[ir.Block, []incomingEdge]
	// leak is, for each op, the last construct before it in its block that can be left other than by its merge.
	leak    ir.Table[ir.Op, ir.Op]
	writers ir.Table[ir.Value, []ir.Op] // by local variable: the stores and calls that may change it
	returns map[ir.Op][]ir.Op           // by function
	demands map[ir.Op]*uniformSearch    // by function: what its barriers need
	outputs map[functionOutput]*uniformSearch

	privates    []ir.Value
	sharedLoads []ir.Op
	isShared    ir.Table[ir.Op, bool]
}

type incomingEdge struct {
	from  ir.Op
	index int
}

// A functionOutput is the result of a function, or what it leaves behind a pointer parameter.
type functionOutput struct {
	function ir.Op
	param    ir.Value
}

// A uniformFact is something that must be uniform.
type uniformFact struct {
	kind     factKind
	op       ir.Op
	variable ir.Value
}

type factKind uint8

const (
	valueFact    factKind = iota // the value of op
	flowFact                     // whether op is reached
	choiceFact                   // that, and where the terminator op goes
	regionFact                   // every choice in the region of op
	contentsFact                 // what a local variable holds just before op
)

// A uniformSearch finds all that some facts in one function depend on.
type uniformSearch struct {
	*barrierProof
	seen map[uniformFact]bool
	todo []uniformFact
	// inputs is the parameters whose value or contents the caller must make uniform.
	inputs []ir.Value
	cause  ir.Op // a barrier that it is for
}

// index builds the tables for one round.
func (p *barrierProof) index() {
	p.incoming.Reset(p.m.NumBlocks())
	p.leak.Reset(p.m.NumOps())
	p.writers.Reset(p.m.NumOps())
	p.returns, p.demands, p.outputs = map[ir.Op][]ir.Op{}, map[ir.Op]*uniformSearch{}, map[functionOutput]*uniformSearch{}
	p.privates = nil
	p.budget -= p.m.NumOps()
	var depths ir.Table[ir.Op, int]
	for _, function := range p.u.Functions {
		p.indexRegion(function, function, &depths)
	}
}

// indexRegion returns the depth of the outermost region that control goes to from this one: zero for a return.
func (p *barrierProof) indexRegion(function, region ir.Op, depths *ir.Table[ir.Op, int]) int {
	m, depth := p.m, depths.Get(p.m.Parent(region))+1
	depths.Set(region, depth)
	outermost := depth
	for block := range m.Blocks(region) {
		var leak ir.Op
		for op := range m.Ops(block) {
			p.leak.Set(op, leak)
			switch code := m.Code(op); {
			case code == spirv.OpSelection, code == spirv.OpLoop:
				if reached := p.indexRegion(function, op, depths); reached <= depth {
					leak, outermost = op, min(outermost, reached)
				}
			case code == spirv.OpStore, code == spirv.OpFunctionCall:
				for _, arg := range m.Args(op) {
					if root := rootOf(m, arg); m.Code(root) == spirv.OpVariable {
						p.writers.Set(root, append(p.writers.Get(root), op))
					}
				}
			case m.Traits(op).Has(ir.Terminator) && code != spirv.OpMerge && len(m.Successors(op)) == 0:
				p.returns[function], outermost = append(p.returns[function], op), 0
			}
			for i, edge := range m.Successors(op) {
				p.incoming.Set(edge.Block, append(p.incoming.Get(edge.Block), incomingEdge{op, i}))
				outermost = min(outermost, depths.Get(m.Owner(edge.Block)))
			}
		}
	}
	return outermost
}

func (p *barrierProof) newSearch() *uniformSearch {
	return &uniformSearch{barrierProof: p, seen: map[uniformFact]bool{}}
}

// require searches from all that must be uniform in a function.
func (p *barrierProof) require(function ir.Op) {
	m, s := p.m, p.newSearch()
	for op := range m.Walk(function) {
		switch callee := p.demands[m.Arg(op, 0)]; {
		case m.Code(op) == spirv.OpFunctionCall && callee != nil:
			p.barrier = callee.cause
			s.needCall(op, callee)
		case needOf(m, op) == barrierNeed:
			p.barrier = op
			s.needOperands(op)
		case p.isShared.Get(op):
			p.barrier = op
			s.needOperands(op)
		default:
			continue
		}
		if known := len(s.inputs); s.run() > known || s.cause == 0 {
			s.cause = p.barrier
		}
		p.demands[function] = s
	}
}

// checkInputs refuses if the barriers of an entry function depend on a built-in that varies.
func (p *barrierProof) checkInputs(function ir.Op) {
	s := p.demands[function]
	if s == nil {
		return
	}
	p.barrier = s.cause
	for _, param := range s.inputs {
		switch builtIn, _ := p.m.Decorations(param).BuiltIn(); builtIn {
		case spirv.BuiltInWorkgroupId, spirv.BuiltInNumWorkgroups, spirv.BuiltInSubgroupSize, spirv.BuiltInNumSubgroups:
		default:
			p.refuse("the built-in " + spirv.KindBuiltIn.Format(uint32(builtIn)))
		}
	}
}

func (p *barrierProof) refuse(source string) {
	if !p.failed {
		p.u.Refuse(p.barrier, "WGSL needs every invocation of a workgroup to reach a barrier, and whether this one is reached depends on %s; "+
			"move the barrier out of the branch or loop, or turn the early exit before it into an if around the work", source)
	}
	p.failed = true
}

// spend counts one step, and reports whether the search may go on.
func (p *barrierProof) spend() bool {
	if p.budget--; p.budget < 0 && !p.failed {
		p.u.report(diag.Error, diag.Limit, p.barrier, "too many variables decide whether this barrier is reached; simplify the control flow around it", nil)
		p.failed = true
	}
	return !p.failed
}

// output returns the search for what a function gives back.
func (p *barrierProof) output(key functionOutput) *uniformSearch {
	s := p.outputs[key]
	if s == nil {
		s = p.newSearch()
		for _, op := range p.returns[key.function] {
			if key.param != 0 {
				s.need(uniformFact{contentsFact, op, key.param})
			} else {
				s.needOperands(op)
			}
		}
		s.run()
		p.outputs[key] = s
	}
	return s
}

func (s *uniformSearch) need(fact uniformFact) {
	if !s.seen[fact] {
		s.seen[fact] = true
		s.todo = append(s.todo, fact)
	}
}

func (s *uniformSearch) needOperands(op ir.Op) {
	s.need(uniformFact{kind: flowFact, op: op})
	for _, arg := range s.m.Args(op) {
		s.need(uniformFact{kind: valueFact, op: arg})
	}
}

// needCall asks of a call what a search in its callee asks of the caller.
func (s *uniformSearch) needCall(call ir.Op, callee *uniformSearch) {
	s.need(uniformFact{kind: flowFact, op: call})
	for _, param := range callee.inputs {
		if arg := s.m.Arg(call, s.m.Index(param)+1); isWholeLocal(s.m, arg) {
			s.need(uniformFact{contentsFact, call, arg})
		} else {
			s.need(uniformFact{kind: valueFact, op: arg})
		}
	}
}

func (s *uniformSearch) needInput(param ir.Value) {
	if !slices.Contains(s.inputs, param) {
		s.inputs = append(s.inputs, param)
	}
}

// run follows facts until none is left, and returns the number of inputs.
func (s *uniformSearch) run() int {
	for len(s.todo) > 0 && s.spend() {
		fact := s.todo[len(s.todo)-1]
		s.todo = s.todo[:len(s.todo)-1]
		switch m, op := s.m, fact.op; fact.kind {
		case valueFact:
			s.followValue(op)
		case flowFact:
			s.followFlow(op)
		case choiceFact:
			if len(m.Successors(op)) > 1 {
				s.needOperands(op)
			}
			s.need(uniformFact{kind: flowFact, op: op})
		case regionFact:
			for block := range m.Blocks(op) {
				s.need(uniformFact{kind: choiceFact, op: m.LastOp(block)})
			}
		case contentsFact:
			s.followContents(fact.variable, op)
		}
	}
	return len(s.inputs)
}

// followFlow has invocations meet again after a construct only if its merge is
// its one way out, and takes a loop as a whole, since it goes round.
func (s *uniformSearch) followFlow(op ir.Op) {
	m, block := s.m, s.m.BlockOf(op)
	switch region := m.Owner(block); {
	case s.leak.Get(op) != 0:
		s.need(uniformFact{kind: regionFact, op: s.leak.Get(op)})
	case op != m.FirstOp(block):
		s.need(uniformFact{kind: flowFact, op: m.FirstOp(block)})
	case block == m.FirstBlock(region):
		if m.Code(region) != spirv.OpFunction {
			s.need(uniformFact{kind: flowFact, op: region})
		}
	case m.Code(region) == spirv.OpLoop && len(s.incoming.Get(m.Loop(region).Continue)) > 0:
		s.need(uniformFact{kind: regionFact, op: region})
	default:
		for _, edge := range s.incoming.Get(block) {
			s.need(uniformFact{kind: choiceFact, op: edge.from})
			if m.Code(edge.from) == spirv.OpBranchConditional {
				s.needGuard(region, m.Successors(edge.from)[1-edge.index].Block)
			}
		}
	}
}

// needGuard covers an arm that may be written as an if without an else. The
// other arm then follows it, and so depends on every choice in it.
func (s *uniformSearch) needGuard(selection ir.Op, arm ir.Block) {
	m := s.m
	isIf := m.Code(m.LastOp(m.FirstBlock(selection))) == spirv.OpBranchConditional
	var choices []ir.Op
	for todo := []ir.Block{arm}; len(todo) > 0 && s.spend(); todo = todo[1:] {
		switch block := todo[0]; {
		case m.Code(m.LastOp(block)) == spirv.OpMerge && m.Owner(block) == selection && isIf:
			return
		case m.Code(m.LastOp(block)) != spirv.OpMerge && m.Owner(block) == selection:
			choices = append(choices, m.LastOp(block))
			for _, edge := range m.Successors(m.LastOp(block)) {
				todo = append(todo, edge.Block)
			}
		}
	}
	for _, op := range choices {
		s.need(uniformFact{kind: choiceFact, op: op})
	}
}

func (s *uniformSearch) followValue(v ir.Value) {
	switch m, code := s.m, s.m.Code(v); {
	case isWholeLocal(m, v), m.BlockOf(v) == 0, m.BlockOf(v) == m.Body():
	case code == spirv.OpArgument && isParameter(m, v):
		s.needInput(v)
	case code == spirv.OpArgument:
		for _, edge := range s.incoming.Get(m.BlockOf(v)) {
			s.need(uniformFact{kind: choiceFact, op: edge.from})
			s.need(uniformFact{kind: valueFact, op: m.Passed(m.Successors(edge.from)[edge.index])[m.Index(v)]})
		}
	case code == spirv.OpResult:
		merge := m.LastOp(m.LastBlock(m.Definer(v)))
		s.need(uniformFact{kind: flowFact, op: merge})
		s.need(uniformFact{kind: valueFact, op: m.Arg(merge, m.Index(v))})
	case code == spirv.OpFunctionCall:
		s.needCall(v, s.output(functionOutput{function: m.Arg(v, 0)}))
	case code == spirv.OpLoad, isAtomicLoadCall(m, v):
		s.followLoad(v)
	case code == spirv.OpWGSLCall && CallEffects(m, v)&GivesUniform != 0:
	case code == spirv.OpWGSLCall && CallEffects(m, v)&(Varies|NeedsUniform) != 0:
		s.refuse(m.Describe(v))
	default:
		s.needOperands(v)
	}
}

func isAtomicLoadCall(m *ir.Module, op ir.Op) bool {
	return m.Code(op) == spirv.OpWGSLCall && len(m.Args(op)) == 1 && IsAtomic(m.Info(m.Pointee(m.Arg(op, 0))))
}

func (s *uniformSearch) followLoad(load ir.Op) {
	m := s.m
	s.needOperands(load)
	switch root := rootOf(m, m.Arg(load, 0)); {
	case isWholeLocal(m, root):
		s.need(uniformFact{contentsFact, load, root})
	case isReadOnlyGlobal(m, root), s.isShared.Get(load):
	case m.Storage(root) == spirv.StorageClassPrivate:
		if !s.isShared.Get(root) {
			s.isShared.Set(root, true)
			s.privates = append(s.privates, root)
		}
	case m.Storage(root) == spirv.StorageClassStorageBuffer && SizeOf(m, m.Type(load)) > maxBroadcastSize:
		s.refuse(m.Describe(load))
	default:
		s.isShared.Set(load, true)
		s.sharedLoads = append(s.sharedLoads, load)
	}
}

// followContents finds the writes whose value a local variable may hold just before op.
func (s *uniformSearch) followContents(variable ir.Value, op ir.Op) {
	m, block := s.m, s.m.BlockOf(op)
	if writers := s.writers.Get(variable); len(writers) == 1 && m.Code(writers[0]) == spirv.OpStore && len(m.Args(variable)) == 0 {
		s.needOperands(writers[0])
		return
	}
	for op = m.Prev(op); op != 0 && s.spend(); op = m.Prev(op) {
		switch code := m.Code(op); {
		case op == variable:
			s.needOperands(op)
			return
		case code == spirv.OpSelection, code == spirv.OpLoop:
			s.need(uniformFact{contentsFact, m.LastOp(m.LastBlock(op)), variable})
			return
		case code == spirv.OpFunctionCall && slices.Contains(m.Args(op), variable):
			callee := m.Arg(op, 0)
			s.needCall(op, s.output(functionOutput{callee, m.Params(callee)[slices.Index(m.Args(op), variable)-1]}))
			return
		case (code == spirv.OpStore || code == spirv.OpLoad) && rootOf(m, m.Arg(op, 0)) == variable:
			if code == spirv.OpStore {
				s.needOperands(op)
			}
			if code == spirv.OpLoad || m.Arg(op, 0) != variable {
				s.need(uniformFact{contentsFact, op, variable})
			}
			return
		}
	}
	switch region := m.Owner(block); {
	case block != m.FirstBlock(region):
		for _, edge := range s.incoming.Get(block) {
			s.need(uniformFact{contentsFact, edge.from, variable})
		}
	case m.Code(region) != spirv.OpFunction:
		s.need(uniformFact{contentsFact, region, variable})
	case m.Code(variable) == spirv.OpArgument:
		s.needInput(variable)
	}
}
