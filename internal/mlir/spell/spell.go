// Package spell writes types, attributes, locations and names as MLIR does, for the
// printer and for messages that must match MLIR's. It knows nothing of ops. It assumes
// only that each attribute has the parts that its kind calls for, so it can describe
// a module that has not been verified.
package spell

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
)

// Type spells t for a message.
func Type(m *ir.Module, t ir.Type) string {
	s := New(m, ir.MaxMessageText)
	s.p.Type(t)
	return s.p.Message()
}

// Attr spells a for a message.
func Attr(m *ir.Module, a ir.Attr) string {
	s := New(m, ir.MaxMessageText)
	s.attr(a, withType)
	return s.p.Message()
}

// A Speller appends the text of a module's types, attributes and locations to a buffer.
type Speller struct{ p ir.TypePrinter }

// New returns a Speller that stops writing once a buffer is longer than limit.
// The caller checks the length to learn whether the text is complete.
func New(m *ir.Module, limit int) *Speller {
	s := &Speller{ir.TypePrinter{M: m, Limit: limit}}
	s.p.Operands = typeOperands{s}
	return s
}

// AppendType appends the text of t.
func (s *Speller) AppendType(dst []byte, t ir.Type) []byte {
	s.p.Out = dst
	s.p.Type(t)
	return s.p.Out
}

// AppendAttr appends the text of a.
func (s *Speller) AppendAttr(dst []byte, a ir.Attr) []byte {
	s.p.Out = dst
	s.attr(a, withType)
	return s.p.Out
}

// AppendLoc appends what stands inside "loc(...)". Each location nested in loc is
// written as the name that alias returns for it, unless alias is nil or the name is empty.
func (s *Speller) AppendLoc(dst []byte, loc ir.Attr, alias func(ir.Attr) string) []byte {
	s.p.Out = dst
	s.loc(loc, alias)
	return s.p.Out
}

// typeOperands lets a type hold any attribute of MLIR.
type typeOperands struct{ s *Speller }

func (o typeOperands) Attr(a ir.Attr, typed bool) {
	if typed {
		o.s.attr(a, withType)
	} else {
		o.s.attr(a, withoutType)
	}
}

func (o typeOperands) Value(v ir.Value) { o.s.value(v) }

func (s *Speller) text(text string) { s.p.Out = append(s.p.Out, text...) }

func (s *Speller) number(n uint64) { s.p.Out = strconv.AppendUint(s.p.Out, n, 10) }

func (s *Speller) comma(i int) {
	if i > 0 {
		s.text(", ")
	}
}
