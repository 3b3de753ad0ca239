package verify

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

const composites = vectors | matrix | array | structure

// The rules of composite instructions.
var (
	extractLane = rule{result: scalars, operands: []want{vectors | sameComponent, intScalar}}
	insertLane  = rule{result: vectors, operands: []want{same, component, intScalar}}
	shuffle     = rule{result: vectors, operands: []want{vectors | sameComponent, vectors | sameComponent}, more: (*Verifier).shuffle}
	compose     = rule{result: composites, more: (*Verifier).compose}
	replicate   = rule{result: composites, more: (*Verifier).replicate}
	extract     = rule{more: (*Verifier).extract}
	insert      = rule{operands: []want{anything, same}, more: (*Verifier).insert}
	copyObject  = rule{operands: []want{same}, more: (*Verifier).derivePointer}
	copyLogical = rule{result: array | structure, more: (*Verifier).copyLogical}
)

func (v *Verifier) shuffle() {
	const undefined = math.MaxUint32
	picks := v.lits()
	if lanes := v.types[v.result].lanes; len(picks) != int(lanes) && lanes != 0 {
		v.fail("it must pick %d components for %s, but picks %d", lanes, v.show(v.result), len(picks))
	}
	first, second := v.types[v.operand(0)].lanes, v.types[v.operand(1)].lanes
	if first == 0 || second == 0 { // the length of an OpTypeVectorIdEXT may be specialized
		return
	}
	total := first + second
	for _, lane := range picks {
		if lane >= total && lane != undefined {
			v.fail("it picks component %d, but its operands have %d", lane, total)
		}
	}
}

func (v *Verifier) compose() {
	if v.types[v.result].lanes == 0 && v.m.Info(v.result).Op == spirv.OpTypeVectorIdEXT {
		return
	}
	if v.m.Kind(v.result) != ir.KindVector || v.isArray(v.result) {
		v.constituents()
		return
	}
	var total uint32
	for i := range v.numArgs {
		part := &v.types[v.operand(i)]
		if part.scalar != v.m.Elem(v.result) || part.is&matrix != 0 {
			v.expectOperand(i, scalars|vectors|sameComponent)
		}
		total += part.lanes
	}
	switch lanes := v.types[v.result].lanes; {
	case total != lanes:
		v.fail("%s needs %d components, but the operands have %d", v.show(v.result), lanes, total)
	case v.numArgs < 2 && lanes > 1 && v.strict():
		v.fail("a vector must be constructed from at least two operands")
	}
}

// constituents checks that there is one operand for each part of the result.
func (v *Verifier) constituents() {
	m, info := v.m, v.m.Info(v.result)
	v.sized(v.result)
	if n := m.NumParts(v.result); n != v.numArgs && info.LenValue == 0 && info.Kind != ir.KindOther {
		v.fail("%s needs %d constituents, but found %d", v.show(v.result), n, v.numArgs)
	}
	for i := range v.numArgs {
		v.constituent(i)
	}
}

func (v *Verifier) constituent(i int) {
	// The parts of a tensor may be tensors of a lower rank.
	if t := v.m.Part(v.result, uint32(i)); v.operand(i) != t && v.m.Info(v.result).Op != spirv.OpTypeTensorARM {
		v.failOperand(i, v.show(t))
	}
}

func (v *Verifier) replicate() {
	v.sized(v.result)
	v.constituent(0)
	v.spend(len(v.m.Members(v.result)))
	for _, member := range v.m.Members(v.result) {
		v.expectType(0, member.Type)
	}
}

// sized fails unless there can be values of a type.
func (v *Verifier) sized(t ir.Type) {
	if v.types[t].holds&holdsRuntimeArray != 0 {
		v.fail("there can be no value of %s, since it holds a runtime array", v.show(t))
	}
}

// indexed returns the part of a type that the literal indexes lead to.
func (v *Verifier) indexed(t ir.Type) ir.Type {
	indexes := v.lits()
	if len(indexes) == 0 || len(indexes) > maxIndexes {
		v.fail("it must have from 1 to %d indexes, but has %d", maxIndexes, len(indexes))
	}
	for _, index := range indexes {
		if v.types[t].is&composites == 0 {
			v.fail("it indexes into %s, which is no composite", v.show(t))
		}
		if n := v.m.NumParts(t); int64(index) >= int64(n) && (n > 0 || v.m.Kind(t) == ir.KindStruct) {
			v.fail("index %d is out of range: %s has %d parts", index, v.show(t), n)
		}
		t = v.m.Part(t, index)
	}
	return t
}

func (v *Verifier) extract() { v.expectResultType(v.indexed(v.operand(0))) }

func (v *Verifier) insert() { v.expectType(0, v.indexed(v.result)) }

func (v *Verifier) copyLogical() {
	if from := v.operand(0); from == v.result || !v.matchLogically(from, v.result) {
		v.fail("the operand and the result must be different types of one shape, but found %s and %s", v.show(from), v.show(v.result))
	}
}

// matchLogically reports whether two types differ in their decorations alone.
func (v *Verifier) matchLogically(a, b ir.Type) bool {
	if v.spend(1); a == b || v.types[a].matches == b {
		return true
	}
	x, y := v.m.Info(a), v.m.Info(b)
	switch {
	case x.Kind != y.Kind || v.m.NumParts(a) != v.m.NumParts(b):
		return false
	case x.Kind == ir.KindArray:
		return x.LenValue == y.LenValue && v.matchLogically(x.Elem, y.Elem)
	case x.Kind != ir.KindStruct:
		return false
	}
	for i, member := range v.m.Members(a) {
		if !v.matchLogically(member.Type, v.m.Part(b, uint32(i))) {
			return false
		}
	}
	v.types[a].matches = b
	return true
}
