package listing

import (
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
)

// Shape is what a type is made of.
type Shape struct {
	has   is.Want
	parts Parts
	// Width is the bits of a component.
	Width uint32
	// Lanes is 1 for a scalar, and counts a vector's components and a matrix's columns. It is 0 if it is not known.
	Lanes uint32
	// Class is the storage class of a pointer.
	Class spirv.StorageClass
	// Depth is how many structs deep a struct is.
	Depth uint32
	// nesting is how many types deep it is, through all that is declared before it.
	nesting uint32
	// Elem is the component, column, element, pointee, sampled type, image or return type.
	Elem *Inst
	// Scalar is the component of a vector or of any matrix. A scalar is its own.
	Scalar *Inst
	// Members are those of a struct, or the parameters of a function type.
	Members []*Inst
	// Innermost is what an array of any number of dimensions holds. Any other type is its own.
	Innermost *Inst
}

// Parts is a set of things that a type may be, or hold at any depth. A pointer does not hold what it points to.
type Parts uint32

// The parts.
const (
	Int8 Parts = 1 << iota
	Int16
	Float16
	BFloat16
	Float8
	Boolean
	Matrix
	RuntimeArray
	Descriptor  // an image, sampler, buffer or the like, which a heap can hold
	OtherOpaque // any other opaque type
	PhysicalPointer
	LogicalPointer
	WorkgroupPointer
	FixedPointer // a logical pointer that no capability lets vary
	CooperativeMatrix
	VectorByID // one whose number of components is an id
	LongVector // one of more than four components
	SpecVector // one whose number of components can be specialized
	Bits16
	Bits32
	Bits64
	Unnullable // a type that has no null value
)

// Is reports whether a type meets a demand, leaving relations aside.
func (s *Shape) Is(w is.Want) bool { return w.Admits(s.has) }

// Holds reports whether a type is or holds one of the parts.
func (s *Shape) Holds(parts Parts) bool { return s.parts&parts != 0 }

// IsType reports whether it declares a type.
func (in *Inst) IsType() bool { return in.has != 0 }

// PointsInto reports whether a type is a pointer with one of the storage classes.
func (s *Shape) PointsInto(classes ...spirv.StorageClass) bool {
	for _, class := range classes {
		if s.Class == class {
			return s.Is(is.Pointer)
		}
	}
	return false
}

// Member returns the type of the member at index i, or None.
func (s *Shape) Member(i int) *Inst {
	if uint(i) < uint(len(s.Members)) {
		return s.Members[i]
	}
	return None
}

// DeclaresType reports whether op is one of the OpType instructions.
func DeclaresType(op spirv.Op) bool {
	class := op.Info().Class
	return class == spirv.ClassTypeDeclaration || (class == spirv.ClassReserved || class == spirv.ClassExclude) && strings.HasPrefix(op.String(), "OpType")
}

// Length returns the number of elements of an array, if it cannot be specialized.
func (m *Module) Length(array *Inst) (uint64, bool) {
	if array.Op != spirv.OpTypeArray {
		return 0, false
	}
	return m.Ref(array, 1).Value()
}

// DataType returns the type of what a variable holds, or None if an untyped one does not say.
func (m *Module) DataType(variable *Inst) *Inst {
	if variable.Op == spirv.OpUntypedVariableKHR {
		return m.Ref(variable, 1)
	}
	return variable.Type.Elem
}

// leaves has the types that are made of no others, or whose parts do not count as held.
var leaves = map[spirv.Op]struct {
	class is.Want
	parts Parts
}{
	spirv.OpTypeVoid:                     {is.Void, Unnullable},
	spirv.OpTypeFunction:                 {is.Signature, Unnullable},
	spirv.OpTypeImage:                    {is.Image, Descriptor | Unnullable},
	spirv.OpTypeSampler:                  {is.Sampler, Descriptor | Unnullable},
	spirv.OpTypeSampledImage:             {is.SampledImage, OtherOpaque | Unnullable},
	spirv.OpTypeAccelerationStructureKHR: {is.AccelerationStructure, Descriptor | Unnullable},
	spirv.OpTypeBufferEXT:                {is.Other, Descriptor | Unnullable},
	spirv.OpTypeTensorARM:                {is.Tensor, Descriptor},
	spirv.OpTypeEvent:                    {is.Event, OtherOpaque},
	spirv.OpTypeDeviceEvent:              {is.Other, OtherOpaque},
	spirv.OpTypeQueue:                    {is.Other, OtherOpaque},
	spirv.OpTypeReserveId:                {is.ReserveID, OtherOpaque},
	spirv.OpTypeOpaque:                   {is.Other, OtherOpaque | Unnullable},
	spirv.OpTypePipe:                     {is.Pipe, OtherOpaque | Unnullable},
	spirv.OpTypePipeStorage:              {is.PipeStorage, OtherOpaque | Unnullable},
	spirv.OpTypeNamedBarrier:             {is.NamedBarrier, OtherOpaque | Unnullable},
	spirv.OpTypeTensorLayoutNV:           {is.TensorLayout, Unnullable},
	spirv.OpTypeTensorViewNV:             {is.TensorView, Unnullable},
	spirv.OpTypeGraphARM:                 {is.Graph, Unnullable},
}

// maxNesting bounds the recursion of the rules that walk types. It is far above the universal limit for structs.
const maxNesting = 4096

// shape works out the Shape of a type from those of the types before it.
func (p *parser) shape(in *Inst) {
	s := &p.shapes.take(1)[0]
	s.Elem, s.Scalar, s.Innermost = None, None, in
	if in.Op == spirv.OpTypePointer {
		s.Elem = p.earlier(in, 1)
	} else if kinds := p.Kinds(in); len(kinds) > 0 && kinds[0] == spirv.KindIdRef && in.Op != spirv.OpTypeStruct {
		s.Elem = p.earlier(in, 0)
	}
	switch in.Op {
	case spirv.OpTypeBool:
		s.has, s.parts, s.Lanes, s.Scalar = is.Bool|is.AtMost4Lanes, Boolean, 1, in
	case spirv.OpTypeInt, spirv.OpTypeFloat:
		s.number(in)
	case spirv.OpTypeVector, spirv.OpTypeVectorIdEXT:
		s.vector(in, p.Ref(in, 1))
	case spirv.OpTypeMatrix:
		s.has, s.parts, s.Lanes, s.Scalar, s.Width = is.Matrix, s.Elem.parts|Matrix, in.Arg(1), s.Elem.Scalar, s.Elem.Width
	case spirv.OpTypeCooperativeMatrixKHR, spirv.OpTypeCooperativeMatrixNV:
		s.made(is.IntCooperative, is.FloatCooperative, is.Other, is.Other)
		s.parts |= CooperativeMatrix
	case spirv.OpTypeArray:
		s.has, s.parts, s.Innermost = is.Array, s.Elem.parts, s.Elem.Innermost
	case spirv.OpTypeRuntimeArray, spirv.OpTypeNodePayloadArrayAMDX:
		s.has, s.parts, s.Innermost = is.RuntimeArray, s.Elem.parts|RuntimeArray|Unnullable, s.Elem.Innermost
	case spirv.OpTypeStruct:
		s.has, s.Members, s.Depth = is.Struct, p.earlierAll(in, 0), 1
		for _, member := range s.Members {
			s.parts, s.Depth = s.parts|member.parts, max(s.Depth, member.Depth+1)
		}
	case spirv.OpTypePointer, spirv.OpTypeUntypedPointerKHR:
		s.has, s.parts, s.Class = is.TypedPointer, LogicalPointer, spirv.StorageClass(in.Arg(0))
		if in.Op != spirv.OpTypePointer {
			s.has = is.UntypedPointer
		}
		switch s.Class {
		case spirv.StorageClassPhysicalStorageBuffer:
			s.parts = PhysicalPointer | Bits64 | Unnullable
		case spirv.StorageClassWorkgroup:
			s.parts |= WorkgroupPointer
		case spirv.StorageClassStorageBuffer:
		default:
			s.parts |= FixedPointer
		}
	default:
		leaf, known := leaves[in.Op]
		if s.has, s.parts = leaf.class, leaf.parts; !known {
			s.has, s.parts = is.Other, Unnullable
		} else if in.Op == spirv.OpTypeFunction {
			s.Members = p.earlierAll(in, 1)
		}
	}
	s.nesting = s.Elem.nesting + 1
	for _, part := range s.Members {
		s.nesting = max(s.nesting, part.nesting+1)
	}
	if in.Shape = s; s.nesting == maxNesting+1 {
		p.faults = append(p.faults, diag.Errorf(diag.Limit, in.Pos(), "types are nested more than %d deep, which is the limit", maxNesting)...)
	}
}

func (p *parser) earlierAll(in *Inst, from int) []*Inst {
	all := p.lists.take(len(in.Args) - from)
	for i := range all {
		all[i] = p.earlier(in, from+i)
	}
	return all
}

func (s *Shape) number(in *Inst) {
	s.has, s.Width, s.Lanes, s.Scalar = is.Float|is.AtMost4Lanes, in.Arg(0), 1, in
	narrow := [...]Parts{Float8, Float16}
	switch {
	case in.Op == spirv.OpTypeInt:
		s.has, narrow = is.Int|is.AtMost4Lanes, [...]Parts{Int8, Int16}
		if in.Arg(1) == 0 {
			s.has |= is.Unsigned
		}
	case len(in.Args) > 1:
		narrow[1] = BFloat16
	}
	switch s.Width {
	case 8:
		s.has, s.parts = s.has|is.Bits8, narrow[0]
	case 16:
		s.has, s.parts = s.has|is.Bits16|is.Bits16Or32, narrow[1]|Bits16
	case 32:
		s.has, s.parts = s.has|is.Bits32|is.Bits16Or32|is.Bits32Or64, Bits32
	case 64:
		s.has, s.parts = s.has|is.Bits64|is.Bits32Or64, Bits64
	}
}

// made gives a type the details of its component, and the class that goes with that.
func (s *Shape) made(ofInts, ofFloats, ofBools, ofOthers is.Want) {
	s.has, s.parts, s.Width, s.Scalar = s.Elem.has&^(is.Type|is.AtMost4Lanes), s.Elem.parts, s.Elem.Width, s.Elem
	switch s.Elem.Op {
	case spirv.OpTypeInt:
		s.has |= ofInts
	case spirv.OpTypeFloat:
		s.has |= ofFloats
	case spirv.OpTypeBool:
		s.has |= ofBools
	default:
		s.has |= ofOthers
	}
}

func (s *Shape) vector(in, count *Inst) {
	s.made(is.IntVector, is.FloatVector, is.BoolVector, is.PointerVector)
	if s.Lanes = in.Arg(1); in.Op == spirv.OpTypeVectorIdEXT {
		lanes, known := count.Value()
		if s.Lanes, s.parts = uint32(lanes), s.parts|VectorByID; !known {
			s.parts |= SpecVector
		}
	}
	if s.Lanes > 4 {
		s.parts |= LongVector
	} else {
		s.has |= is.AtMost4Lanes | [...]is.Want{2: is.Lanes2, 3: is.Lanes3, 4: is.Lanes4}[s.Lanes]
	}
}

// linkForward gives types the pointers that they name ahead of their declaration.
func (p *parser) linkForward(in *Inst) {
	link := func(part **Inst, i int) {
		if def := p.Ref(in, i); *part == None && def.Is(is.Pointer) {
			*part = def
		}
	}
	switch in.Op {
	case spirv.OpTypeStruct:
		for i := range in.Members {
			link(&in.Members[i], i)
			in.parts |= in.Members[i].parts
		}
	case spirv.OpTypeArray, spirv.OpTypeRuntimeArray:
		link(&in.Elem, 0)
		in.parts, in.Innermost = in.parts|in.Elem.parts, in.Elem.Innermost
	case spirv.OpTypeFunction:
		link(&in.Elem, 0)
		for i := range in.Members {
			link(&in.Members[i], i+1)
		}
	case spirv.OpTypePointer:
		link(&in.Elem, 1)
	}
}
