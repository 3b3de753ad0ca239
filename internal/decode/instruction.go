package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// instruction decodes, by the grammar alone, the current instruction, which becomes one op.
func (d *Decoder) instruction() ir.Op {
	d.instructions(d.layoutOf(words.Op(d.words[d.at])), d.at)
	return d.latest
}

// instructions decodes the current instruction, which has the layout f and becomes one op, and the ordinary ones that follow it
// short of the word end. It returns the word after them.
func (d *Decoder) instructions(f *opLayout, end int) int {
	for {
		if lits := d.readByLayout(f); lits < 0 {
			d.readByGrammar(f)
		} else if lits < d.next {
			d.op.Lits = d.m.ListLits(d.words[lits:d.next])
		}
		if f.head == 0 {
			d.latest = d.m.Make(&d.op)
		} else {
			d.latest = d.addResult()
		}

		if d.next >= end {
			return d.next
		}
		if f = &d.layouts[words.Op(d.words[d.next])]; f.role != ordinary {
			return d.next
		}
		d.at = d.next
	}
}

// readByLayout fills d.op from the current instruction, if its layout describes it and its ids are at hand. It returns
// the word at which the literals start, or -1 if it takes more than that.
//
// Most of a module passes through here. A call or a slice of the words would double its cost.
func (d *Decoder) readByLayout(f *opLayout) (lits int) {
	code, at, op := d.words, d.at, &d.op
	start, next := at+int(f.start), at+words.Size(code[at])
	d.next, op.Code, op.Type, op.ID, op.Pos, op.Lits = next, f.code, 0, 0, words.Pos(at), 0
	lits = f.leadingIDs(code, start, next)
	room, entries, count := d.m.ArgRoom(), d.ids.dense, uint(lits-start)
	if count > ir.RoomForArgs || room == nil {
		return -1
	}
	if f.head > 0 {
		op.ID = code[start-1]
	}
	if f.head > 1 {
		id := uint(code[at+1])
		if id >= uint(len(entries)) || entries[id].kind != isType {
			return -1
		}
		entries[id].used, op.Type = true, ir.Type(entries[id].handle)
	}
	for i := range count {
		id := uint(code[start+int(i)])
		if id >= uint(len(entries)) || !d.body.isOpen[entries[id].scope] {
			return -1
		}
		room[i] = ir.Value(entries[id].handle)
	}
	op.Args = d.m.TakeArgs(int(count))
	return lits
}

// readByGrammar fills d.op from the current instruction, whatever that is.
func (d *Decoder) readByGrammar(f *opLayout) {
	code, operands := d.read(d.at)
	d.need(operands, int(f.head), len(operands))
	if f.head > 0 {
		d.op.ID = operands[f.head-1]
	}
	if f.head > 1 {
		d.op.Type = d.typeOf(operands[0])
	}
	d.clearOperands()
	switch operands = operands[f.head:]; {
	case code == spirv.OpFunctionCall && len(operands) > 0:
		d.args = append(d.args, d.forwardReference(operands[0]))
		d.values(operands[1:])
	case code == spirv.OpExtInst, code == spirv.OpExtInstWithForwardRefsKHR:
		d.op.Code = d.extended(code, operands)
	default:
		if d.operands(code, operands); code == spirv.OpCopyLogical && d.joinsTwins(operands) {
			d.op.Code = spirv.OpCopyObject
		}
	}
	d.op.Args, d.op.Lits = d.m.ListArgs(d.args), d.m.ListLits(d.lits)
}

func (d *Decoder) clearOperands() {
	d.args = d.args[:0]
	d.lits = d.lits[:0]
}

// joinsTwins reports whether the operand and the result of the current instruction have two types that are declared alike, and so are one in the IR.
func (d *Decoder) joinsTwins(operands []uint32) bool {
	return len(d.args) == 1 && d.m.Type(d.args[0]) == d.op.Type && d.words[d.definition(operands[0])+1] != d.words[d.at+1]
}

// add appends an op without Args that defines an id.
func (d *Decoder) add(code spirv.Op, typ ir.Type, id uint32, lits ...uint32) ir.Op {
	d.describeOp(code, typ, id, nil, lits)
	return d.addResult()
}

// describeOp fills d.op for the current instruction.
func (d *Decoder) describeOp(code spirv.Op, typ ir.Type, id uint32, args []ir.Value, lits []uint32) {
	op := &d.op
	op.Code, op.Type, op.ID, op.Pos, op.Args, op.Lits = code, typ, id, words.Pos(d.at), d.m.ListArgs(args), d.m.ListLits(lits)
}

// addResult creates d.op, and binds its result id to it.
func (d *Decoder) addResult() (op ir.Op) {
	e := d.entry(d.op.ID)
	if e.kind == undefined {
		op = d.m.Make(&d.op)
	} else {
		op = d.resolveForwardReference(e)
	}
	d.bind(e, op)
	return op
}

// resolveForwardReference turns the OpUnresolved that stood for the id of d.op into that op.
func (d *Decoder) resolveForwardReference(e *idEntry) ir.Op {
	if e.kind != forwardValue || d.body.function != 0 {
		d.failRedefined(d.op.ID)
	}
	op := d.place(ir.Op(e.handle))
	d.m.Remake(op, &d.op)
	d.m.Append(d.op.Block, op)
	return op
}

// append adds an op with d.args and d.lits to the current block.
func (d *Decoder) append(code spirv.Op, typ ir.Type, id uint32) ir.Op {
	d.describeOp(code, typ, id, d.args, d.lits)
	return d.m.Make(&d.op)
}

// extended decodes the operands of an OpExtInst, and returns the code that it gets.
func (d *Decoder) extended(code spirv.Op, operands []uint32) spirv.Op {
	d.need(operands, 2, len(operands))
	imported := d.value(operands[0])
	if d.m.Code(imported) != spirv.OpExtInstImport {
		d.failf("%s is no OpExtInstImport", d.describeID(operands[0]))
	}
	set := d.imports.Get(imported)
	known := set.set.Op(operands[1])
	if known == spirv.OpNone && !set.nonSemantic {
		d.failf("%s has no instruction %d", set.set.ImportName(), operands[1])
	}
	if code == spirv.OpExtInst && (set.set == spirv.SetGLSL || set.set == spirv.SetOpenCL) {
		code = known
	} else {
		d.args, d.lits = append(d.args, imported), append(d.lits, operands[1])
	}
	if set.nonSemantic {
		d.values(operands[2:])
	} else {
		d.operands(known, operands[2:])
	}
	return code
}

// line applies an OpLine or an OpNoLine.
func (d *Decoder) line(code spirv.Op, operands []uint32) {
	if d.m.Tick(); code == spirv.OpNoLine {
		d.need(operands, 0, 0)
		d.op.Loc = 0
		return
	}
	d.need(operands, 3, 3)
	file := d.value(operands[0])
	if d.m.Code(file) != spirv.OpString {
		d.failf("the file %s is no OpString", d.describeID(operands[0]))
	}
	name, ok := d.annotations.files[file]
	if !ok {
		name, _ = spirv.DecodeString(d.m.Lits(file))
		if d.annotations.files == nil {
			d.annotations.files = map[ir.Value]string{}
		}
		d.annotations.files[file] = name
	}
	d.op.Loc = d.m.FileLoc(name, operands[1], operands[2])
}
