package decode

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// idKind says what an id stands for.
type idKind uint8

const (
	undefined      idKind = iota
	reserved              // the id 0
	forwardValue          // used before its definition; an OpUnresolved stands for it
	forwardStruct         // a struct that a forward pointer points to
	forwardPointer        // usable as a type, though its OpTypePointer is yet to come
	isValue
	isType
	isLabel
)

type idEntry struct {
	kind           idKind
	used           bool   // of a type
	depth          uint16 // of a type: how deeply types nest in it
	handle         uint32 // an ir.Value, an ir.Type, or an index of body.blocks
	scope          scope
	lastAnnotation annotationIndex
}

// idTable holds an entry for each id. Its size follows the module's, not the bound's.
type idTable struct {
	bound             uint32
	dense             []idEntry
	sparse            map[uint32]*idEntry
	forwardReferences []ir.Value
	// definitions gives the word at which each id is defined. Few modules need it.
	definitions map[uint32]int
}

func (t *idTable) reset(bound uint32, moduleWords int) {
	t.bound, t.sparse, t.definitions, t.forwardReferences = bound, nil, nil, t.forwardReferences[:0]
	t.dense = ir.Zeroed(t.dense, min(int(bound), moduleWords))
	if bound > 0 {
		t.dense[0].kind = reserved
	}
}

func (d *Decoder) entry(id uint32) *idEntry {
	if uint(id) < uint(len(d.ids.dense)) {
		return &d.ids.dense[id]
	}
	return d.sparseEntry(id)
}

func (d *Decoder) sparseEntry(id uint32) *idEntry {
	t := &d.ids
	if id >= t.bound {
		d.failf("the id %%%d is outside the module's range of 1 to %d", id, int(t.bound)-1)
	}
	if t.sparse == nil {
		t.sparse = map[uint32]*idEntry{}
	}
	if t.sparse[id] == nil {
		t.sparse[id] = new(idEntry)
	}
	return t.sparse[id]
}

// definition returns the word at which id is defined, or 0.
func (d *Decoder) definition(id uint32) int {
	if d.ids.definitions == nil {
		d.ids.definitions = map[uint32]int{}
		for at := words.HeaderSize; at < len(d.words); at += words.Size(d.words[at]) {
			if defined, ok := d.resultID(at); ok && d.ids.definitions[defined] == 0 {
				d.ids.definitions[defined] = at
			}
		}
	}
	return d.ids.definitions[id]
}

// describeID names an id in a message.
func (d *Decoder) describeID(id uint32) string {
	text := "%" + strconv.FormatUint(uint64(id), 10)
	if id != 0 && id < d.ids.bound {
		if name := d.nameOf(d.entry(id)); name != "" {
			text += " " + strconv.Quote(name)
		}
	}
	return text
}

// newEntry returns the entry of an id that the current instruction defines, and fails if it is already
// defined.
func (d *Decoder) newEntry(id uint32) *idEntry {
	e := d.entry(id)
	if e.kind != undefined {
		d.failRedefined(id)
	}
	return e
}

func (d *Decoder) failRedefined(id uint32) {
	if id == 0 {
		d.failf("0 cannot be an id")
	}
	if d.entry(id).kind == forwardValue {
		d.failf("%s is used before its definition, or outside its function", d.describeID(id))
	}
	d.failf("%s is defined twice", d.describeID(id))
}

// define makes id stand for v, which gets its name and decorations.
func (d *Decoder) define(id uint32, v ir.Value) {
	d.m.SetID(v, id)
	d.bind(d.newEntry(id), v)
}

func (d *Decoder) bind(e *idEntry, v ir.Value) {
	e.kind, e.handle, e.scope = isValue, uint32(v), d.body.scope
	if e.lastAnnotation != 0 {
		d.annotate(v, e)
	}
}

// value returns what an id operand stands for at the current instruction.
func (d *Decoder) value(id uint32) ir.Value {
	switch e := d.entry(id); e.kind {
	case isValue:
		if d.body.isOpen[e.scope] {
			return ir.Value(e.handle)
		}
		return d.escape(id, ir.Value(e.handle))
	case isType, forwardPointer:
		return d.m.TypeValue(d.typeOf(id))
	case isLabel:
		d.failf("%s is a label, where a value is needed", d.describeID(id))
	case reserved:
		d.failRedefined(id)
	}
	at := d.definition(id)
	switch {
	case at == 0:
		d.failf("%s is never defined", d.describeID(id))
	case d.allowsForwardReference(words.Op(d.words[at])):
		return d.forwardReference(id)
	case d.body.function != 0 && !d.body.reached && at > d.body.start && at < d.at && words.Op(d.words[at]).Info().HasType:
		return d.m.Undef(d.typeOf(d.words[at+1])) // from one dead block to another
	}
	d.failf("%s is used before its definition", d.describeID(id))
	return 0
}

// allowsForwardReference reports whether the current instruction may use the result of a later one (section 2.4).
func (d *Decoder) allowsForwardReference(definition spirv.Op) bool {
	switch words.Op(d.words[d.at]) {
	case spirv.OpExtInstWithForwardRefsKHR:
		return true
	case spirv.OpExtInst:
		if d.body.function == 0 {
			return true
		}
	}
	return definition == spirv.OpFunction || definition == spirv.OpGraphARM
}

// forwardReference returns the value of an id that may be defined later, outside functions. Until then it is
// an OpUnresolved.
func (d *Decoder) forwardReference(id uint32) ir.Value {
	e := d.entry(id)
	switch e.kind {
	case undefined:
		v := d.place(d.m.NewOp(spirv.OpUnresolved, 0, nil, nil))
		d.m.SetID(v, id)
		d.ids.forwardReferences = append(d.ids.forwardReferences, v)
		e.kind, e.handle = forwardValue, uint32(v)
	case forwardValue:
	case forwardStruct:
		return d.m.TypeValue(ir.Type(e.handle))
	default:
		return d.value(id)
	}
	return ir.Value(e.handle)
}

// checkReferences fails if anything refers to an id that was never defined.
func (d *Decoder) checkReferences() {
	for _, v := range d.ids.forwardReferences {
		if d.m.Code(v) == spirv.OpUnresolved {
			d.at = d.m.Pos(v).Offset() / 4
			d.failf("%s is never defined", d.describeID(d.m.ID(v)))
		}
	}
	for i := range d.annotations.list[1:] {
		if n := &d.annotations.list[1+i]; d.entry(n.target).kind < isValue {
			d.at = int(n.at)
			d.failf("%s is never defined", d.describeID(n.target))
		}
	}
}
