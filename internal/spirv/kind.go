package spirv

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the kind of an operand.
type Kind uint8

// Category says how an operand of some kind is encoded.
type Category uint8

// The categories.
const (
	CategoryId Category = iota + 1 //nolint:staticcheck // The grammar's spelling.
	CategoryLiteral
	CategoryValueEnum
	CategoryBitEnum
	CategoryComposite
)

// KindInfo is what the grammar says about an operand kind.
type KindInfo struct {
	Name       string
	Category   Category
	Enumerants []Enumerant // sorted by value

	// These sets of values below 64 answer the usual questions without a search.
	alone, basic uint64
}

// Enumerant is one value of an enum, or one bit of a mask.
type Enumerant struct {
	Name       string
	Value      uint32
	Aliases    []string
	Parameters []Operand // the operands that it adds to the instruction
	Availability
}

// Info returns the grammar's row for k.
func (k Kind) Info() *KindInfo { return &kindInfos[k] }

func (k Kind) String() string { return kindInfos[k].Name }

// StandsAlone reports whether value is a common enumerant of k that has no parameters.
func (k Kind) StandsAlone(value uint32) bool { return kindInfos[k].alone>>value&1 != 0 }

// IsBasic reports whether value is a common enumerant of k that any module with the capability Shader may use.
func (k Kind) IsBasic(value uint32) bool { return kindInfos[k].basic>>value&1 != 0 }

// Enumerant returns the enumerant of k with the given value, or nil.
func (k Kind) Enumerant(value uint32) *Enumerant {
	all := kindInfos[k].Enumerants
	// Values mostly count up from zero with few gaps, so the place is at the value or just before it.
	high := int(min(uint64(value)+1, uint64(len(all))))
	for nearby := max(high-4, 0); high > nearby; high-- {
		if all[high-1].Value == value {
			return &all[high-1]
		}
	}
	low := 0
	for low < high {
		if middle := (low + high) / 2; all[middle].Value < value {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low < len(all) && all[low].Value == value {
		return &all[low]
	}
	return nil
}

// EnumerantNamed returns the enumerant of k with the given name or alias, or nil.
func (k Kind) EnumerantNamed(name string) *Enumerant {
	all := kindInfos[k].Enumerants
	for i := range all {
		if all[i].Name == name || slices.Contains(all[i].Aliases, name) {
			return &all[i]
		}
	}
	return nil
}

// Format spells a value of k: "Uniform", "Lod|ConstOffset", or a number if it has no name.
func (k Kind) Format(value uint32) string {
	if e := k.Enumerant(value); e != nil {
		return e.Name
	}
	if kindInfos[k].Category != CategoryBitEnum || value&(value-1) == 0 {
		return strconv.FormatUint(uint64(value), 10)
	}
	var names []string
	for rest := value; rest != 0; rest &= rest - 1 {
		names = append(names, k.Format(rest&-rest))
	}
	return strings.Join(names, "|")
}

// Axes returns how many components give a place in one layer of an image: for a cube, the three of a direction.
func (d Dim) Axes() int {
	switch d {
	case Dim1D, DimBuffer:
		return 1
	case Dim3D, DimCube:
		return 3
	}
	return 2
}

// IsPhysical reports whether pointers into a storage class are addresses under this model.
func (a AddressingModel) IsPhysical(storage StorageClass) bool {
	return storage == StorageClassPhysicalStorageBuffer || a == AddressingModelPhysical32 || a == AddressingModelPhysical64
}
