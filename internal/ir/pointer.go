package ir

import "github.com/spvkit/spvkit/internal/spirv"

// IsAccessChain reports whether an instruction gives a pointer to a part of what its first operand points to.
func IsAccessChain(code spirv.Op) bool {
	return code == spirv.OpAccessChain || code == spirv.OpInBoundsAccessChain
}

// RootOf returns what a pointer is once its access chains are taken off: as a rule a variable or a parameter.
func (m *Module) RootOf(pointer Value) Value {
	for IsAccessChain(m.Code(pointer)) {
		pointer = m.Arg(pointer, 0)
	}
	return pointer
}

// IsReference reports whether t is a pointer, a handle or an array of handles.
func (m *Module) IsReference(t Type) bool {
	return m.Kind(t) == KindPointer || m.IsHandle(m.Innermost(t))
}

// IsWholeLocal reports whether v is a Function variable, or a parameter that points to one.
func (m *Module) IsWholeLocal(v Value) bool {
	switch m.Code(v) {
	case spirv.OpVariable:
		return true
	case spirv.OpArgument:
		return m.IsParameter(v) && m.Kind(m.Type(v)) == KindPointer && m.Storage(v) == spirv.StorageClassFunction
	}
	return false
}

// IsParameter reports whether a block argument is a parameter of a function.
func (m *Module) IsParameter(argument Value) bool {
	return m.Code(m.Parent(argument)) == spirv.OpFunction && m.PrevBlock(m.BlockOf(argument)) == 0
}

// IsAtomic reports whether an instruction reads or writes memory atomically, through its first operand.
func IsAtomic(code spirv.Op) bool {
	return code >= spirv.OpAtomicLoad && code <= spirv.OpAtomicXor ||
		code == spirv.OpAtomicFAddEXT || code == spirv.OpAtomicFMinEXT || code == spirv.OpAtomicFMaxEXT
}

// WrittenOperand returns which of an instruction's Args is a pointer that it writes through, or -1.
func WrittenOperand(code spirv.Op) int {
	switch {
	case code == spirv.OpStore, code == spirv.OpCopyMemory, code == spirv.OpCopyMemorySized, IsAtomic(code) && code != spirv.OpAtomicLoad:
		return 0
	case code == spirv.OpGLModf, code == spirv.OpGLFrexp:
		return 1
	}
	return -1
}

// PointsToLane reports whether a pointer is to a component of a vector.
func (m *Module) PointsToLane(pointer Value) bool {
	if !IsAccessChain(m.Code(pointer)) || m.NumArgs(pointer) < 2 {
		return false
	}
	args := m.Args(pointer)
	t := m.Pointee(args[0])
	for _, index := range args[1 : len(args)-1] {
		member, _ := m.ScalarBits(index)
		t = m.Part(t, uint32(member))
	}
	return m.Kind(t) == KindVector
}
