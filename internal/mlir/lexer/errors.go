package lexer

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
)

func (l *Lexer) Pos(at int) diag.Pos { return diag.At(l.Offset + at) }

func (l *Lexer) ErrorAt(at int, format string, args ...any) diag.List {
	return diag.Errorf(diag.Invalid, l.Pos(at), format, args...)
}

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

// FailAfterPrevious reports that something is missing. As in MLIR, that is after the previous token.
func (l *Lexer) FailAfterPrevious(format string, args ...any) {
	if l.PrevEnd == 0 {
		l.FailAt(l.Start, format, args...)
	}
	l.FailAt(l.PrevEnd, format, args...)
}

// FailInOp fails with a message that names the op whose syntax is being read, if any.
func (l *Lexer) FailInOp(at int, format string, args ...any) {
	l.FailAt(at, "%s%s", l.opPrefix(), fmt.Sprintf(format, args...))
}

func (l *Lexer) opPrefix() string {
	if l.CustomOp == "" {
		return ""
	}
	return "custom op '" + l.CustomOp + "' "
}
