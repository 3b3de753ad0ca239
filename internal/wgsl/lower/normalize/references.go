package normalize

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// This file is the part of specialize-calls that removes references which are
// stored, returned or selected. What is kept is not the reference but its indexes:
//
//	var t = textures[i];             var t_index = i;
//	sample(t);                       sample(textures[t_index]);
//
//	*select(p, q, c) = 1;            if c { *q = 1; } else { *p = 1; }

// holdsReference reports whether a pointer is to a reference that the shader itself stores.
func holdsReference(m *ir.Module, pointer ir.Value) bool {
	return m.Storage(pointer) != spirv.StorageClassUniformConstant && m.IsReference(m.Pointee(pointer))
}

// recipeOf returns the recipe of some values that an op uses, or refuses the op.
func (s *specializer) recipeOf(user ir.Op, sameFunction bool, values ...ir.Value) (*recipe, bool) {
	for {
		r := &recipe{sameFunction: sameFunction}
		var obstacle ir.Value
		for i := 0; i < len(values) && obstacle == 0; i++ {
			obstacle = r.add(s.m, values[i])
		}
		if obstacle == 0 {
			return r, true
		}
		if s.expose(obstacle); s.m.Code(obstacle) != spirv.OpCopyObject {
			if !s.stopped() {
				s.u.Refuse(user, unit.Untraceable)
			}
			return nil, false
		}
	}
}

// expose specializes a call, and turns an op that hides where its reference
// comes from into an OpCopyObject of one that shows it.
func (s *specializer) expose(op ir.Op) {
	m := s.m
	switch code, source := m.Code(op), m.Arg(op, 0); {
	case code == spirv.OpFunctionCall:
		if s.first(op) && s.specialize(op) {
			s.visit(m.Arg(op, 0))
			if m.IsReference(m.Type(op)) {
				s.exposeResult(op)
			}
		}
	case !m.IsReference(m.Type(op)):
	case code == spirv.OpLoad && (m.Code(source) == spirv.OpVariable || m.Storage(source) == spirv.StorageClassPrivate):
		s.exposeVariable(source)
	case code == spirv.OpVariable && holdsReference(m, op):
		s.exposeVariable(op)
	case code == spirv.OpCompositeExtract:
		for m.Code(source) == spirv.OpCopyObject {
			source = m.Arg(source, 0)
		}
		if m.Code(source) == spirv.OpLoad && !holdsReference(m, m.Arg(source, 0)) {
			b, pointer := m.Before(op), m.Arg(source, 0)
			for _, index := range m.Lits(op) {
				pointer = b.Access(pointer, m.ConstU32(index))
			}
			s.stand(op, b.Load(pointer))
		}
	}
}

// stand makes op stand for v. Its handle stays valid until its function is settled.
func (s *specializer) stand(op ir.Op, v ir.Value) {
	s.m.Rewrite(op, spirv.OpCopyObject, s.m.Type(op), []ir.Value{v}, nil)
}

// settle removes the copies and selections of references from a function, and refuses what WGSL still cannot say.
func (s *specializer) settle(function ir.Op) {
	m := s.m
	for op := range m.Walk(function) {
		if code := m.Code(op); code == spirv.OpCopyObject && m.IsReference(m.Type(op)) || ir.IsAccessChain(code) && len(m.Args(op)) == 1 {
			m.Replace(op, m.Arg(op, 0))
		}
	}
	s.dropUnusedReferences(function)
	var selections []ir.Op
	for op := range m.Walk(function) {
		if m.Code(op) == spirv.OpSelect && m.IsReference(m.Type(op)) {
			selections = append(selections, op)
		}
	}
	for _, op := range slices.Backward(selections) {
		s.splitSelection(op)
	}
	for op := range m.Walk(function) {
		if m.Code(op) == spirv.OpPtrAccessChain {
			s.foldElement(op)
		}
		if !s.stopped() && !usesReferencesPlainly(m, op) {
			s.u.Refuse(op, unit.Untraceable)
		}
	}
}

func (s *specializer) dropUnusedReferences(function ir.Op) {
	m := s.m
	var references []ir.Op
	for op := range m.Walk(function) {
		if m.IsReference(m.Type(op)) && m.Traits(op).Has(ir.Pure|ir.ReadOnly) {
			references = append(references, op)
		}
	}
	for _, op := range slices.Backward(references) {
		if !m.IsUsed(op) {
			m.Erase(op)
		}
	}
}

// splitSelection does each use of a selected reference once for either side.
func (s *specializer) splitSelection(selection ir.Op) {
	m, condition := s.m, s.m.Arg(selection, 0)
	for use := range m.Uses(selection) {
		user, t := use.Op, m.Type(use.Op)
		const opsPerSplit = 10
		if m.Traits(user).Has(ir.Terminator) || m.Code(user) == spirv.OpSelect || !s.u.WithinLimit(user, opsPerSplit) {
			continue
		}
		side := func(b ir.Builder, i int) ir.Value {
			args := slices.Clone(m.Args(user))
			for j := range args {
				if args[j] == selection {
					args[j] = m.Arg(selection, i)
				}
			}
			return b.OpLits(m.Code(user), t, args, m.Lits(user)...)
		}
		if m.IsReference(t) {
			b := m.Before(user)
			m.Rewrite(user, spirv.OpSelect, t, []ir.Value{condition, side(b, 1), side(b, 2)}, nil)
			s.splitSelection(user)
			continue
		}
		var results []ir.Type
		if t != 0 && t != ir.Void {
			results = append(results, t)
		}
		c, then, otherwise := m.Before(user).If(condition, results...)
		then.Branch(c.Merge, []ir.Value{side(then, 1)}[:len(results)]...)
		otherwise.Branch(c.Merge, []ir.Value{side(otherwise, 2)}[:len(results)]...)
		if len(results) > 0 {
			m.ReplaceUses(user, m.Results(c.Op)[0])
		}
		m.Erase(user)
	}
	if !m.IsUsed(selection) {
		m.Erase(selection)
	}
}

// foldElement turns an OpPtrAccessChain from an element of an array into an access to that array.
func (s *specializer) foldElement(op ir.Op) {
	m, b := s.m, s.m.Before(op)
	base, element, rest := m.Arg(op, 0), m.Arg(op, 1), m.Args(op)[2:]
	if bits, constant := m.ScalarBits(element); !constant || bits != 0 {
		if !ir.IsAccessChain(m.Code(base)) || len(m.Args(base)) < 2 {
			return
		}
		args := m.Args(base)
		array, index := b.Access(args[0], args[1:len(args)-1]...), args[len(args)-1]
		info, stride := m.Info(m.Pointee(array)), m.Info(m.Type(base)).Stride
		if info.Kind != ir.KindArray && info.Kind != ir.KindRuntimeArray || stride != 0 && stride != info.Stride {
			return
		}
		base = b.Access(array, b.Op(spirv.OpIAdd, m.Type(index), index, b.Bitcast(m.Type(index), element)))
	}
	m.Replace(op, b.Access(base, rest...))
}

// usesReferencesPlainly reports whether op neither stores nor yields a reference, nor uses an unknown one.
func usesReferencesPlainly(m *ir.Module, op ir.Op) bool {
	code := m.Code(op)
	if code == spirv.OpReturnValue {
		return true
	}
	for use, v := range m.Operands(op) {
		if !m.IsReference(m.Type(v)) {
			continue
		}
		switch source := m.Code(v); {
		case code == spirv.OpMerge, code.Info().Class == spirv.ClassComposite, code == spirv.OpStore && m.ArgIndex(use) == 1,
			code == spirv.OpPtrAccessChain,
			source == spirv.OpUndef, source == spirv.OpConstantNull, source == spirv.OpCompositeExtract, source == spirv.OpCompositeConstruct,
			m.Kind(m.Type(v)) == ir.KindPointer && holdsReference(m, v):
			return false
		}
	}
	return true
}
