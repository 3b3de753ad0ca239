package uniformity

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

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
		if arg := s.m.Arg(call, s.m.Index(param)+1); s.m.IsWholeLocal(arg) {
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

// run follows facts until none is left.
func (s *uniformSearch) run() {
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
	case m.IsWholeLocal(v), m.BlockOf(v) == 0, m.BlockOf(v) == m.Body():
	case code == spirv.OpArgument && m.IsParameter(v):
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
	case code == spirv.OpLoad, unit.Callee(m, v) == builtin.AtomicLoad:
		s.followLoad(v)
	case code == spirv.OpWGSLCall && unit.CallEffects(m, v)&builtin.GivesUniform != 0:
	case code == spirv.OpWGSLCall && unit.CallEffects(m, v)&(builtin.Varies|builtin.NeedsUniform) != 0:
		s.failed = true
	default:
		s.needOperands(v)
	}
}

func (s *uniformSearch) followLoad(load ir.Op) {
	m := s.m
	s.needOperands(load)
	switch root := m.RootOf(m.Arg(load, 0)); {
	case m.IsWholeLocal(root):
		s.need(uniformFact{contentsFact, load, root})
	case isReadOnlyGlobal(m, root), s.met.Get(load):
	case m.Storage(root) == spirv.StorageClassPrivate:
		if !s.met.Get(root) {
			s.met.Set(root, true)
			s.privates = append(s.privates, root)
		}
	case m.Storage(root) == spirv.StorageClassStorageBuffer && s.footprints.Of(m.Type(load)).Size > maxBroadcastSize:
		s.failed = true
	default:
		s.met.Set(load, true)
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
		case (code == spirv.OpStore || code == spirv.OpLoad) && m.RootOf(m.Arg(op, 0)) == variable:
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
