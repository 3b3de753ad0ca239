package decode

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
)

// annotationsOf yields the annotations of an id in the order of the input.
func (d *Decoder) annotationsOf(e *idEntry) iter.Seq2[annotationIndex, *annotation] {
	return func(yield func(annotationIndex, *annotation) bool) {
		for i, last := e.lastAnnotation, e.lastAnnotation; i != 0; {
			if i = d.annotations.list[i].next; !yield(i, &d.annotations.list[i]) || i == last {
				return
			}
		}
	}
}

// nameOf returns the last name that an id was given.
func (d *Decoder) nameOf(e *idEntry) (name string) {
	for _, n := range d.annotationsOf(e) {
		if n.isName && n.member == 0 {
			name = d.nameText(n)
		}
	}
	return name
}

// annotate gives v the name and decorations of an id.
func (d *Decoder) annotate(v ir.Value, e *idEntry) {
	name, decorations := "", d.annotations.collected[:0]
	for _, n := range d.annotationsOf(e) {
		switch {
		case n.member != 0:
			d.failNotStruct(n)
		case n.isName:
			name = d.nameText(n)
		default:
			decorations = append(decorations, n.decoration)
		}
	}
	d.annotations.collected = decorations
	d.m.Annotate(v, name, decorations)
}

func (d *Decoder) annotateWith(v ir.Value, n *annotation) {
	switch {
	case n.member != 0:
		d.failNotStruct(n)
	case n.isName:
		d.m.SetName(v, d.nameText(n))
	default:
		d.m.Decorate(v, n.decoration)
	}
}

func (d *Decoder) failNotStruct(n *annotation) {
	d.at = int(n.at)
	d.failf("%s is no struct type", d.describeID(n.target))
}

// annotateStruct gives s the names and decorations of an id.
func (d *Decoder) annotateStruct(s *ir.Struct, e *idEntry) {
	decorations, latest, sorted := d.annotations.ordered[:0], uint32(0), true
	for i, n := range d.annotationsOf(e) {
		if int(n.member) > len(s.Members) {
			d.at = int(n.at)
			d.failf("the struct %s has no member %d", d.describeID(n.target), n.member-1)
		}
		switch {
		case n.isName && n.member == 0:
			s.Name = d.nameText(n)
		case n.isName:
			s.Members[n.member-1].Name = d.nameText(n)
		case n.member != 0 && n.decoration.Kind == spirv.DecorationOffset:
			member := &s.Members[n.member-1]
			if member.HasOffset {
				d.at = int(n.at)
				d.failf("member %d of %s has two offsets", n.member-1, d.describeID(n.target))
			}
			member.Offset, member.HasOffset = n.decoration.Word, true
		default:
			// Compilers put the struct's own decorations before or after its members'. Neither needs a sort.
			member := n.member
			if member == 0 && latest != 0 && d.annotations.list[decorations[0]].member != 0 {
				member = math.MaxUint32
			}
			decorations, latest, sorted = append(decorations, i), member, sorted && member >= latest
		}
	}
	if !sorted { // each member's decorations must end up side by side
		sorting.Stable(decorations, func(a, b annotationIndex) int {
			return cmp.Compare(d.annotations.list[a].member, d.annotations.list[b].member)
		})
	}
	all := slices.Grow(d.annotations.collected[:0], len(decorations))
	for _, i := range decorations {
		n, list := &d.annotations.list[i], &s.Decorations
		if n.member != 0 {
			list = &s.Members[n.member-1].Decorations
		}
		all = append(all, n.decoration)
		*list = all[len(all)-len(*list)-1:]
	}
	d.annotations.ordered, d.annotations.collected = decorations, all
}
