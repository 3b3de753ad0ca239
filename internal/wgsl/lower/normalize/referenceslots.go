package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A referenceSlot stands for a variable or a result that holds a reference.
type referenceSlot struct {
	choices []slotChoice
	chosen  ir.Value // the variable that says which choice is held, if there are several
}

type slotChoice struct {
	recipe *recipe
	inputs []ir.Value // variables
}

// fillSlot inserts, before each op that writes a reference as its last
// operand, stores of that reference's inputs to variables that it makes beside home.
func (s *specializer) fillSlot(home ir.Op, storage spirv.StorageClass, writes []ir.Op) *referenceSlot {
	m, slot := s.m, new(referenceSlot)
	byKey := map[string]int{}
	choices := make([]int, len(writes))
	for i, write := range writes {
		r, ok := s.recipeOf(write, storage == spirv.StorageClassFunction, m.Arg(write, len(m.Args(write))-1))
		if !ok {
			return nil
		}
		if slices.ContainsFunc(r.inputs, func(v ir.Value) bool { return m.IsWholeLocal(v) }) {
			s.u.Refuse(write, "a pointer to a Function variable cannot leave its function in WGSL; pass the value instead")
			return nil
		}
		choice, known := byKey[r.key()]
		if !known {
			choice, byKey[r.key()] = len(slot.choices), len(slot.choices)
			slot.choices = append(slot.choices, slotChoice{recipe: r})
			for _, input := range r.inputs {
				slot.choices[choice].inputs = append(slot.choices[choice].inputs, m.Before(home).Variable(m.Name(home)+"_index", m.Type(input), storage))
			}
		}
		choices[i] = choice
		for j, input := range r.inputs {
			m.Before(write).Store(slot.choices[choice].inputs[j], input)
		}
	}
	if len(slot.choices) > 1 {
		slot.chosen = m.Before(home).Variable(m.Name(home)+"_choice", ir.U32, storage)
		for i, write := range writes {
			m.Before(write).Store(slot.chosen, m.ConstU32(uint32(choices[i])))
		}
	}
	return slot
}

// readSlot makes op stand for the reference that a slot holds just before it.
func (s *specializer) readSlot(slot *referenceSlot, op ir.Op) {
	m, b, t := s.m, s.m.Before(op), s.m.Type(op)
	result := m.Undef(t)
	for i, choice := range slot.choices {
		if !s.u.WithinLimit(op, uint64(2*len(choice.recipe.steps))) {
			return
		}
		var inputs []ir.Value
		for _, variable := range choice.inputs {
			inputs = append(inputs, b.Load(variable))
		}
		v := choice.recipe.follow(b, inputs)[0]
		if i > 0 {
			v = b.Op(spirv.OpSelect, t, b.Op(spirv.OpIEqual, ir.Bool, b.Load(slot.chosen), m.ConstU32(uint32(i))), v, result)
		}
		result = v
	}
	s.stand(op, result)
}

// storeJoinedReferences passes references to blocks, and out of constructs, in variables.
func (s *specializer) storeJoinedReferences(function ir.Op) {
	m := s.m
	variables := map[ir.Value]ir.Value{} // by block argument
	var arguments []ir.Value
	for op := range m.Walk(function) {
		for i, edge := range m.Successors(op) {
			var kept []ir.Value
			for j, argument := range m.BlockArgs(edge.Block) {
				if !m.IsReference(m.Type(argument)) {
					kept = append(kept, m.Passed(edge)[j])
					continue
				}
				if variables[argument] == 0 {
					variables[argument] = m.AtStart(m.FirstBlock(function), op).Variable(m.Name(argument), m.Type(argument), spirv.StorageClassFunction)
					arguments = append(arguments, argument)
				}
				m.Before(op).Store(variables[argument], m.Passed(edge)[j])
			}
			if len(kept) < len(m.Passed(edge)) {
				m.SetSuccessor(op, i, edge.Block, kept...)
			}
		}
	}
	for _, argument := range arguments {
		block := m.BlockOf(argument)
		if merge := m.LastOp(block); m.Code(merge) == spirv.OpMerge {
			loadResults(m, merge, argument, variables[argument])
		}
		if m.IsUsed(argument) {
			m.ReplaceUses(argument, m.AtStart(block, m.LastOp(block)).Load(variables[argument]))
		}
		m.RemoveBlockArg(block, m.Index(argument))
	}
}

// loadResults replaces each result for which a merge yields v by a load after the construct.
func loadResults(m *ir.Module, merge ir.Op, v, variable ir.Value) {
	construct := m.Parent(merge)
	for i := len(m.Args(merge)) - 1; i >= 0; i-- {
		if m.Arg(merge, i) == v {
			m.ReplaceUses(m.Results(construct)[i], m.After(construct).Load(variable))
			m.RemoveResult(construct, i)
			m.SetArgs(merge, slices.Delete(slices.Clone(m.Args(merge)), i, i+1)...)
		}
	}
}

// exposeVariable replaces a variable that holds a reference, if it is only loaded and stored whole.
func (s *specializer) exposeVariable(variable ir.Value) {
	m := s.m
	if code := m.Code(variable); code != spirv.OpVariable && code != spirv.OpGlobalVariable || !s.first(variable) {
		return
	}
	if initial := m.Arg(variable, 0); initial != 0 && m.Code(initial) != spirv.OpConstantNull {
		if m.Code(variable) == spirv.OpGlobalVariable {
			return
		}
		m.After(variable).Store(variable, initial)
	}
	var loads, stores []ir.Op
	for use := range m.Uses(variable) {
		switch code := m.Code(use.Op); {
		case code == spirv.OpLoad:
			loads = append(loads, use.Op)
		case code == spirv.OpStore && m.ArgIndex(use) == 0:
			stores = append(stores, use.Op)
		case code != spirv.OpEntryPoint:
			return
		}
	}
	sorting.Ascending(stores)
	slot := s.fillSlot(variable, m.Storage(variable), stores)
	if slot == nil {
		return
	}
	for _, load := range loads {
		s.readSlot(slot, load)
	}
	for _, store := range stores {
		m.Erase(store)
	}
}

// exposeResult makes the callee leave the reference that it returns in Private variables.
func (s *specializer) exposeResult(call ir.Op) {
	m, callee := s.m, s.m.Arg(call, 0)
	if m.ReturnType(callee) != ir.Void {
		var returns []ir.Op
		for op := range m.Walk(callee) {
			if m.Code(op) == spirv.OpReturnValue {
				returns = append(returns, op)
			}
		}
		s.returned[callee] = s.fillSlot(callee, spirv.StorageClassPrivate, returns)
		for _, op := range returns {
			m.Rewrite(op, spirv.OpReturn, 0, nil, nil)
		}
		m.RetypeFunction(callee, ir.Void)
		s.dropUnusedReferences(callee)
	}
	if slot := s.returned[callee]; slot != nil {
		s.first(m.Before(call).Op(spirv.OpFunctionCall, ir.Void, m.Args(call)...))
		s.readSlot(slot, call)
	}
}
