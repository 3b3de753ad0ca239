package decode

import (
	"iter"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// notesOf yields the notes of an id in the order of the input.
func (d *Decoder) notesOf(e *idEntry) iter.Seq2[noteIndex, *note] {
	return func(yield func(noteIndex, *note) bool) {
		for i, last := e.notes, e.notes; i != 0; {
			if i = d.notes.list[i].next; !yield(i, &d.notes.list[i]) || i == last {
				return
			}
		}
	}
}

// nameOf returns the last name that an id was given.
func (d *Decoder) nameOf(e *idEntry) (name string) {
	for _, n := range d.notesOf(e) {
		if n.isName && n.member == 0 {
			name = d.text(n)
		}
	}
	return name
}

// annotate gives v the name and decorations of an id.
func (d *Decoder) annotate(v ir.Value, e *idEntry) {
	name, decorations := "", d.notes.collected[:0]
	for _, n := range d.notesOf(e) {
		switch {
		case n.member != 0:
			d.noStruct(n)
		case n.isName:
			name = d.text(n)
		default:
			decorations = append(decorations, n.decoration)
		}
	}
	d.notes.collected = decorations
	d.m.Annotate(v, name, decorations)
}

func (d *Decoder) annotateWith(v ir.Value, n *note) {
	switch {
	case n.member != 0:
		d.noStruct(n)
	case n.isName:
		d.m.SetName(v, d.text(n))
	default:
		d.m.Decorate(v, n.decoration)
	}
}

func (d *Decoder) noStruct(n *note) {
	d.at = int(n.at)
	d.failf("%s is no struct type", d.label(n.target))
}

// annotateStruct gives s the names and decorations of an id.
func (d *Decoder) annotateStruct(s *ir.Struct, e *idEntry) {
	decorations, latest, sorted := d.notes.ordered[:0], uint32(0), true
	for i, n := range d.notesOf(e) {
		if int(n.member) > len(s.Members) {
			d.at = int(n.at)
			d.failf("the struct %s has no member %d", d.label(n.target), n.member-1)
		}
		switch {
		case n.isName && n.member == 0:
			s.Name = d.text(n)
		case n.isName:
			s.Members[n.member-1].Name = d.text(n)
		case n.member != 0 && n.decoration.Kind == spirv.DecorationOffset:
			member := &s.Members[n.member-1]
			if member.HasOffset {
				d.at = int(n.at)
				d.failf("member %d of %s has two offsets", n.member-1, d.label(n.target))
			}
			member.Offset, member.HasOffset = n.decoration.Word, true
		default:
			// The struct's own may come first or last, so they count as last if others came before.
			member := n.member
			if member == 0 && latest != 0 && d.notes.list[decorations[0]].member != 0 {
				member = math.MaxUint32
			}
			decorations, latest, sorted = append(decorations, i), member, sorted && member >= latest
		}
	}
	if !sorted { // each member's decorations must end up side by side
		slices.SortStableFunc(decorations, func(a, b noteIndex) int { return int(d.notes.list[a].member) - int(d.notes.list[b].member) })
	}
	all := slices.Grow(d.notes.collected[:0], len(decorations))
	for _, i := range decorations {
		n, list := &d.notes.list[i], &s.Decorations
		if n.member != 0 {
			list = &s.Members[n.member-1].Decorations
		}
		all = append(all, n.decoration)
		*list = all[len(all)-len(*list)-1:]
	}
	d.notes.ordered, d.notes.collected = decorations, all
}
