package memory

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// An address is a number of bytes from the start of a variable: a constant, and multiples of values that are known only at run time.
// From it follows where in its word a number is, and which numbers are neighbours. All of it counts modulo 2^32.
//
//	halves[2*i + 1]     4*i + 2: the high half of a word
type address struct {
	constant uint32
	terms    [maxTerms]term
}

type term struct {
	value  ir.Value
	factor uint32
}

const (
	maxTerms = 8
	// maxSumDepth bounds how far an index is taken apart.
	maxSumDepth = 6
)

// add adds a multiple of an integer.
func (a *address) add(m *ir.Module, v ir.Value, factor uint32, depth int) {
	if n, known := m.ScalarBits(v); known {
		a.constant += uint32(n) * factor
		return
	}
	x, y := m.Arg(v, 0), m.Arg(v, 1)
	if _, known := m.ScalarBits(x); known && m.Code(v) == spirv.OpIMul {
		x, y = y, x
	}
	switch n, known := m.ScalarBits(y); {
	case depth == maxSumDepth:
		a.addTerm(v, factor)
	case m.Code(v) == spirv.OpIAdd:
		a.add(m, x, factor, depth+1)
		a.add(m, y, factor, depth+1)
	case m.Code(v) == spirv.OpIMul && known:
		a.add(m, x, factor*uint32(n), depth+1)
	case m.Code(v) == spirv.OpShiftLeftLogical && known && n < 32:
		a.add(m, x, factor<<n, depth+1)
	case m.Code(v) == spirv.OpBitcast && (m.Type(x) == ir.U32 || m.Type(x) == ir.S32):
		a.add(m, x, factor, depth+1)
	default:
		a.addTerm(v, factor)
	}
}

// addTerm keeps the terms in the order in which they came. The last stands for all that find no room, and has no value.
func (a *address) addTerm(v ir.Value, factor uint32) {
	for i := range a.terms[:maxTerms-1] {
		if t := &a.terms[i]; t.value == v || t.value == 0 {
			t.value, t.factor = v, t.factor+factor
			return
		}
	}
	a.terms[maxTerms-1].factor |= factor
}

// step returns the power of two, up to maxAlign, of which all that is not constant is a multiple.
func (a *address) step() uint32 {
	factors := uint32(maxAlign)
	for _, t := range a.terms {
		factors |= t.factor
	}
	return factors & -factors
}

// isAligned reports whether a is known to be a multiple of a power of two.
func (a *address) isAligned(bytes uint32) bool { return (a.step()|a.constant)%bytes == 0 }

// isNear reports whether two addresses are known to differ by their constants alone.
func (a *address) isNear(other *address) bool {
	return a.terms == other.terms && a.terms[maxTerms-1].factor == 0
}

// part returns the address and the layout of the part at an index of what is at a.
func (a address) part(m *ir.Module, whole analysis.Layout, index ir.Value) (address, analysis.Layout) {
	if members := m.Members(whole.Type); members != nil {
		i, _ := m.ScalarBits(index)
		a.constant += members[i].Offset
		return a, analysis.MemberLayout(m, &members[i])
	}
	element, stride := whole.Element(m)
	a.add(m, index, stride, 0)
	return a, element
}

// unitSize returns the bytes of a scalar or a vector if it can be read or written as a whole: as some words, or as part of one. Otherwise it returns 0.
func unitSize(m *ir.Module, l analysis.Layout, at *address) uint32 {
	kind, size := m.Kind(l.Type), m.Info(m.Scalar(l.Type)).Width/8*uint32(m.Lanes(l.Type))
	switch {
	case !isComposite(m, l.Type):
		return size
	case kind == ir.KindVector && !l.RowMajor && (size == 2 || size%4 == 0 && size <= 16) && at.isAligned(min(size, 4)):
		return size
	}
	return 0
}
