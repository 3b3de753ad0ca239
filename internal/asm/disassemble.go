package asm

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// PrintOptions says how to disassemble. The zero value is the default of spirv-dis.
type PrintOptions struct {
	RawIDs      bool // %12 in place of friendly names
	NoHeader    bool
	NoIndent    bool
	Offsets     bool // the byte offset of each instruction, as a comment
	Comments    bool // headings for sections, and decorations beside what they decorate
	Nested      bool // indent blocks by their place in structured control flow
	Reorder     bool // print blocks in the order of structured control flow
	Color       bool
	KeepUnknown bool // OpUnknown(opcode, word count) for an unknown opcode, extended instruction or enumerant
	// Terminal shows control characters in strings as \xNN, which does not assemble to the same.
	Terminal bool
	Poller   diag.Poller
}

type printer struct {
	parser
	PrintOptions
	out      []byte
	line     int // where the current line starts in out
	limit    int // of len(out)
	nesting  int // the level of the current block plus one, or 0
	comments comments
}

const opcodeColumn = 15

// Disassemble appends the text of a module to dst.
func Disassemble(dst []byte, module []uint32, o PrintOptions) (_ []byte, err error) {
	defer diag.Catch(&err)
	if len(module) < words.HeaderSize {
		fail(0, "the module is cut short: its header has %d of %d words", len(module), words.HeaderSize)
	}
	const bytesPerWord = 12 // of a typical disassembly
	p := printer{PrintOptions: o, out: slices.Grow(dst, bytesPerWord*len(module))}
	p.limit = len(dst) + diag.MaxOutput(4*len(module))
	p.prescan(module)
	if !o.NoHeader {
		p.header(module)
	}
	for at := words.HeaderSize; at < len(module); {
		p.Poller.Tick()
		if p.parse(module, at); p.op == spirv.OpLabel && (o.Nested || o.Reorder) {
			at = p.function(module, at)
		} else {
			p.print()
			at += len(p.words)
		}
	}
	return p.out, nil
}

// prescan checks the shape of each instruction, and learns the types and names of ids.
func (p *printer) prescan(module []uint32) {
	p.keepUnknown = p.KeepUnknown
	p.ids = idTable{make([]idEntry, min(uint64(module[words.Bound]), uint64(len(module)))), map[uint32]*idEntry{}}
	names := friendlyNamer{ids: &p.ids, taken: map[string]int{}, budget: p.limit}
	for at := words.HeaderSize; at < len(module); at += len(p.words) {
		p.Poller.Tick()
		p.parse(module, at)
		p.define()
		if !p.RawIDs {
			names.visit(&p.instruction)
		}
	}
}

func (p *printer) header(module []uint32) {
	tool, toolVersion := module[words.Generator]>>16, module[words.Generator]&0xffff
	name := fmt.Sprintf("Unknown(%d)", tool)
	if int(tool) < len(generators) {
		name = generators[tool]
	}
	p.out = fmt.Appendf(p.out, "; SPIR-V\n; Version: %s\n; Generator: %s; %d\n; Bound: %d\n; Schema: %d\n",
		spirv.Version(module[words.Version]), name, toolVersion, module[words.Bound], module[words.Schema])
}

// print writes the current instruction.
func (p *printer) print() {
	if p.Comments {
		p.heading()
	}
	if p.opaque {
		p.unknownInstruction()
		return
	}
	if p.nesting > 0 && p.op == spirv.OpLabel {
		p.text("\n")
		p.nesting--
	}
	p.line = len(p.out)
	p.resultID()
	for range p.nesting {
		p.text("  ")
	}
	p.text(p.op.String())
	if p.typ != 0 {
		p.text(" ")
		p.field(field{kind: spirv.KindIdRef}, p.words[1:])
	}
	rest := p.operands
	for _, f := range p.fields {
		p.text(" ")
		p.field(f, rest)
		if rest = rest[f.size:]; len(p.out) > p.limit {
			break
		}
	}
	if p.Offsets || p.Comments {
		p.comment()
	}
	if p.text("\n"); len(p.out) > p.limit {
		diag.Abort(diag.Errorf(diag.Limit, p.pos, "the text grows too large for the module's size; use --raw-id"))
	}
}

func (p *printer) unknownInstruction() {
	p.indent(opcodeColumn)
	p.out = fmt.Appendf(p.out, "OpUnknown(%d, %d)", p.words[0]&0xffff, len(p.words))
	for _, w := range p.words[1:] {
		p.out = appendWord(append(p.out, ' '), w)
	}
	p.text("  ; note: ID bound may be incorrect after reassembly\n")
}

func (p *printer) resultID() {
	if p.result == 0 {
		p.indent(opcodeColumn)
		return
	}
	var buffer [opcodeColumn]byte
	name := p.ids.appendName(buffer[:0], p.result)
	p.paint(blue)
	p.indent(opcodeColumn - len("% = ") - len(name))
	p.out = append(append(p.out, '%'), name...)
	p.paint(reset)
	p.text(" = ")
}

// field writes the operand at the start of rest.
func (p *printer) field(f field, rest []uint32) {
	switch category := f.kind.Info().Category; {
	case category == spirv.CategoryId:
		p.paint(yellow)
		p.out = p.ids.appendName(append(p.out, '%'), rest[0])
	case category == spirv.CategoryValueEnum:
		p.text(f.kind.Enumerant(rest[0]).Name)
	case category == spirv.CategoryBitEnum:
		p.text(f.kind.Format(rest[0]))
	case f.kind == spirv.KindLiteralString:
		p.string(rest)
	case f.kind == spirv.KindLiteralSpecConstantOpInteger:
		p.paint(red)
		p.text(spirv.CoreOp(rest[0]).String()[len("Op"):])
	case isPrintedByName(f.extended):
		p.paint(red)
		p.text(f.extended.String())
	case f.kind == spirv.KindLiteralExtInstInteger:
		p.paint(red)
		p.out = appendWord(p.out, rest[0])
	default:
		p.paint(red)
		p.out = f.number.appendLiteral(p.out, rest[:f.size])
	}
	p.paint(reset)
}

// isPrintedByName leaves out the sets whose instructions spirv-as takes only by number.
func isPrintedByName(extended spirv.Op) bool {
	set := extended.Info().Set
	return set != spirv.SetUnknown && set != spirv.SetDebugPrintf && set != spirv.SetDebugBreak
}

func (p *printer) string(literal []uint32) {
	p.text(`"`)
	p.paint(green)
	start := len(p.out)
	if p.out = appendString(p.out, literal, true); p.Terminal {
		p.out = diag.AppendPrintable(p.out[:start], slices.Clone(p.out[start:]))
	}
	p.paint(reset)
	p.text(`"`)
}

// appendString appends the literal string at the start of words.
func appendString(dst []byte, words []uint32, escape bool) []byte {
	for _, w := range words {
		for range 4 {
			c := byte(w)
			if c == 0 {
				return dst
			}
			if escape && (c == '"' || c == '\\') {
				dst = append(dst, '\\')
			}
			dst, w = append(dst, c), w>>8
		}
	}
	return dst
}

func (p *printer) text(text string) { p.out = append(p.out, text...) }

func (p *printer) indent(width int) {
	if !p.NoIndent && width > 0 {
		p.text("               "[:width])
	}
}

type color string

const (
	reset  color = "\x1b[0m"
	grey   color = "\x1b[1;30m"
	red    color = "\x1b[31m"
	green  color = "\x1b[32m"
	yellow color = "\x1b[33m"
	blue   color = "\x1b[34m"
)

func (p *printer) paint(c color) {
	if p.Color {
		p.out = append(p.out, c...)
	}
}
