package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// An annotation is a name or a decoration. It is recorded first, and applied when its target is defined.
type annotation struct {
	at     uint32
	target uint32
	member uint32 // plus one; zero for the target itself
	// next links the annotations of a target in a ring, in the order of the input. The target's idEntry points
	// to the last.
	next       annotationIndex
	isName     bool
	decoration ir.Decoration // of a name, Word is its length
}

type annotationIndex uint32

type annotationTable struct {
	list []annotation
	// names is the bytes of all OpName and OpMemberName instructions, so that a name costs no allocation.
	names     string
	namesAt   int
	files     map[ir.Value]string
	ordered   []annotationIndex
	collected ir.Decorations
	// applied holds every decoration so far, to find duplicates. It is nil until the module applies a decoration
	// group.
	applied map[annotation]bool
}

func (t *annotationTable) reset() {
	t.list, t.names, t.files, t.applied = append(t.list[:0], annotation{}), "", nil, nil
}

// annotationSection records the names or the decorations from the current instruction on, and returns the word after them.
func (d *Decoder) annotationSection() int {
	start := d.at
	for uint(d.at) < uint(len(d.words)) {
		d.m.TickAt(uint32(d.at))
		first := d.words[d.at]
		f := d.layoutOf(words.Op(first))
		if f.role != annotates || f.section != d.section {
			break
		}
		d.next = d.at + words.Size(first)
		d.readAnnotation(f.code)
		d.at = d.next
	}
	if d.section == names {
		d.annotations.names, d.annotations.namesAt = string(words.Bytes(d.words[start:d.at])), start
	}
	return d.at
}

// readAnnotation records the current instruction, in the section of names or of decorations.
func (d *Decoder) readAnnotation(code spirv.Op) {
	at, end := d.at, d.next
	rest, member := at+2, uint32(0)
	switch code {
	case spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate:
		d.applyGroup(code, d.words[at+1:end])
		return
	case spirv.OpMemberName, spirv.OpMemberDecorate, spirv.OpMemberDecorateString, spirv.OpMemberDecorateIdEXT:
		if rest++; rest < end {
			member = d.memberNumber(d.words[at+2])
		}
	}
	if rest >= end {
		d.failf("operands are missing")
	}
	var decoration ir.Decoration
	if operands := d.words[rest:end]; d.section != names {
		decoration = d.decoration(code, operands)
	} else if decoration.Word = uint32(spirv.StringLength(operands)); int(decoration.Word/4) != len(operands)-1 {
		d.failf("the name does not end where the instruction does")
	}
	d.addAnnotation(d.words[at+1], member, decoration)
}

func (d *Decoder) memberNumber(index uint32) uint32 {
	if index >= words.MaxSize {
		d.failf("no struct has a member %d", index)
	}
	return index + 1
}

// isDuplicate records a decoration, and reports whether its target already had it. Groups may repeat one,
// and the IR must not.
func (t *annotationTable) isDuplicate(n annotation) bool {
	n.at, n.next = 0, 0
	seen := t.applied[n]
	t.applied[n] = true
	return seen
}

// addAnnotation records a name or a decoration that the current instruction gives.
func (d *Decoder) addAnnotation(target, member uint32, decoration ir.Decoration) {
	t := &d.annotations
	if t.applied != nil && t.isDuplicate(annotation{target: target, member: member, decoration: decoration}) {
		return
	}
	e, index := d.entry(target), annotationIndex(len(t.list))
	t.list = append(t.list, annotation{})
	n := &t.list[index]
	n.at, n.target, n.member, n.next, n.isName, n.decoration = uint32(d.at), target, member, index, d.section == names, decoration
	if e.lastAnnotation != 0 {
		last := &t.list[e.lastAnnotation]
		n.next, last.next = last.next, index
	}
	if e.lastAnnotation = index; e.kind == isValue { // an import, a string or a group
		d.annotateWith(ir.Value(e.handle), n)
	}
}

// nameText returns the string of an OpName or an OpMemberName.
func (d *Decoder) nameText(n *annotation) string {
	start := int(n.at) + 2 + int(min(n.member, 1))
	if d.annotations.names == "" {
		return d.decodeName(start)
	}
	return d.annotations.names[4*(start-d.annotations.namesAt):][:n.decoration.Word]
}

// decodeName decodes a name from its words, for a message about the section of names before that has been
// copied.
func (d *Decoder) decodeName(at int) string {
	name, _ := spirv.DecodeString(d.words[at:])
	return name
}

// decoration decodes a Decoration operand and its parameters.
func (d *Decoder) decoration(code spirv.Op, operands []uint32) ir.Decoration {
	decoration := ir.Decoration{Kind: spirv.Decoration(operands[0])}
	enumerant := spirv.KindDecoration.Enumerant(operands[0])
	if enumerant == nil {
		d.failf("%d is no known Decoration", operands[0])
	}
	takesIDs := code == spirv.OpDecorateId || code == spirv.OpMemberDecorateIdEXT
	var parameters []ir.Attr
	d.cursor.Start(enumerant.Parameters)
	for rest := operands[1:]; len(rest) > 0; {
		kind, size := d.nextOperand(rest)
		isID := kind.Info().Category == spirv.CategoryId
		if isID != takesIDs {
			d.failf("%s takes the form of OpDecorate that matches its operands", decoration.Kind)
		}
		switch {
		case isID:
			parameters = append(parameters, d.m.ValueAttr(d.forwardReference(rest[0])))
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
	d.need(operands, 1, len(operands))
	group := d.value(operands[0])
	if d.m.Code(group) != spirv.OpDecorationGroup {
		d.failf("%s is no OpDecorationGroup", d.describeID(operands[0]))
	}
	if d.annotations.applied == nil {
		d.annotations.applied = map[annotation]bool{}
		for _, n := range d.annotations.list {
			d.annotations.isDuplicate(n)
		}
	}
	for targets := operands[1:]; len(targets) > 0; targets = targets[1:] {
		n := annotation{at: uint32(d.at), target: targets[0]}
		if code == spirv.OpGroupMemberDecorate {
			d.need(targets, 2, len(targets))
			n.member, targets = d.memberNumber(targets[1]), targets[1:]
		}
		if d.entry(n.target).kind == isValue {
			d.failf("%s cannot take the decorations of a group", d.describeID(n.target))
		}
		for _, n.decoration = range d.m.Decorations(group) {
			if d.suitsTarget(&n) {
				d.addAnnotation(n.target, n.member, n.decoration)
			}
		}
		d.body.escapes.work += len(d.m.Decorations(group))
		d.checkGrowth(d.body.escapes.work)
	}
}

// suitsTarget reports whether a decoration of a group means anything for one of its targets. A group may give the
// layout of a struct or of a member to something else, where that decoration alone would be invalid.
func (d *Decoder) suitsTarget(n *annotation) bool {
	switch n.decoration.Kind {
	case spirv.DecorationRowMajor, spirv.DecorationColMajor, spirv.DecorationMatrixStride:
		return n.member != 0
	case spirv.DecorationBlock, spirv.DecorationBufferBlock, spirv.DecorationGLSLShared, spirv.DecorationGLSLPacked, spirv.DecorationCPacked:
		return n.member == 0 && words.Op(d.words[d.definition(n.target)]) == spirv.OpTypeStruct
	}
	return true
}
