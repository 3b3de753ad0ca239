package ir

import "github.com/spvkit/spvkit/internal/spirv"

// Scalar returns the scalar that a vector or a matrix is made of, and any other type itself.
func (m *Module) Scalar(t Type) Type {
	for m.types[t].Kind == KindVector || m.types[t].Kind == KindMatrix {
		t = m.types[t].Elem
	}
	return t
}

// Lanes returns the length of a vector type, and 1 for any other.
func (m *Module) Lanes(t Type) int {
	if info := &m.types[t]; info.Kind == KindVector {
		return int(info.Len)
	}
	return 1
}

// WithScalar returns the scalar or vector that has as many lanes as t.
func (m *Module) WithScalar(t, scalar Type) Type { return m.Vector(scalar, m.Lanes(t)) }

// Pointee returns the type that a pointer value points to.
func (m *Module) Pointee(pointer Value) Type { return m.Elem(m.Type(pointer)) }

// Storage returns the storage class that a pointer value points into.
func (m *Module) Storage(pointer Value) spirv.StorageClass { return m.types[m.Type(pointer)].Storage }

// Part returns the type of the part of a composite at index i, or zero if t is
// no composite or a struct without such a member. It checks no other bound.
func (m *Module) Part(t Type, i uint32) Type {
	switch info := &m.types[t]; info.Kind {
	case KindVector, KindMatrix, KindArray, KindRuntimeArray, KindOther:
		return info.Elem
	case KindStruct:
		if members := m.Members(t); uint64(i) < uint64(len(members)) {
			return members[i].Type
		}
	}
	return 0
}

// NumParts returns how many parts a composite has, or 0 if that is not fixed.
func (m *Module) NumParts(t Type) int {
	switch info := &m.types[t]; info.Kind {
	case KindVector, KindMatrix, KindArray:
		return int(info.Len)
	case KindStruct:
		return len(m.Members(t))
	}
	return 0
}

// Innermost returns t without the arrays around it.
func (m *Module) Innermost(t Type) Type {
	for m.types[t].Kind == KindArray || m.types[t].Kind == KindRuntimeArray {
		t = m.types[t].Elem
	}
	return t
}

// IsHandle reports whether t is an image, a sampler or a sampled image.
func (m *Module) IsHandle(t Type) bool {
	kind := m.types[t].Kind
	return kind == KindImage || kind == KindSampler || kind == KindSampledImage
}
