package asm

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// comments is the state of the comments that PrintOptions.Offsets and Comments add.
type comments struct {
	column      int // of the comment on the line before, to line up with
	decorations map[uint32][]byte
	// Which sections have had their heading.
	debug, annotations, types bool
}

// heading writes the title of the section or function that the current instruction starts.
func (p *printer) heading() {
	section := func(done *bool, title string) {
		if !*done {
			*done = true
			p.text("\n")
			p.indent(opcodeColumn)
			p.text(title)
		}
	}
	switch class := p.op.Info().Class; {
	case p.op == spirv.OpFunction:
		if p.Nested {
			p.text("\n")
		}
		section(new(bool), "; Function ")
		p.out = append(p.ids.appendName(p.out, p.result), '\n')
	case class == spirv.ClassAnnotation && p.op != spirv.OpDecorationGroup:
		section(&p.comments.annotations, "; Annotations\n")
	case class == spirv.ClassDebug:
		section(&p.comments.debug, "; Debug Information\n")
	case class == spirv.ClassTypeDeclaration && p.result != 0:
		section(&p.comments.types, "; Types, variables and constants\n")
	}
}

// comment ends the current line with a comment on its offset, id and decorations, if it needs one.
func (p *printer) comment() {
	var buffer [64]byte
	note := buffer[:0]
	if p.Offsets {
		note = fmt.Appendf(note, ", 0x%08x", p.pos.Offset())
	}
	if p.Comments {
		if p.op == spirv.OpName {
			note = appendWord(append(note, ", id %"...), p.operands[0])
		}
		p.rememberDecoration()
		note = append(note, p.comments.decorations[p.result]...)
	}
	if len(note) == 0 {
		p.comments.column = 0
		return
	}
	const least, mostKept = 50, 256
	width := visibleWidth(p.out[p.line:], p.Color)
	column := (max(width+2, p.comments.column, least) + 3) &^ 3
	p.comments.column = min(column, mostKept)
	p.text(strings.Repeat(" ", column-width))
	p.text("; ")
	p.paint(grey)
	p.out = append(p.out, note[len(", "):]...)
	p.paint(reset)
}

// rememberDecoration keeps the text of an OpDecorate for the line that defines its target.
func (p *printer) rememberDecoration() {
	if p.op != spirv.OpDecorate {
		return
	}
	if p.comments.decorations == nil {
		p.comments.decorations = map[uint32][]byte{}
	}
	out, colored := p.out, p.Color
	p.out, p.Color = append(p.comments.decorations[p.operands[0]], ','), false
	rest := p.operands[1:]
	for _, f := range p.fields[1:] {
		p.text(" ")
		p.field(f, rest)
		rest = rest[f.size:]
	}
	// A line break in a string would end the comment.
	start := len(p.comments.decorations[p.operands[0]])
	copy(p.out[start:], bytes.ReplaceAll(p.out[start:], []byte("\n"), []byte(" ")))
	p.comments.decorations[p.operands[0]] = p.out
	p.out, p.Color = out, colored
}

func visibleWidth(line []byte, colored bool) int {
	if !colored {
		return len(line)
	}
	width, inEscape := 0, false
	for _, c := range line {
		switch {
		case c == '\x1b' || inEscape:
			inEscape = c != 'm'
		default:
			width++
		}
	}
	return width
}
