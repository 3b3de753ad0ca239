package ir

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Type is an interned type: equal shapes have equal handles. Structs may also
// have an identity; see NewStruct.
type Type uint32

// TypeKind says which fields of a TypeInfo count.
type TypeKind uint32

// The kinds of type.
const (
	KindNone         TypeKind = iota
	KindVoid                  //
	KindBool                  //
	KindInt                   // Width, Sign
	KindFloat                 // Width, Encoding
	KindVector                // Elem, Len
	KindMatrix                // Elem (a column), Len
	KindArray                 // Elem, Len or LenValue, Stride, StrideID
	KindRuntimeArray          // Elem, Stride, StrideID
	KindStruct                // see Module.Struct
	KindPointer               // Elem (zero if untyped), Storage, Stride
	KindImage                 // Elem (the sampled type), Image
	KindSampler               //
	KindSampledImage          // Elem (the image)
	KindFunction              // see Module.Signature
	// KindOther is any other type of the grammar. Op is its instruction, and
	// Params an AttrArray of its operands: AttrType for a type, AttrString, and
	// AttrInt, with a Type for the id of a constant and without for a literal
	// word. Any other id is an AttrValue. Elem is its first operand that is a type.
	// Len tells apart node payload arrays that have the same operands.
	KindOther
	// KindTensor is MLIR's tensor: Elem, and Params an AttrArray of its sizes.
	KindTensor
	// KindForeign is any other type of MLIR, such as index: Params is its text.
	KindForeign
	// KindAtomic is WGSL's atomic<Elem>. Only the lowering to WGSL makes it.
	KindAtomic
)

// Sign is the signedness of an integer type. A binary's unsigned is Signless, as in MLIR.
type Sign uint8

// The signednesses.
const (
	Signless Sign = iota
	Signed
	Unsigned
)

// Encoding tells floats of one width apart.
type Encoding uint8

// The encodings.
const (
	IEEE Encoding = iota
	BFloat
	Float8E4M3
	Float8E5M2
)

// TypeInfo is the shape of a type.
type TypeInfo struct {
	Kind     TypeKind
	Sign     Sign
	Encoding Encoding
	Op       spirv.Op
	Width    uint32
	Elem     Type
	Len      uint32
	LenValue Value // the specialization constant that is an array's length
	Stride   uint32
	Storage  spirv.StorageClass
	Image    ImageInfo
	Params   Attr
	list     span // of a function, in typeLists, with Len inputs; of a struct, start is its index
}

// StrideID returns the operand of an array's ArrayStrideIdEXT, or zero. It is the array's Params: an AttrValue, or in the
// text form also a constant.
func (info *TypeInfo) StrideID() Attr {
	if info.Kind == KindArray || info.Kind == KindRuntimeArray {
		return info.Params
	}
	return 0
}

// ImageInfo is the shape of an image type.
type ImageInfo struct {
	Dim          spirv.Dim
	Format       spirv.ImageFormat
	Access       uint32 // the access qualifier plus one, or zero
	Depth        ImageDepth
	Usage        ImageUsage
	Arrayed      bool
	Multisampled bool
}

// ImageDepth is the Depth operand of OpTypeImage.
type ImageDepth uint8

// The values of the Depth operand.
const (
	NoDepth ImageDepth = iota
	IsDepth
	DepthUnknown
)

// ImageUsage is the Sampled operand of OpTypeImage.
type ImageUsage uint8

// The values of the Sampled operand.
const (
	SamplerUnknown ImageUsage = iota
	NeedSampler
	NoSampler
)

// The types that every module has. Each scalar is followed by its vectors of 2, 3 and 4.
const (
	Void    Type = 1
	Sampler Type = 2
	Bool    Type = 4
	U32     Type = 8 // signless
	S32     Type = 12
	F32     Type = 16
	F16     Type = 20

	// FirstDeclared is the first type that is none of these.
	FirstDeclared = F16 + 4
)

var predeclared = func() (types [FirstDeclared]TypeInfo) {
	types[Void].Kind, types[Sampler].Kind, types[Bool].Kind = KindVoid, KindSampler, KindBool
	types[U32] = TypeInfo{Kind: KindInt, Width: 32}
	types[S32] = TypeInfo{Kind: KindInt, Width: 32, Sign: Signed}
	types[F32] = TypeInfo{Kind: KindFloat, Width: 32}
	types[F16] = TypeInfo{Kind: KindFloat, Width: 16}
	for scalar := Bool; scalar <= F16; scalar += 4 {
		for n := range Type(3) {
			types[scalar+1+n] = TypeInfo{Kind: KindVector, Elem: scalar, Len: uint32(n + 2)}
		}
	}
	return types
}()

// NumTypes is the size of a table that is indexed by Type.
func (m *Module) NumTypes() int { return len(m.types) }

// DeclaredTypes yields the types that there are now, but for those that every module has.
func (m *Module) DeclaredTypes() iter.Seq[Type] {
	return func(yield func(Type) bool) {
		for t, end := FirstDeclared, Type(len(m.types)); t < end && yield(t); t++ {
		}
	}
}

// Info returns the shape of t. That of the zero Type has KindNone.
func (m *Module) Info(t Type) *TypeInfo { return &m.types[t] }

// Kind returns the kind of t.
func (m *Module) Kind(t Type) TypeKind { return m.types[t].Kind }

// Elem returns what t holds or points to, or zero.
func (m *Module) Elem(t Type) Type { return m.types[t].Elem }

// Intern returns the type of a shape other than a struct or a function.
func (m *Module) Intern(info TypeInfo) Type {
	switch info.Kind {
	case KindVoid, KindSampler, KindBool, KindInt, KindFloat:
		for _, t := range [...]Type{F32, S32, U32, Void, Bool, Sampler, F16} {
			if predeclared[t].Kind == info.Kind && predeclared[t] == info {
				return t
			}
		}
	case KindVector:
		if hasPredeclaredVector(info.Elem, info.Len) && info.Params == 0 {
			return info.Elem + Type(info.Len-1)
		}
	case KindPointer:
		if info == (TypeInfo{Kind: KindPointer, Elem: info.Elem, Storage: info.Storage}) {
			return m.Pointer(info.Elem, info.Storage)
		}
	}
	small := uint64(info.Storage) + uint64(info.Stride)<<4 + uint64(info.Width)<<8 + uint64(info.Image.Format)<<12 + uint64(info.Image.Dim)<<20
	hash := Hash(uint64(info.Elem)<<32|uint64(info.Len), uint64(uint32(info.LenValue)+uint32(info.Params))<<36^small<<4^uint64(info.Kind))
	t := m.typeIndex.Find(hash, func(t Type) bool { return m.types[t] == info })
	if t == 0 {
		t = m.addType(info)
		m.typeIndex.Add(hash, t)
	}
	return t
}

func hasPredeclaredVector(scalar Type, lanes uint32) bool {
	return scalar >= Bool && scalar <= F16 && scalar%4 == 0 && lanes-2 < 3
}

func (m *Module) addType(info TypeInfo) Type {
	m.types, m.pointers = append(m.types, info), append(m.pointers, pointerLinks{})
	return Type(len(m.types) - 1)
}

// Int returns an integer type.
func (m *Module) Int(width uint32, sign Sign) Type {
	switch {
	case width == 32 && sign == Signless:
		return U32
	case width == 32 && sign == Signed:
		return S32
	}
	return m.Intern(TypeInfo{Kind: KindInt, Width: width, Sign: sign})
}

// Float returns an IEEE floating-point type.
func (m *Module) Float(width uint32) Type { return m.Intern(TypeInfo{Kind: KindFloat, Width: width}) }

// Vector returns the vector of n scalars, or the scalar itself if n is 1.
func (m *Module) Vector(scalar Type, n int) Type {
	if n == 1 {
		return scalar
	}
	if hasPredeclaredVector(scalar, uint32(n)) {
		return scalar + Type(n-1)
	}
	return m.Intern(TypeInfo{Kind: KindVector, Elem: scalar, Len: uint32(n)})
}

// Matrix returns the matrix of n columns.
func (m *Module) Matrix(column Type, n int) Type {
	return m.Intern(TypeInfo{Kind: KindMatrix, Elem: column, Len: uint32(n)})
}

// Array returns an array type. A stride of zero is none.
func (m *Module) Array(elem Type, n, stride uint32) Type {
	return m.Intern(TypeInfo{Kind: KindArray, Elem: elem, Len: n, Stride: stride})
}

// RuntimeArray returns an array type without a length.
func (m *Module) RuntimeArray(elem Type, stride uint32) Type {
	return m.Intern(TypeInfo{Kind: KindRuntimeArray, Elem: elem, Stride: stride})
}

// Atomic returns the type atomic<scalar> of WGSL.
func (m *Module) Atomic(scalar Type) Type { return m.Intern(TypeInfo{Kind: KindAtomic, Elem: scalar}) }

// pointerLinks lists the pointers without a stride that lead to one type. There is one for each storage class at most.
type pointerLinks struct{ first, next Type }

// Pointer returns a pointer type.
func (m *Module) Pointer(pointee Type, storage spirv.StorageClass) Type {
	for t := m.pointers[pointee].first; t != 0; t = m.pointers[t].next {
		if m.types[t].Storage == storage {
			return t
		}
	}
	t := m.addType(TypeInfo{Kind: KindPointer, Elem: pointee, Storage: storage})
	m.pointers[t].next, m.pointers[pointee].first = m.pointers[pointee].first, t
	return t
}

// FunctionType returns a function type. One that returns nothing has no results.
func (m *Module) FunctionType(inputs, results []Type) Type {
	hash := uint32(len(inputs))
	for _, list := range [...][]Type{inputs, results} {
		for _, t := range list {
			hash = Hash(uint64(hash), uint64(t))
		}
	}
	t := m.typeIndex.Find(hash, func(t Type) bool {
		in, out := m.Signature(t)
		return m.Kind(t) == KindFunction && slices.Equal(in, inputs) && slices.Equal(out, results)
	})
	if t == 0 {
		list := store(&m.typeLists, inputs)
		list.size += store(&m.typeLists, results).size
		t = m.addType(TypeInfo{Kind: KindFunction, Len: uint32(len(inputs)), list: list})
		m.typeIndex.Add(hash, t)
	}
	return t
}

func (m *Module) addKey(words ...uint32) {
	for _, w := range words {
		m.key = binary.LittleEndian.AppendUint32(m.key, w)
	}
}

// Signature returns the inputs and results of a function type.
func (m *Module) Signature(t Type) (inputs, results []Type) {
	info := &m.types[t]
	if info.Kind != KindFunction {
		return nil, nil
	}
	list := view(m.typeLists, info.list)
	return list[:info.Len:info.Len], list[info.Len:]
}

// ReturnType returns what an OpFunction returns: Void if nothing.
func (m *Module) ReturnType(function Op) Type {
	if _, results := m.Signature(m.Type(function)); len(results) > 0 {
		return results[0]
	}
	return Void
}
