package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// SpecializeCalls leaves only references that are computed, in the function
// that uses them, from a global or a whole Function variable. A callee that
// is given any other is copied for each root and shape of path:
//
//	fn f(p: ptr<storage, f32>) { *p = 1; }      fn f(i: u32) { buffer.a[i] = 1; }
//	f(&buffer.a[i]);                            f(i);
//
// Arguments into one Function variable become one parameter, so none alias.
// References that are stored, returned or selected are in references.go.
func SpecializeCalls(u *unit.Unit) unit.Preserved {
	if !hasIndirectReferences(u.M) {
		return unit.PreservedReachability
	}
	s := specializer{u: u, m: u.M, copies: map[specialization]ir.Op{}, returned: map[ir.Op]*referenceSlot{}}
	for _, function := range u.Functions {
		s.passLoadedReferences(function)
	}
	for i := range u.Entries {
		s.visit(u.Entries[i].Function)
	}
	return unit.PreservedNone
}

// hasIndirectReferences reports whether the pass has anything to do.
func hasIndirectReferences(m *ir.Module) bool {
	// The types say which instructions there is any need to look at.
	var stored, inArrays bool
	for t := range m.DeclaredTypes() {
		switch info := m.Info(t); {
		case info.Elem < ir.FirstDeclared && info.Elem != ir.Sampler || !m.IsReference(m.Innermost(info.Elem)):
		case info.Kind != ir.KindPointer:
			inArrays = inArrays || info.Kind != ir.KindSampledImage
		case m.Kind(info.Elem) == ir.KindPointer:
			return true
		default:
			stored = stored || info.Storage != spirv.StorageClassUniformConstant
		}
	}
	for _, code := range [...]spirv.Op{spirv.OpAccessChain, spirv.OpInBoundsAccessChain} {
		for op := range m.Each(code) {
			if m.NumArgs(op) == 1 {
				return true
			}
		}
	}
	givesReference := func(op ir.Op) bool { return m.IsReference(m.Type(op)) }
	return m.Any(givesReference, spirv.OpCopyObject, spirv.OpSelect, spirv.OpResult, spirv.OpUndef, spirv.OpConstantNull, spirv.OpPtrAccessChain) ||
		inArrays && m.Any(givesReference, spirv.OpCompositeExtract, spirv.OpCompositeConstruct) ||
		stored && m.Any(func(op ir.Op) bool { return holdsReference(m, op) }, spirv.OpVariable, spirv.OpGlobalVariable) ||
		m.Any(func(op ir.Op) bool { return !hasPlainArguments(m, op) || givesReference(op) }, spirv.OpFunctionCall) ||
		m.Any(func(op ir.Op) bool { return givesReference(op) && !m.IsWholeLocal(op) }, spirv.OpArgument)
}

// hasPlainArguments reports whether every reference among the arguments is a different, whole Function variable.
func hasPlainArguments(m *ir.Module, call ir.Op) bool {
	args := m.Args(call)[1:]
	for i, arg := range args {
		if m.IsReference(m.Type(arg)) && (!m.IsWholeLocal(arg) || slices.Contains(args[:i], arg)) {
			return false
		}
	}
	return true
}

type specializer struct {
	u *unit.Unit
	m *ir.Module
	// seen is the functions that have been visited, and the variables and calls that have been taken up.
	seen     ir.Table[ir.Op, bool]
	copies   map[specialization]ir.Op
	returned map[ir.Op]*referenceSlot // by function; nil if it was refused
}

type specialization struct {
	callee    ir.Op
	arguments string
}

// first reports whether this is the first time that it is asked about op.
func (s *specializer) first(op ir.Op) bool {
	seen := s.seen.Get(op)
	s.seen.Set(op, true)
	return !seen
}

// stopped reports whether something has been refused. What is left is then half done, and not worth going on with.
func (s *specializer) stopped() bool { return s.u.Refused }

// visit legalizes a function whose parameters are legal, and all that it calls.
func (s *specializer) visit(function ir.Op) {
	if !s.first(function) {
		return
	}
	s.storeJoinedReferences(function)
	for op := range s.m.Walk(function) {
		if s.expose(op); s.stopped() {
			return
		}
	}
	s.settle(function)
}

// specialize points a call at a callee that takes its arguments. It reports whether it could.
func (s *specializer) specialize(call ir.Op) bool {
	m, callee := s.m, s.m.Arg(call, 0)
	if hasPlainArguments(m, call) {
		return true
	}
	r, ok := s.recipeOf(call, false, slices.Clone(m.Args(call)[1:])...)
	if !ok {
		return false
	}
	key := specialization{callee, r.key()}
	if s.copies[key] == 0 {
		size := uint64(len(r.steps))
		for range m.Walk(callee) {
			size++
		}
		if !s.u.WithinLimit(call, size) {
			return false
		}
		s.copies[key] = s.copyFor(callee, r)
	}
	m.SetArgs(call, append([]ir.Value{s.copies[key]}, r.inputs...)...)
	return true
}

// copyFor returns a copy of callee that takes the inputs of a recipe, and computes its old parameters from them.
func (s *specializer) copyFor(callee ir.Op, r *recipe) ir.Op {
	m := s.m
	copier := m.NewCopier()
	function := copier.Op(callee)
	copier.Finish()
	m.After(callee).Insert(function)
	s.returned[function] = s.returned[callee]

	old := slices.Clone(m.Params(function))
	var params []ir.Value
	for _, input := range r.inputs {
		param := m.AddParam(function, m.Type(input))
		m.SetName(param, m.Name(input))
		params = append(params, param)
	}
	entry := m.FirstBlock(function)
	for i, v := range r.follow(m.AtStart(entry, function), params) {
		if m.Code(v) == spirv.OpArgument {
			m.CopyNotes(v, old[i])
		}
		m.ReplaceUses(old[i], v)
	}
	for i := range slices.Backward(old) {
		m.RemoveBlockArg(entry, i)
	}
	m.RetypeFunction(function, m.ReturnType(function))
	return function
}

// passLoadedReferences passes by value each reference that the function is
// given in a variable and only loads, as HLSL compilers write it.
func (s *specializer) passLoadedReferences(function ir.Op) {
	m := s.m
	for i, param := range m.Params(function) {
		if !m.IsWholeLocal(param) || !holdsReference(m, param) || !isOnlyLoaded(m, param) {
			continue
		}
		for use := range m.Uses(param) {
			if m.Code(use.Op) == spirv.OpLoad {
				m.Replace(use.Op, param)
			}
		}
		m.SetType(param, m.Pointee(param))
		for use := range m.Uses(function) {
			if m.Code(use.Op) == spirv.OpFunctionCall {
				m.SetArg(use.Op, i+1, m.Before(use.Op).Load(m.Arg(use.Op, i+1)))
			}
		}
		m.RetypeFunction(function, m.ReturnType(function))
	}
}

func isOnlyLoaded(m *ir.Module, pointer ir.Value) bool {
	for use := range m.Uses(pointer) {
		if m.Code(use.Op) != spirv.OpLoad {
			return false
		}
	}
	return true
}
