package verify

import (
	"cmp"
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// slot is a range of locations, or one built-in, that a variable takes.
type slot struct {
	space      space
	start, end uint64
	components uint8 // a set
	variable   ir.Value
}

// space tells apart the slots that cannot collide.
type space uint8

const (
	outputSpace space = 1 << iota
	patchSpace
	secondSourceSpace
	builtInsSpace
)

func locationSpace(storage spirv.StorageClass) space {
	if storage == spirv.StorageClassOutput {
		return outputSpace
	}
	return 0
}

func builtInSpace(storage spirv.StorageClass) space { return builtInsSpace | locationSpace(storage) }

// interfaceList checks the variables that the entry point in focus lists, and marks them.
func (v *Verifier) interfaceList(e *entry) {
	m := v.m
	v.stageIO = v.stageIO[:0]
	for _, variable := range v.args()[1:] {
		code, storage := m.Code(variable), m.Storage(variable)
		switch {
		case code != spirv.OpGlobalVariable && code != spirv.OpUntypedVariableKHR || m.BlockOf(variable) != v.body:
			v.failAt(e.op, "its interface must list global variables, but %s is none", m.Label(variable))
		case !isStageIO(storage) && !v.since(spirv.Version1_4):
			v.failAt(e.op, "before SPIR-V 1.4 its interface may list only Input and Output, but %s is in %s", m.Label(variable), storage)
		case v.globalOf(variable).mark == e.op:
			if v.version >= spirv.Version1_4 {
				v.failAt(e.op, "its interface lists %s twice", m.Label(variable))
			}
		case isStageIO(storage):
			v.stageIO = append(v.stageIO, variable)
		}
		v.globalOf(variable).mark = e.op
	}
}

// stageVariables checks the inputs and outputs of a shader's entry point.
func (v *Verifier) stageVariables(e *entry) {
	v.slots = v.slots[:0]
	for _, variable := range v.stageIO {
		v.focus(variable)
		v.stageVariable(e, v.m.Storage(variable))
	}
	v.collisions(e)
}

// stageVariable checks the input or output in focus, and notes its slots.
func (v *Verifier) stageVariable(e *entry, storage spirv.StorageClass) {
	m, decorations := v.m, v.m.Decorations(v.op)
	t := m.Elem(v.result)
	if b, ok := decorations.BuiltIn(); ok {
		if r := builtInRuleOf(b); isArrayed(e, storage, decorations) && v.isArray(t) && (!r.inArray || v.isArray(m.Elem(t))) {
			t = m.Elem(t)
		}
		v.builtIn(e, b, t)
		return
	}
	if isArrayed(e, storage, decorations) && v.isArray(t) {
		t = m.Elem(t)
	}
	const stepsToSort = 64
	v.spend(stepsToSort * len(m.Members(t)))
	if v.types[t].holds&holdsBuiltIn != 0 {
		if m.Kind(t) != ir.KindStruct {
			v.fail("built-ins must be the members of one struct, but found %s", v.show(t))
		}
		for _, member := range m.Members(t) {
			b, _ := member.Decorations.BuiltIn()
			v.builtIn(e, b, member.Type)
		}
		return
	}
	if v.types[t].holds&holdsOpaque != 0 && !v.declares(spirv.CapabilityBindlessTextureNV) {
		v.fail("an input or output must be made of numbers, but is %s", v.show(t))
	}
	// Each stream of a geometry shader has locations of its own. Those of the first are checked.
	if stream, _ := decorations.Word(spirv.DecorationStream); e.stage&(vertex|laterVertices|fragment) != 0 && (stream == 0 || e.stage&geometry == 0) {
		v.locate(t, decorations, locationSpace(storage))
	}
}

func (v *Verifier) isArray(t ir.Type) bool { return v.types[t].is&array != 0 }

// isArrayed reports whether a variable has an outer array with an element for each vertex or primitive.
func isArrayed(e *entry, storage spirv.StorageClass, decorations ir.Decorations) bool {
	arrayed := laterVertices
	if storage == spirv.StorageClassOutput {
		arrayed = tessellationControl | mesh
	}
	return e.stage&arrayed != 0 && !decorations.Has(spirv.DecorationPatch) || decorations.Has(spirv.DecorationPerVertexKHR)
}

// locate notes the locations that the variable in focus declares.
func (v *Verifier) locate(t ir.Type, decorations ir.Decorations, s space) {
	if decorations.Has(spirv.DecorationPatch) {
		s |= patchSpace
	}
	if index, _ := decorations.Word(spirv.DecorationIndex); index > 0 {
		s |= secondSourceSpace
	}
	word, located := decorations.Word(spirv.DecorationLocation)
	next := uint64(word)
	if v.m.Kind(t) != ir.KindStruct && located {
		v.occupy(t, decorations, s, next)
	}
	for _, member := range v.m.Members(t) {
		if own, ok := member.Decorations.Word(spirv.DecorationLocation); ok {
			next, located = uint64(own), true
		}
		if located {
			next = v.occupy(member.Type, member.Decorations, s, next)
		}
	}
}

// occupy notes the slot of a value that starts at a location, and returns the location after it.
func (v *Verifier) occupy(t ir.Type, decorations ir.Decorations, s space, location uint64) uint64 {
	f := &v.types[v.m.Innermost(t)]
	first, _ := decorations.Word(spirv.DecorationComponent)
	count := uint32(1) // of a matrix or a struct, only the first is sure to be taken throughout
	if f.is&numbers != 0 {
		count = f.lanes * max(1, f.width/32)
	}
	if first > 0 && (f.is&numbers == 0 || first+count > 4) {
		v.fail("%s does not fit in a location from Component %d on", v.show(t), first)
	}
	if count > 4 {
		count -= 4
	}
	end := location + v.locations(t)
	v.slots = append(v.slots, slot{s, location, end, uint8(1<<count-1) << first, v.op})
	return end
}

// locations returns how many locations a type takes.
func (v *Verifier) locations(t ir.Type) uint64 {
	f, info := &v.types[t], v.m.Info(t)
	if f.locations == 0 {
		var total uint64
		switch info.Kind {
		case ir.KindArray, ir.KindMatrix:
			total = uint64(info.Len) * v.locations(info.Elem)
		case ir.KindStruct:
			for _, member := range v.m.Members(t) {
				total += v.locations(member.Type)
			}
		case ir.KindVector:
			total = uint64(f.width*f.lanes+127) / 128
		}
		f.locations = uint32(min(max(total, 1), math.MaxUint32))
	}
	return uint64(f.locations)
}

// collisions checks that no two slots of an entry point overlap.
func (v *Verifier) collisions(e *entry) {
	if v.slotsAreApart() {
		return
	}
	sorting.Stable(v.slots, func(a, b slot) int {
		if a.space != b.space {
			return int(a.space) - int(b.space)
		}
		return cmp.Compare(a.start, b.start)
	})
	var last [4]*slot // for each component, the slot that took it last
	for i := range v.slots {
		s := &v.slots[i]
		for c, before := range &last {
			switch {
			case s.components&(1<<c) == 0:
			case before == nil || before.space != s.space || before.end <= s.start:
				last[c] = s
			case s.space&builtInsSpace != 0:
				v.failAt(e.op, "both %s and %s are the built-in %s", v.m.Label(before.variable), v.m.Label(s.variable), spirv.BuiltIn(s.start))
			default:
				v.failAt(e.op, "both %s and %s take component %d of location %d", v.m.Label(before.variable), v.m.Label(s.variable), c, s.start)
			}
		}
	}
}

// slotsAreApart reports whether all slots are low, and no two share a location or a built-in.
func (v *Verifier) slotsAreApart() bool {
	var taken [2 * builtInsSpace]uint64
	for i := range v.slots {
		s := &v.slots[i]
		bits := uint64(1)<<s.end - 1<<s.start
		if s.end >= 64 || taken[s.space]&bits != 0 {
			return false
		}
		taken[s.space] |= bits
	}
	return true
}
