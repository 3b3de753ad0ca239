// Package is has the words in which the validator's rules ask for a type: is.Floats, is.Int|is.Bits32.
//
// It assumes nothing.
package is

import "strings"

// Want is a demand on a type: one of its classes, and all of its details and relations. The
// zero Want admits everything. The class and the details that a type has are a Want too.
type Want uint64

// The classes. Each type is in exactly one.
const (
	Bool Want = 1 << iota
	BoolVector
	Int
	IntVector
	Float
	FloatVector
	PointerVector
	Matrix
	IntCooperative // a cooperative matrix of integers
	FloatCooperative
	Array
	RuntimeArray
	Struct
	TypedPointer
	UntypedPointer
	Void
	Signature
	Image
	Sampler
	SampledImage
	AccelerationStructure
	Event
	Pipe
	PipeStorage
	ReserveID
	NamedBarrier
	Tensor
	TensorLayout
	TensorView
	Graph
	Other

	// The details are of the components.
	Unsigned
	Bits8
	Bits16
	Bits32
	Bits64
	Bits16Or32
	Bits32Or64
	Lanes2
	Lanes3
	Lanes4
	AtMost4Lanes

	// The relations are to the result's type, or with OfFirst to that of the first operand.
	Identical
	SameLanes
	SameWidth
	SameComponent
	OfFirst

	// Constant asks that the operand come from a constant instruction.
	Constant
)

// The parts of a Want.
const (
	Type      = Unsigned - 1 // any class
	details   = Identical - Unsigned
	Relations = Identical | SameLanes | SameWidth | SameComponent
)

// Common demands.
const (
	Any  Want = 0
	Same      = Type | Identical

	Bools       = Bool | BoolVector
	Ints        = Int | IntVector
	Floats      = Float | FloatVector
	Number      = Int | Float
	Numbers     = Ints | Floats
	Scalar      = Bool | Number
	Vector      = BoolVector | IntVector | FloatVector | PointerVector
	Plain       = Bools | Numbers
	Cooperative = IntCooperative | FloatCooperative
	Arrays      = Array | RuntimeArray
	Pointer     = TypedPointer | UntypedPointer
	Data        = Type &^ Void

	Int32   = Int | Bits32
	Uint32  = Int32 | Unsigned
	Float32 = Float | Bits32
	Vec2    = FloatVector | Bits32 | Lanes2
	Vec3    = FloatVector | Bits32 | Lanes3
	Vec4    = FloatVector | Bits32 | Lanes4
	IVec2   = IntVector | Bits32 | Lanes2
	IVec3   = IntVector | Bits32 | Lanes3
	IVec4   = IntVector | Bits32 | Lanes4
)

// Admits reports whether a type with the given class and details meets w, leaving relations aside.
func (w Want) Admits(has Want) bool { return (w&Type == 0 || w&has&Type != 0) && w&details&^has == 0 }

type phrase struct {
	want Want
	text string
}

var classPhrases = [...]phrase{
	{Type, "a type"}, {Data, "a type other than void"}, {Plain, "a scalar or vector"},
	{Numbers, "a scalar or vector of numbers"}, {Bools, "a scalar or vector of booleans"},
	{Ints, "a scalar or vector of integers"}, {Floats, "a scalar or vector of floats"},
	{Scalar, "a scalar"}, {Number, "a number"}, {Vector, "a vector"}, {Cooperative, "a cooperative matrix"}, {Pointer, "a pointer"},
	{Bool, "a boolean"}, {BoolVector, "a vector of booleans"}, {Int, "an integer"}, {IntVector, "a vector of integers"},
	{Float, "a float"}, {FloatVector, "a vector of floats"}, {PointerVector, "a vector of pointers"}, {Matrix, "a matrix"},
	{IntCooperative, "a cooperative matrix of integers"}, {FloatCooperative, "a cooperative matrix of floats"},
	{Array, "an array"}, {RuntimeArray, "a runtime array"}, {Struct, "a struct"},
	{TypedPointer, "a typed pointer"}, {UntypedPointer, "an untyped pointer"}, {Void, "void"}, {Signature, "a function type"},
	{Image, "an image"}, {Sampler, "a sampler"}, {SampledImage, "a sampled image"}, {AccelerationStructure, "an acceleration structure"},
	{Event, "an event"}, {Pipe, "a pipe"}, {PipeStorage, "a pipe storage"}, {ReserveID, "a reservation id"}, {NamedBarrier, "a named barrier"},
	{Tensor, "a tensor"}, {TensorLayout, "a tensor layout"}, {TensorView, "a tensor view"}, {Graph, "a graph type"},
}

var detailPhrases = [...]phrase{
	{Unsigned, "no signedness"}, {Bits8, "8 bits"}, {Bits16, "16 bits"}, {Bits32, "32 bits"}, {Bits64, "64 bits"},
	{Bits16Or32, "16 or 32 bits"}, {Bits32Or64, "32 or 64 bits"},
	{Lanes2, "2 components"}, {Lanes3, "3 components"}, {Lanes4, "4 components"}, {AtMost4Lanes, "at most 4 components"},
}

func (w Want) phrases(table []phrase) (texts []string) {
	for _, p := range table {
		if w&p.want == p.want {
			texts, w = append(texts, p.text), w&^p.want
		}
	}
	return texts
}

// Describe puts w in words, with further details: "a vector of floats with 32 bits and 3 components".
func (w Want) Describe(more ...string) string {
	text := strings.Join(w.phrases(classPhrases[:]), " or ")
	if with := append(w.phrases(detailPhrases[:]), more...); len(with) > 0 {
		text += " with " + strings.Join(with, " and ")
	}
	return text
}

func (w Want) String() string { return w.Describe() }
