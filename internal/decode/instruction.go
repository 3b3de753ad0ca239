package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// instruction decodes, by the grammar alone, an instruction that becomes one op.
func (d *Decoder) instruction(code spirv.Op, operands []uint32) ir.Op {
	return d.instructionWithLayout(d.layoutOf(code), code, operands)
}

// instructionWithLayout is instruction for a caller that has the layout already. The op gets the given code,
// which may differ from the layout's.
func (d *Decoder) instructionWithLayout(f *opLayout, code spirv.Op, operands []uint32) ir.Op {
	op := &d.op
	op.Code, op.Type, op.ID, op.Pos = code, 0, 0, words.Pos(d.at)
	d.need(operands, int(f.head), len(operands))
	switch f.head {
	case 2:
		op.Type, op.ID = d.typeOf(operands[0]), operands[1]
	case 1:
		op.ID = operands[0]
	}
	operands = operands[f.head:]

	d.clearOperands()
	var lits []uint32
	if ids := f.leadingIDs(operands); ids < 0 {
		d.irregular(f.code, operands)
		lits = d.lits
	} else {
		d.values(operands[:ids])
		lits = operands[ids:]
	}
	if f.head == 0 {
		return d.m.Make(op, d.args, lits)
	}
	if code == spirv.OpCopyLogical && d.joinsTwins(operands) {
		op.Code = spirv.OpCopyObject
	}
	return d.addResult(lits)
}

// joinsTwins reports whether the operand and the result of the current instruction have two types that are declared alike, and so are one in the IR.
func (d *Decoder) joinsTwins(operands []uint32) bool {
	return len(d.args) == 1 && d.m.Type(d.args[0]) == d.op.Type && d.words[d.definition(operands[0])+1] != d.words[d.at+1]
}

func (d *Decoder) clearOperands() {
	d.args = d.args[:0]
	d.lits = d.lits[:0]
}

// irregular decodes operands that the layout alone does not describe.
func (d *Decoder) irregular(code spirv.Op, operands []uint32) {
	switch {
	case code == spirv.OpFunctionCall && len(operands) > 0:
		d.args = append(d.args, d.forwardReference(operands[0]))
		d.values(operands[1:])
	case code == spirv.OpExtInst, code == spirv.OpExtInstWithForwardRefsKHR:
		d.op.Code = d.extended(code, operands)
	default:
		d.operands(code, operands)
	}
}

// add appends an op with d.args and d.lits that defines an id.
func (d *Decoder) add(code spirv.Op, typ ir.Type, id uint32) ir.Op {
	d.op.Code, d.op.Type, d.op.ID, d.op.Pos = code, typ, id, words.Pos(d.at)
	return d.addResult(d.lits)
}

// addResult creates d.op, and binds its result id to it.
func (d *Decoder) addResult(lits []uint32) (op ir.Op) {
	e := d.entry(d.op.ID)
	if e.kind == undefined {
		op = d.m.Make(&d.op, d.args, lits)
	} else {
		op = d.resolveForwardReference(e, lits)
	}
	d.bind(e, op)
	return op
}

// resolveForwardReference turns the OpUnresolved that stood for the id of d.op into that op.
func (d *Decoder) resolveForwardReference(e *idEntry, lits []uint32) ir.Op {
	if e.kind != forwardValue || d.body.function != 0 {
		d.failRedefined(d.op.ID)
	}
	op := d.place(ir.Op(e.handle))
	d.m.Rewrite(op, d.op.Code, d.op.Type, d.args, lits)
	d.m.Append(d.op.Block, op)
	return op
}

// append adds an op with d.args and d.lits to the current block.
func (d *Decoder) append(code spirv.Op, typ ir.Type, id uint32) ir.Op {
	d.op.Code, d.op.Type, d.op.ID, d.op.Pos = code, typ, id, words.Pos(d.at)
	return d.m.Make(&d.op, d.args, d.lits)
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
