package normalize

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// ArraySplitter is the pass split-resource-arrays. It gives each used element of an array of textures, samplers
// or buffers a global of its own, since WGSL has no arrays of bindings. An
// operation on an element that is chosen at run time is copied for each choice:
//
//	x = sample(tex[i], p)    switch i {
//	                           case 0:  x = sample(tex_0, p)
//	                           default: x = sample(tex_1, p)
//	                         }
//
// An index out of range, which Vulkan leaves undefined, gives the last element.
type ArraySplitter struct {
	u *unit.Unit
	m *ir.Module
	// derived marks the arrays, and the pointers and handles that come from them.
	// Each such pointer is the array itself, one access chain into it, or to a texel.
	derived  ir.Table[ir.Value, bool]
	steps    []ir.Op  // the derived values in functions
	chosen   []choice // the cases around the op that is being copied
	elements map[element]ir.Value
}

// Run runs the pass.
func (s *ArraySplitter) Run(u *unit.Unit) unit.Preserved {
	m := u.M
	if !slices.ContainsFunc(u.Globals, func(v ir.Value) bool { return needsSplitting(m, v) }) {
		return unit.PreservedReachability
	}
	s.u, s.m, s.steps, s.chosen, s.elements = u, m, s.steps[:0], s.chosen[:0], ir.EmptyMap(s.elements)
	s.derived.Reset(m.NumOps())
	for _, v := range u.Globals {
		s.derived.Set(v, needsSplitting(m, v))
	}
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			if s.visit(op); s.u.Refused {
				return unit.PreservedReachability
			}
		}
	}
	for _, op := range s.steps {
		m.Erase(op)
	}
	return unit.PreservedNone
}

func needsSplitting(m *ir.Module, global ir.Value) bool {
	return unit.IsResource(m, global) && m.Innermost(m.Pointee(global)) != m.Pointee(global)
}

// choice says which value an index has inside one case of a switch.
type choice struct {
	index ir.Value
	value uint32
}

// element is one element of an array, with nested arrays counted row by row.
type element struct {
	array ir.Value
	index uint32
}

func (s *ArraySplitter) visit(op ir.Op) {
	m := s.m
	uses := false
	for _, v := range m.Operands(op) {
		uses = uses || s.derived.Get(v)
	}
	if !uses {
		return
	}
	switch code, from := m.Code(op), m.Arg(op, 0); {
	case ir.IsAccessChain(code):
		array, indexes := s.path(from)
		m.SetArgs(op, slices.Concat([]ir.Value{array}, indexes, m.Args(op)[1:])...)
		s.keep(op)
	case code == spirv.OpImage && m.Code(from) == spirv.OpSampledImage:
		m.Replace(op, m.Arg(from, 0))
	case code == spirv.OpImage || code == spirv.OpSampledImage || code == spirv.OpImageTexelPointer || code == spirv.OpLoad && m.IsHandle(m.Innermost(m.Type(op))):
		s.keep(op)
	case code == spirv.OpLoad && s.isWholeArray(from):
		s.loadElements(op)
	case m.Traits(op).Has(ir.Terminator) || m.Kind(m.Type(op)) == ir.KindPointer || m.IsHandle(m.Type(op)) || slices.ContainsFunc(m.Args(op), s.isWholeArray):
		s.u.Refuse(op, "WGSL has no arrays of resources, so an element must be picked by an index where it is used; index the array there")
	default:
		s.hoistGradients(op)
		if result := s.expand(m.Before(op), op); m.Type(op) != 0 && result != 0 {
			m.ReplaceUses(op, result)
		}
		m.Erase(op)
	}
}

func (s *ArraySplitter) keep(op ir.Op) {
	s.derived.Set(op, true)
	s.steps = append(s.steps, op)
}

// isPath reports whether a derived value is the array or an access chain into it.
func (s *ArraySplitter) isPath(v ir.Value) bool {
	return s.m.Code(v) == spirv.OpGlobalVariable || ir.IsAccessChain(s.m.Code(v))
}

// path returns the array that a derived pointer points into, and all its indexes.
func (s *ArraySplitter) path(pointer ir.Value) (array ir.Value, indexes []ir.Value) {
	if s.m.Code(pointer) == spirv.OpGlobalVariable {
		return pointer, nil
	}
	return s.m.Arg(pointer, 0), s.m.Args(pointer)[1:]
}

// isWholeArray reports whether v is derived, and stands for more than one resource.
func (s *ArraySplitter) isWholeArray(v ir.Value) bool {
	m := s.m
	switch {
	case !s.derived.Get(v):
		return false
	case !s.isPath(v):
		return m.Kind(m.Type(v)) != ir.KindPointer && !m.IsHandle(m.Type(v))
	}
	array, indexes := s.path(v)
	return len(indexes) < arrayDepth(m, m.Pointee(array))
}

func arrayDepth(m *ir.Module, t ir.Type) (depth int) {
	for innermost := m.Innermost(t); t != innermost; t = m.Elem(t) {
		depth++
	}
	return depth
}

// loadElements turns the load of several buffers at once into a load of each.
func (s *ArraySplitter) loadElements(op ir.Op) {
	m, b := s.m, s.m.Before(op)
	count := m.NumParts(m.Type(op))
	if !s.u.WithinLimit(op, 4*uint64(count)) {
		return
	}
	parts := make([]ir.Value, count)
	for i := range parts {
		pointer := b.Access(m.Arg(op, 0), m.ConstU32(uint32(i)))
		s.visit(pointer)
		parts[i] = b.Load(pointer)
	}
	m.Rewrite(op, spirv.OpCompositeConstruct, m.Type(op), parts, nil)
	for _, part := range parts {
		if !s.u.Refused {
			s.visit(part)
		}
	}
}

// length returns how many elements the array at some depth of a global has, or 0 if nothing says.
func (s *ArraySplitter) length(array ir.Value, t ir.Type) uint32 {
	length := s.m.Info(t).Len
	if t == s.m.Pointee(array) {
		slot, _ := unit.SlotOf(s.m, array)
		if given := s.u.Options.ArraySizes[slot]; given > 0 && (length == 0 || given < length) {
			return given
		}
	}
	return length
}

// known returns the value of an index that is constant, or chosen by an enclosing case.
func (s *ArraySplitter) known(index ir.Value) (uint32, bool) {
	for _, c := range s.chosen {
		if c.index == index {
			return c.value, true
		}
	}
	bits, ok := s.m.ScalarBits(index)
	return uint32(bits), ok
}

// openIndex finds an index that op depends on and whose value is not known, with its array and length.
func (s *ArraySplitter) openIndex(op ir.Op) (index, array ir.Value, length uint32) {
	m := s.m
	for _, v := range m.Args(op) {
		if !s.derived.Get(v) {
			continue
		}
		if !s.isPath(v) {
			if index, array, length = s.openIndex(v); index != 0 {
				return index, array, length
			}
			continue
		}
		array, indexes := s.path(v)
		t := m.Pointee(array)
		for _, index := range indexes[:arrayDepth(m, t)] {
			if _, ok := s.known(index); !ok {
				return index, array, s.length(array, t)
			}
			t = m.Elem(t)
		}
	}
	return 0, 0, 0
}

// expand inserts what op does for each value of its open indexes, and returns the result.
func (s *ArraySplitter) expand(b ir.Builder, op ir.Op) ir.Value {
	index, array, length := s.openIndex(op)
	const opsPerCase = 10
	if index == 0 {
		return s.copy(b, op)
	}
	switch length = s.usableLength(array, length); {
	case !s.u.WithinLimit(op, opsPerCase*uint64(length)):
	case length == 1:
		return s.expandCase(b, op, choice{index, 0})
	default:
		return s.expandSwitch(b, op, index, length)
	}
	return 0
}

// usableLength returns the length with which an array is split. If it refuses the one that is given, that is 1, with which the pass can go on.
func (s *ArraySplitter) usableLength(array ir.Value, length uint32) uint32 {
	u, m := s.u, s.m
	switch slot, _ := unit.SlotOf(m, array); {
	case length == 0:
		u.Refuse(array, "WGSL needs a binding for each element, and this array has no length; give it one with --array-size %s=N", slot)
	case length > webgpu.MaxBindingsPerBindGroup:
		u.Refuse(array, "WGSL needs a binding for each of these %d elements, and a bind group has %d; shorten the array, or give --array-size %s=N and --lossy", length, webgpu.MaxBindingsPerBindGroup, slot)
	case length >= m.Info(m.Pointee(array)).Len || length != s.length(array, m.Pointee(array)):
		return length
	case u.Approximate(array, fmt.Sprintf("it has %d elements, and --array-size gives it %d", m.NumParts(m.Pointee(array)), length), "takes the last of those for any higher index"):
		return length
	}
	u.Refused = false
	return 1
}

func (s *ArraySplitter) expandCase(b ir.Builder, op ir.Op, c choice) ir.Value {
	s.chosen = append(s.chosen, c)
	result := s.expand(b, op)
	s.chosen = s.chosen[:len(s.chosen)-1]
	return result
}

func (s *ArraySplitter) expandSwitch(b ir.Builder, op ir.Op, index ir.Value, length uint32) ir.Value {
	m := s.m
	var results []ir.Type
	if t := m.Type(op); t != 0 && t != ir.Void {
		results = []ir.Type{t}
	}
	selection := b.Selection(results...)
	values, cases := make([]uint32, length), make([]ir.Block, length)
	for i := range length {
		values[i], cases[i] = i, selection.AddBlock(m)
		arm := m.AtEnd(cases[i], op)
		result := s.expandCase(arm, op, choice{index, i})
		if s.u.Refused {
			return 0
		}
		arm.Branch(selection.Merge, []ir.Value{result}[:len(results)]...)
	}
	last := length - 1
	branch := m.AtEnd(selection.Header, op).OpLits(spirv.OpSwitch, 0, []ir.Value{index}, values[:last]...)
	m.AddSuccessor(branch, cases[last])
	for _, block := range cases[:last] {
		m.AddSuccessor(branch, block)
	}
	if len(results) == 0 {
		return 0
	}
	result := m.Results(selection.Op)[0]
	m.SetName(result, m.Name(op))
	return result
}

// copy inserts a copy of op, and of the derived values under it, in which every index is known.
func (s *ArraySplitter) copy(b ir.Builder, op ir.Op) ir.Value {
	m := s.m
	args := append(make([]ir.Value, 0, 8), m.Args(op)...)
	for i, v := range args {
		switch {
		case !s.derived.Get(v):
		case s.isPath(v):
			array, indexes := s.path(v)
			depth := arrayDepth(m, m.Pointee(array))
			args[i] = b.Access(s.element(array, indexes[:depth]), indexes[depth:]...)
		default:
			args[i] = s.copy(b, v)
		}
	}
	copied := b.OpLits(m.Code(op), m.Type(op), args, m.Lits(op)...)
	m.CopyNotes(copied, op)
	return copied
}

// element returns the global that stands for the element at known indexes.
func (s *ArraySplitter) element(array ir.Value, indexes []ir.Value) ir.Value {
	m, key := s.m, element{array: array}
	t := m.Pointee(array)
	for _, index := range indexes {
		value, _ := s.known(index)
		length := m.Info(t).Len
		if _, constant := m.ScalarBits(index); !constant {
			length = s.length(array, t) // --array-size does not move what the shader names outright
		}
		if length > 0 {
			value = min(value, length-1)
		}
		key.index, t = key.index*length+value, m.Elem(t)
	}
	global, ok := s.elements[key]
	if !ok {
		global = m.Before(array).Variable("", t, m.Storage(array))
		m.CopyNotes(global, array)
		if name := m.Name(array); name != "" {
			m.SetName(global, name+"_"+strconv.FormatUint(uint64(key.index), 10))
		}
		unit.SetElement(m, global, key.index)
		s.elements[key] = global
	}
	return global
}

// hoistGradients keeps a sample's derivatives out of a switch on which
// neighbouring invocations may part ways, by giving it explicit gradients.
func (s *ArraySplitter) hoistGradients(op ir.Op) {
	m := s.m
	if m.Code(op) != spirv.OpImageSampleImplicitLod || !s.isNonUniform(m.Arg(op, 0)) || s.u.Stages(m.Function(op))&webgpu.Vertex != 0 {
		return
	}
	if index, _, _ := s.openIndex(op); index == 0 {
		return
	}
	b, v := lanes.Builder{Builder: m.Before(op)}, m.ImageOp(op)
	place := b.Float32(b.First(v.Coordinate, m.Info(m.ImageType(m.Type(v.Image))).Image.Axes()))
	dx, dy := b.Gradients(place, v.Bias)
	rest := m.Args(op)[2:]
	if v.Bias != 0 {
		rest = rest[1:]
	}
	mask := v.Mask&^spirv.ImageOperandsBias | spirv.ImageOperandsGrad
	m.Rewrite(op, spirv.OpImageSampleExplicitLod, m.Type(op), append([]ir.Value{v.Image, v.Coordinate, dx, dy}, rest...), []uint32{uint32(mask)})
}

// isNonUniform reports whether the shader says that a handle may differ between invocations.
func (s *ArraySplitter) isNonUniform(v ir.Value) bool {
	return s.m.Decorations(v).Has(spirv.DecorationNonUniform) || s.derived.Get(v) && slices.ContainsFunc(s.m.Args(v), s.isNonUniform)
}
