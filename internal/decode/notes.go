package decode

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// A note is a name or a decoration that waits for the definition of its target.
type note struct {
	at         uint32
	target     uint32
	member     uint32 // plus one; zero for the target itself
	previous   noteIndex
	isName     bool
	decoration ir.Decoration
}

type noteIndex uint32

type noteTable struct {
	list []note
	// names is the bytes of all OpName and OpMemberName instructions, so that a name costs no allocation.
	names     string
	namesAt   int
	files     map[ir.Value]string
	bytes     []byte
	ordered   []noteIndex
	collected ir.Decorations
	// applied has each decoration so far, once the module has applied a group.
	applied map[note]bool
}

func (t *noteTable) reset() {
	t.list, t.names, t.files, t.applied = append(t.list[:0], note{}), "", ir.EmptyMap(t.files), nil
}

// note records an instruction of the sections of names and decorations.
func (d *Decoder) note(code spirv.Op, operands []uint32) {
	d.need(operands, 1, len(operands))
	n := note{at: uint32(d.at), target: operands[0]}
	switch code {
	case spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate:
		d.applyGroup(code, operands)
		return
	case spirv.OpMemberName, spirv.OpMemberDecorate, spirv.OpMemberDecorateString, spirv.OpMemberDecorateIdEXT:
		d.need(operands, 2, len(operands))
		n.member, operands = d.memberNumber(operands[1]), operands[1:]
	}
	d.need(operands, 2, len(operands))
	if n.isName = code == spirv.OpName || code == spirv.OpMemberName; n.isName {
		if spirv.StringWords(operands[1:]) != len(operands)-1 {
			d.failf("the name does not end where the instruction does")
		}
		d.copyNames()
	} else {
		n.decoration = d.decoration(code, operands[1:])
	}
	d.addNote(n)
}

func (d *Decoder) memberNumber(index uint32) uint32 {
	if index >= words.MaxSize {
		d.failf("no struct has a member %d", index)
	}
	return index + 1
}

// repeats reports whether a target has a decoration already, which groups may cause and the IR must not show.
func (t *noteTable) repeats(n note) bool {
	n.at, n.previous = 0, 0
	seen := t.applied[n]
	t.applied[n] = true
	return seen
}

func (d *Decoder) addNote(n note) {
	if d.notes.applied != nil && d.notes.repeats(n) {
		return
	}
	e := d.entry(n.target)
	if e.kind == isValue { // an import, a string or a group
		d.annotateWith(ir.Value(e.handle), &n)
	}
	n.previous, e.notes = e.notes, noteIndex(len(d.notes.list))
	d.notes.list = append(d.notes.list, n)
}

// copyNames fills d.notes.names when the first name is met.
func (d *Decoder) copyNames() {
	if d.notes.names != "" {
		return
	}
	end := d.at
	for end < len(d.words) && (words.Op(d.words[end]) == spirv.OpName || words.Op(d.words[end]) == spirv.OpMemberName) {
		end += words.Size(d.words[end])
	}
	d.notes.bytes = words.Append(d.notes.bytes[:0], d.words[d.at:end])
	d.notes.names, d.notes.namesAt = string(d.notes.bytes), d.at
}

func (d *Decoder) text(n *note) string {
	start := int(n.at) - d.notes.namesAt + 2
	if n.member != 0 {
		start++
	}
	name := d.notes.names[4*start:]
	return name[:strings.IndexByte(name, 0)]
}

// decoration decodes a Decoration operand and its parameters.
func (d *Decoder) decoration(code spirv.Op, operands []uint32) ir.Decoration {
	decoration := ir.Decoration{Kind: spirv.Decoration(operands[0])}
	enumerant := spirv.KindDecoration.Enumerant(operands[0])
	if enumerant == nil {
		d.failf("%d is no known Decoration", operands[0])
	}
	switch takes := enumerant.Parameters; {
	case len(takes) != len(operands)-1 || len(takes) > 1 || code != spirv.OpDecorate && code != spirv.OpMemberDecorate:
	case len(takes) == 0:
		return decoration
	case takes[0].Kind == spirv.KindLiteralInteger:
		decoration.Word = operands[1]
		return decoration
	}
	var parameters []ir.Attr
	d.cursor.Start(enumerant.Parameters)
	for rest := operands[1:]; len(rest) > 0; {
		kind, size := d.next(rest)
		isID := kind.Info().Category == spirv.CategoryId
		if isID != (code == spirv.OpDecorateId || code == spirv.OpMemberDecorateIdEXT) {
			d.failf("%s takes the form of OpDecorate that matches its operands", decoration.Kind)
		}
		switch {
		case isID:
			parameters = append(parameters, d.m.ValueAttr(d.promise(rest[0])))
		case kind == spirv.KindLiteralString:
			text, _ := spirv.DecodeString(rest)
			parameters = append(parameters, d.m.StringAttr(text))
		case len(operands) == 2:
			decoration.Word = rest[0]
		default:
			parameters = append(parameters, d.m.IntAttr(ir.U32, uint64(rest[0])))
		}
		rest = rest[size:]
	}
	d.finish()
	if parameters != nil {
		decoration.Operands = d.m.ArrayAttr(parameters...)
	}
	return decoration
}

// applyGroup gives the decorations of a group to each target.
func (d *Decoder) applyGroup(code spirv.Op, operands []uint32) {
	group := d.value(operands[0])
	if d.m.Code(group) != spirv.OpDecorationGroup {
		d.failf("%s is no OpDecorationGroup", d.label(operands[0]))
	}
	if d.notes.applied == nil {
		d.notes.applied = map[note]bool{}
		for _, n := range d.notes.list {
			d.notes.repeats(n)
		}
	}
	for targets := operands[1:]; len(targets) > 0; targets = targets[1:] {
		n := note{at: uint32(d.at), target: targets[0]}
		if code == spirv.OpGroupMemberDecorate {
			d.need(targets, 2, len(targets))
			n.member, targets = d.memberNumber(targets[1]), targets[1:]
		}
		if d.entry(n.target).kind == isValue {
			d.failf("%s cannot take the decorations of a group", d.label(n.target))
		}
		for _, n.decoration = range d.m.Decorations(group) {
			d.addNote(n)
		}
		d.body.escapes.work += len(d.m.Decorations(group))
		d.checkGrowth(d.body.escapes.work)
	}
}

// notesOf returns the notes of an id in the order of the input. The next call reuses the slice.
func (d *Decoder) notesOf(e *idEntry) []noteIndex {
	ordered := d.notes.ordered[:0]
	for i := e.notes; i != 0; i = d.notes.list[i].previous {
		ordered = append(ordered, i)
	}
	slices.Reverse(ordered)
	d.notes.ordered = ordered
	return ordered
}

// nameOf returns the last name that an id was given.
func (d *Decoder) nameOf(e *idEntry) string {
	for i := e.notes; i != 0; i = d.notes.list[i].previous {
		if n := &d.notes.list[i]; n.isName && n.member == 0 {
			return d.text(n)
		}
	}
	return ""
}

// annotate gives v the name and decorations of an id.
func (d *Decoder) annotate(v ir.Value, e *idEntry) {
	if n := &d.notes.list[e.notes]; n.previous == 0 {
		d.annotateWith(v, n)
		return
	}
	for _, i := range d.notesOf(e) {
		d.annotateWith(v, &d.notes.list[i])
	}
}

func (d *Decoder) annotateWith(v ir.Value, n *note) {
	switch {
	case n.member != 0:
		d.at = int(n.at)
		d.failf("%s is no struct type", d.label(n.target))
	case n.isName:
		d.m.SetName(v, d.text(n))
	default:
		d.m.Decorate(v, n.decoration)
	}
}

// annotateStruct gives s the names and decorations of an id.
func (d *Decoder) annotateStruct(s *ir.Struct, e *idEntry) {
	notes := d.notesOf(e)
	decorations := notes[:0]
	for _, i := range notes {
		n := &d.notes.list[i]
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
			decorations = append(decorations, i)
		}
	}
	// Each member's decorations must end up side by side.
	slices.SortStableFunc(decorations, func(a, b noteIndex) int { return int(d.notes.list[a].member) - int(d.notes.list[b].member) })
	all := slices.Grow(d.notes.collected[:0], len(decorations))
	for _, i := range decorations {
		n, list := &d.notes.list[i], &s.Decorations
		if n.member != 0 {
			list = &s.Members[n.member-1].Decorations
		}
		all = append(all, n.decoration)
		*list = all[len(all)-len(*list)-1:]
	}
	d.notes.collected = all
}
