// Package decode builds the IR, in its direct form, from the words of a module.
//
// It checks what the IR cannot hold: the shape of each instruction, the order
// of sections, that ids are defined once and before their use, and that phis
// match their edges. Every other rule is the verifier's.
//
// It assumes only that the instructions are framed, as package words checks.
package decode

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// A Decoder decodes modules one after another. The zero Decoder is ready to
// use, and keeps its memory between modules.
type Decoder struct {
	// SpillEarly lowers the allowance for values that leave their constructs as results (see spill.go).
	// It saves time and memory where the module need not be written again with the same instructions.
	SpillEarly bool

	m     *ir.Module
	words []uint32
	// largest is the size in words of the largest module for which memory was reserved.
	largest int

	at   int // the first word of the current instruction
	next int // the word after it
	// op is the op being built. Its Block is where ops are appended, and its Loc comes from the current OpLine.
	op      ir.OpState
	args    []ir.Value // its operands
	lits    []uint32
	latest  ir.Op // the op that Decoder.instructions has made last
	section section

	ids         idTable
	annotations annotationTable
	types       typeTable
	body        body
	imports     ir.Table[ir.Op, importedSet]
	// postponed lists the ops that name what comes later, and so get their operands last.
	postponed []ir.Op

	layouts [spirv.NumOps]opLayout
	cursor  spirv.Cursor
}

// Decode replaces the content of m by the module in code, which is a result of words.Read.
func (d *Decoder) Decode(m *ir.Module, code []uint32) (err error) {
	defer diag.Catch(&err)
	defer func() { d.words = nil }() // they may be the memory of the caller
	m.Reset()
	m.Form, m.InputSize = ir.DirectForm, 4*len(code)
	d.m, d.words, d.at, d.op.Loc, d.section = m, code, 0, 0, 0
	d.reserve()
	d.header()
	d.ids.reset(code[words.Bound], len(code))
	d.annotations.reset()
	d.types.reset()
	d.body.reset()
	d.imports.Reset(0)
	d.postponed = d.postponed[:0]

	d.globals()
	d.at = 0
	if len(m.Lits(m.Root)) == 0 {
		d.failf("the module has no OpMemoryModel")
	}
	d.finishPostponed()
	d.checkReferences()
	d.keepUnusedTypes()
	return nil
}

func (d *Decoder) header() {
	version := spirv.Version(d.words[words.Version])
	if version < spirv.Version1_0 || version > spirv.Version1_6 || version&0xff != 0 {
		d.failf("the header has the version %#x; SPIR-V 1.0 to 1.6 are known", uint32(version))
	}
	if bound := d.words[words.Bound]; bound > diag.MaxIDBound {
		d.failLimit("the id bound is %d, above the limit of %d; renumber the ids, as spvkit dis and then spvkit as do", bound, diag.MaxIDBound)
	}
	m := d.m
	m.Root = m.NewOp(spirv.OpModule, 0, nil, nil)
	d.op.Block = m.AddBlock(m.Root)
	header := m.Header(m.Root)
	header.Version, header.Generator = version, d.words[words.Generator]
}

// read makes the instruction at a word the current one, and returns it with its operands.
func (d *Decoder) read(at int) (spirv.Op, []uint32) {
	d.at = at
	first := d.words[at]
	return words.Op(first), d.words[at+1 : at+words.Size(first)]
}

// need fails unless the number of operand words is between least and most.
func (d *Decoder) need(operands []uint32, least, most int) {
	if len(operands) < least || len(operands) > most {
		d.failOperandCount(len(operands) < least)
	}
}

func (d *Decoder) failOperandCount(tooFew bool) {
	if tooFew {
		d.failf("operands are missing")
	}
	d.failf("there are too many operands")
}

// place gives op the position of the current instruction.
func (d *Decoder) place(op ir.Op) ir.Op {
	d.m.SetPlace(op, words.Pos(d.at), d.op.Loc)
	return op
}

// failf does not return. It is small enough to be inlined, so that the compiler knows that.
func (d *Decoder) failf(format string, args ...any) { diag.Abort(d.fault(diag.Invalid, format, args)) }

func (d *Decoder) failLimit(format string, args ...any) {
	diag.Abort(d.fault(diag.Limit, format, args))
}

func (d *Decoder) fault(cause diag.Cause, format string, args []any) diag.List {
	message := fmt.Sprintf(format, args...)
	if d.at == 0 {
		return diag.Errorf(cause, 0, "%s", message)
	}
	return diag.Errorf(cause, words.Pos(d.at), "%s: %s", d.describe(), message)
}

// describe names the current instruction in the shader's own terms.
func (d *Decoder) describe() string {
	text := "an instruction"
	if code := words.Op(d.words[d.at]); code != spirv.OpNone {
		text = code.String()
		if id, ok := d.resultID(d.at); ok {
			text += " " + d.describeID(id)
		}
	}
	if d.body.function != 0 && d.at > d.body.start {
		text += " in function " + d.m.Label(d.body.function)
	}
	return text
}

// resultID returns the id that the instruction at a word defines, and whether there is one.
func (d *Decoder) resultID(at int) (uint32, bool) {
	info, index := words.Op(d.words[at]).Info(), 1
	if info.HasType {
		index++
	}
	if !info.HasResult || index >= words.Size(d.words[at]) {
		return 0, false
	}
	return d.words[at+index], true
}
