package writer

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

func (w *Writer) text(s string)   { w.out = append(w.out, s...) }
func (w *Writer) char(c byte)     { w.out = append(w.out, c) }
func (w *Writer) number(n uint32) { w.out = appendNumber(w.out, n) }

func appendNumber(out []byte, n uint32) []byte {
	switch {
	case n < 10:
		return append(out, '0'+byte(n))
	case n >= 100:
		out = appendNumber(out, n/100)
	}
	return append(out, '0'+byte(n/10%10), '0'+byte(n%10))
}

// A chunk moves through a register. Short text is copied as a whole one and then cut to size, which is much quicker than append.
type chunk [16]byte

func (w *Writer) name(n name) {
	text := (*[1 + len(chunk{})]byte)(w.names.text[n : int(n)+1+len(chunk{})])
	if at := len(w.out); int(text[0]) <= len(chunk{}) && at+len(chunk{}) <= cap(w.out) {
		*(*chunk)(w.out[at : at+len(chunk{})]) = chunk(text[1:])
		w.out = w.out[:at+int(text[0])]
	} else {
		w.out = append(w.out, w.names.bytes(n)...)
	}
}

// comma separates the item at index i of a list from the one before.
func (w *Writer) comma(i int) {
	if i > 0 {
		w.out = append(w.out, ',', ' ')
	}
}

// line starts a line with s.
func (w *Writer) line(s string) {
	w.startLine()
	w.text(s)
}

func (w *Writer) startLine() {
	w.checkSize()
	w.out = ir.AppendSpaces(w.out, 2*w.indent)
}

// endParagraph ends the text so far with exactly one empty line.
func (w *Writer) endParagraph() {
	for w.out[len(w.out)-1] == '\n' {
		w.out = w.out[:len(w.out)-1]
	}
	w.text("\n\n")
}

// checkSize fails if the text is too long, and polls each time it has grown by a few pages.
func (w *Writer) checkSize() {
	if len(w.out) > w.nextCheck {
		w.checkNow()
	}
}

func (w *Writer) checkNow() {
	w.m.Poll()
	if w.nextCheck = min(w.limit, len(w.out)+32<<10); len(w.out) > w.limit {
		w.fail(diag.Limit, "the WGSL would be longer than %d bytes; make the shader's constants smaller", w.limit)
	}
}
