package lexer

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
)

// Pos returns the position in the file of an offset in Src.
func (l *Lexer) Pos(at int) diag.Pos { return diag.At(l.Offset + at) }

// ErrorAt returns an error at an offset, without aborting.
func (l *Lexer) ErrorAt(at int, format string, args ...any) diag.List {
	return diag.Errorf(diag.Invalid, l.Pos(at), format, args...)
}

// FailAt aborts with an error at an offset, followed by one for each entry of Context.
func (l *Lexer) FailAt(at int, format string, args ...any) {
	list := l.ErrorAt(at, format, args...)
	for _, message := range slices.Backward(l.Context) {
		list = append(list, l.ErrorAt(max(at, l.Start), "%s%s", l.opPrefix(), message)...)
	}
	diag.Abort(list)
}

// FailWithNote fails with a note at another offset.
func (l *Lexer) FailWithNote(at int, message string, noteAt int, note string) {
	list := l.ErrorAt(at, "%s", message)
	list[0].Notes = diag.List{{Severity: diag.Note, Pos: l.Pos(noteAt), Message: note}}
	diag.Abort(list)
}

// FailAfterPrevious aborts because something is missing. As in MLIR, the error is at the end of the previous
// token.
func (l *Lexer) FailAfterPrevious(format string, args ...any) {
	if l.PrevEnd == 0 {
		l.FailAt(l.Start, format, args...)
	}
	l.FailAt(l.PrevEnd, format, args...)
}

// FailInOp is FailAt with a message that starts by naming CustomOp, if that is set.
func (l *Lexer) FailInOp(at int, format string, args ...any) {
	l.FailAt(at, "%s%s", l.opPrefix(), fmt.Sprintf(format, args...))
}

func (l *Lexer) opPrefix() string {
	if l.CustomOp == "" {
		return ""
	}
	return "custom op '" + l.CustomOp + "' "
}
