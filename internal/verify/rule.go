package verify

import (
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

// want is a demand on a type: one of its classes, and all of its details and
// relations. The zero want admits everything. The classes and details that a
// type has are a want too.
type want uint32

const (
	boolScalar want = 1 << iota
	boolVector
	intScalar
	intVector
	floatScalar
	floatVector
	matrix
	array
	structure
	pointer
	other
	void
	signature
	noType // the class of the zero Type

	unsigned
	bits32
	bits64
	bits16or32
	lanes2
	lanes3
	lanes4

	// The relations are to the result's type, or with ofFirst to the first operand's.
	identical
	sameLanes
	sameWidth
	sameComponent
	ofFirst

	classes   = noType - 1
	details   = identical - unsigned
	relations = identical | sameLanes | sameWidth | sameComponent

	anything want = 0
	same          = classes | identical

	bools   = boolScalar | boolVector
	ints    = intScalar | intVector
	floats  = floatScalar | floatVector
	numbers = ints | floats
	scalars = boolScalar | intScalar | floatScalar
	vectors = boolVector | intVector | floatVector
	data    = classes &^ (void | signature)

	int32Scalar   = intScalar | bits32
	float32Scalar = floatScalar | bits32
	intsAlike     = ints | sameLanes | sameWidth // the signedness is free
	component     = scalars | sameComponent
)

func (w want) admits(is want) bool { return w.fits(is) || w == anything }

// fits is admits for a want that has classes. No want fits a type that is yet to be checked.
func (w want) fits(is want) bool { return w&is&(classes|noType) != 0 && w&details&^is == 0 }

// operandKinds says which of an instruction's id operands must be values.
type operandKinds uint8

const (
	valuesOnly operandKinds = iota
	calleeAndValues
	anyIDs
	// anyIDsAhead is for debug information, which may refer ahead and to itself, and uses no variable by naming it.
	anyIDsAhead
)

// rule is what an instruction demands of its result and operands. Many instructions share one.
type rule struct {
	result want
	// operands are for the id operands in order. Any beyond them are free.
	operands []want
	takes    operandKinds
	// stages are those that may run the instruction, or zero for all.
	stages stages
	// more checks what the wants cannot say, once they hold.
	more func(*Verifier)
}

// operand returns the type of the id operand at index i.
func (v *Verifier) operand(i int) ir.Type {
	if uint(i) < uint(len(v.leading)) {
		return v.leading[i]
	}
	return v.m.Type(v.arg(i))
}

// meets reports whether a type is as wanted, with its relations to a reference.
func (v *Verifier) meets(t ir.Type, w want, reference ir.Type) bool {
	return w.admits(v.types[t].is) && (t == reference || v.types[t].relates(w, &v.types[reference]))
}

// relates reports whether a type has the wanted relations to another.
func (f *typeFacts) relates(w want, r *typeFacts) bool {
	return w&identical == 0 &&
		(w&sameComponent == 0 || f.scalar == r.scalar) &&
		(w&sameLanes == 0 || f.lanes == r.lanes) &&
		(w&sameWidth == 0 || f.width == r.width)
}

func (v *Verifier) expectResult(w want) {
	if !w.admits(v.types[v.result].is) {
		v.fail("the result must be %s, but is %s", v.describe(w, 0), v.show(v.result))
	}
}

// reference returns the type that the relations of a want are to.
func (v *Verifier) reference(w want) ir.Type {
	if w&ofFirst != 0 {
		return v.leading[0]
	}
	return v.result
}

func (v *Verifier) expectOperand(i int, w want) { v.expectOperands(i, []want{w}) }

// expectOperands checks the operands from an index on, one for each want. Any that are left over are free.
func (v *Verifier) expectOperands(first int, wants []want) {
	for i := range min(len(wants), v.numArgs-first) {
		if w := wants[i]; !v.meets(v.operand(first+i), w, v.reference(w)) {
			v.failWant(first+i, w)
		}
	}
}

// failWant does not return. It is small enough to be inlined, so that the compiler knows that.
func (v *Verifier) failWant(i int, w want) { diag.Abort(v.wantFault(i, w)) }

func (v *Verifier) wantFault(i int, w want) diag.List {
	return v.operandFault(i, v.describe(w, v.reference(w)))
}

// expectType fails unless the operand at index i has exactly the given type.
func (v *Verifier) expectType(i int, t ir.Type) {
	if v.operand(i) != t {
		v.failOperand(i, v.show(t))
	}
}

// expectResultType fails unless the result has exactly the given type.
func (v *Verifier) expectResultType(t ir.Type) {
	if v.result != t {
		v.fail("the result must be %s, but is %s", v.show(t), v.show(v.result))
	}
}

func (v *Verifier) failOperand(i int, expected string) { diag.Abort(v.operandFault(i, expected)) }

func (v *Verifier) operandFault(i int, expected string) diag.List {
	return v.fault(v.op, "operand %d (%s) must be %s, but is %s", []any{i + 1, v.m.Label(v.arg(i)), expected, v.show(v.operand(i))})
}

type phrase struct {
	want want
	text string
}

var classPhrases = [...]phrase{
	{data, "a type that has values"},
	{scalars | vectors, "a scalar or vector"},
	{numbers, "a scalar or vector of numbers"},
	{bools, "a scalar or vector of booleans"},
	{ints, "a scalar or vector of integers"},
	{floats, "a scalar or vector of floats"},
	{scalars, "a scalar"},
	{vectors, "a vector"},
	{boolScalar, "a boolean"},
	{boolVector, "a vector of booleans"},
	{intScalar, "an integer"},
	{intVector, "a vector of integers"},
	{floatScalar, "a float"},
	{floatVector, "a vector of floats"},
	{matrix, "a matrix"},
	{array, "an array"},
	{structure, "a struct"},
	{pointer, "a pointer"},
	{other, "an opaque type"},
	{void, "void"},
}

var detailPhrases = [...]phrase{
	{unsigned, "no signedness"},
	{bits32, "32 bits"},
	{bits64, "64 bits"},
	{bits16or32, "16 or 32 bits"},
	{lanes2, "2 components"},
	{lanes3, "3 components"},
	{lanes4, "4 components"},
}

func phrases(w want, table []phrase) (texts []string) {
	for _, p := range table {
		if w&p.want == p.want {
			texts, w = append(texts, p.text), w&^p.want
		}
	}
	return texts
}

// describe puts a want in words: "a vector of floats with 32 bits and 3 components".
func (v *Verifier) describe(w want, reference ir.Type) string {
	if w&identical != 0 {
		return v.show(reference)
	}
	r, with := &v.types[reference], phrases(w, detailPhrases[:])
	if w&sameLanes != 0 {
		with = append(with, strconv.Itoa(int(r.lanes))+" component(s)")
	}
	if w&sameWidth != 0 {
		with = append(with, strconv.Itoa(int(r.width))+" bits")
	}
	if w&sameComponent != 0 {
		with = append(with, "the component type "+v.show(r.scalar))
	}
	text := strings.Join(phrases(w, classPhrases[:]), " or ")
	if len(with) > 0 {
		text += " with " + strings.Join(with, " and ")
	}
	return text
}
