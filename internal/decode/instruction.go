package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// instruction decodes, by the grammar alone, an instruction that becomes one op.
func (d *Decoder) instruction(code spirv.Op, operands []uint32) ir.Op {
	f := d.formOf(code)
	var typ ir.Type
	var id uint32
	if f.hasResult {
		typ, id, operands = d.result(f, operands)
	}
	d.args, d.lits = d.args[:0], d.lits[:0]
	switch {
	case code == spirv.OpFunctionCall && len(operands) > 0:
		d.args = append(d.args, d.promise(operands[0]))
		d.values(operands[1:])
	case f.hasOnlyIDs(len(operands)):
		d.values(operands)
	case code == spirv.OpExtInst, code == spirv.OpExtInstWithForwardRefsKHR:
		code = d.extended(code, operands)
	default:
		d.operands(code, operands)
	}
	if f.hasResult {
		return d.add(code, typ, id)
	}
	return d.m.AppendNew(d.block, code, typ, d.args, d.lits, d.origin(0))
}

// result splits the result id, and the result type if there is one, from the other operands.
func (d *Decoder) result(f *form, operands []uint32) (typ ir.Type, id uint32, rest []uint32) {
	switch {
	case f.hasType && len(operands) >= 2:
		if e := d.entry(operands[0]); e.kind == isType && e.used {
			return ir.Type(e.handle), operands[1], operands[2:]
		}
		return d.typeOf(operands[0]), operands[1], operands[2:]
	case f.hasType || len(operands) == 0:
		d.failf("operands are missing")
	}
	return 0, operands[0], operands[1:]
}

// add is append for an op that defines id.
func (d *Decoder) add(code spirv.Op, typ ir.Type, id uint32) ir.Op {
	var op ir.Op
	e := d.entry(id)
	switch {
	case e.kind == undefined:
		op = d.m.AppendNew(d.block, code, typ, d.args, d.lits, d.origin(id))
	case e.kind == promisedValue && d.body.function == 0:
		op = d.place(ir.Op(e.handle))
		d.m.Rewrite(op, code, typ, d.args, d.lits)
		d.m.Append(d.block, op)
	default:
		d.redefined(id)
	}
	d.bind(e, op)
	return op
}

// append adds an op with the operands in d.args and d.lits to the current block.
func (d *Decoder) append(code spirv.Op, typ ir.Type, id uint32) ir.Op {
	return d.m.AppendNew(d.block, code, typ, d.args, d.lits, d.origin(id))
}

func (d *Decoder) origin(id uint32) ir.Origin {
	return ir.Origin{Pos: words.Pos(d.at), Loc: d.loc, ID: id}
}

// values appends id operands to d.args.
func (d *Decoder) values(ids []uint32) {
	args, dense, regions := d.args, d.ids.dense, d.body.regions
	for _, id := range ids {
		if uint(id) < uint(len(dense)) && dense[id].kind == isValue && regions[dense[id].region].isOpen() {
			args = append(args, ir.Value(dense[id].handle))
		} else {
			args = append(args, d.value(id))
		}
	}
	d.args = args
}

// operands appends the operands of an instruction to d.args and d.lits.
func (d *Decoder) operands(code spirv.Op, operands []uint32) {
	switch f := d.formOf(code); {
	case len(operands) < int(f.ids):
		d.failf("operands are missing")
	case f.hasOnlyIDs(len(operands)):
		d.values(operands)
	case f.tail == literalsTail:
		d.values(operands[:f.ids])
		d.lits = append(d.lits, operands[f.ids:]...)
	default:
		d.values(operands[:f.ids])
		d.walk(code.Info().Operands[f.ids:], operands[f.ids:], d.value)
	}
}

// walk appends operands of any shape to d.args and d.lits.
func (d *Decoder) walk(shape []spirv.Operand, operands []uint32, value func(id uint32) ir.Value) {
	d.cursor.Start(shape)
	for len(operands) > 0 {
		kind, size := d.next(operands)
		if kind.Info().Category == spirv.CategoryId {
			v := value(operands[0])
			d.args = append(d.args, v)
		} else {
			d.lits = append(d.lits, operands[:size]...)
		}
		operands = operands[size:]
	}
	d.finish()
}

// next checks the operand at the cursor, and returns its kind and its size in words.
func (d *Decoder) next(operands []uint32) (spirv.Kind, int) {
	kind := d.cursor.Next()
	switch kind {
	case spirv.KindNone:
		d.failf("there are too many operands")
	case spirv.KindLiteralString:
		size := spirv.StringWords(operands)
		if size == 0 {
			d.failf("a string has no end")
		}
		return kind, size
	}
	if !d.cursor.Literal(kind, operands[0]) {
		d.failf("%d is no known %s", operands[0], kind)
	}
	return kind, 1
}

// finish fails if the cursor expects more operands.
func (d *Decoder) finish() {
	if !d.cursor.Complete() {
		d.failf("operands are missing")
	}
}

// extended decodes the operands of an OpExtInst, and returns the code that it gets.
func (d *Decoder) extended(code spirv.Op, operands []uint32) spirv.Op {
	d.need(operands, 2, len(operands))
	imported := d.value(operands[0])
	if d.m.Code(imported) != spirv.OpExtInstImport {
		d.failf("%s is no OpExtInstImport", d.label(operands[0]))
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
	if code == spirv.OpNoLine {
		d.need(operands, 0, 0)
		d.loc = 0
		return
	}
	d.need(operands, 3, 3)
	file := d.value(operands[0])
	if d.m.Code(file) != spirv.OpString {
		d.failf("the file %s is no OpString", d.label(operands[0]))
	}
	name, ok := d.notes.files[file]
	if !ok {
		name, _ = spirv.DecodeString(d.m.Lits(file))
		d.notes.files[file] = name
	}
	d.loc = d.m.FileLoc(name, operands[1], operands[2])
}
