// Package diag holds positions and diagnostics. A position is one integer, and
// becomes a line and column only when a diagnostic is shown.
//
// It assumes nothing of the input, and makes its text safe to print.
package diag

import (
	"fmt"
	"strings"
)

// Pos is a byte offset in the input plus one. The zero Pos is no position.
type Pos uint32

// At returns the position of a byte offset.
func At(offset int) Pos { return Pos(offset + 1) }

// Offset returns the byte offset of p, or -1.
func (p Pos) Offset() int { return int(p) - 1 }

// Severity says how much a diagnostic matters.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
	Note
	Remark
)

func (s Severity) String() string { return [...]string{"error", "warning", "note", "remark"}[s] }

// Cause tells the kinds of error apart.
type Cause uint8

// The causes.
const (
	Invalid     Cause = iota // the input breaks a rule
	Unsupported              // it is valid, but the output format cannot express it
	Limit                    // it is beyond one of the stated limits
	Internal                 // a bug in spvkit
)

// Diagnostic is one message about the input.
type Diagnostic struct {
	Severity Severity
	Cause    Cause
	Pos      Pos
	Message  string
	Notes    []Diagnostic
	// Detail is what the validator adds, or nil.
	Detail *Detail
}

// Detail is the rule that a module breaks, and the place in the shader's source where it does.
type Detail struct {
	VUID string
	Origin
}

// Origin is a place in the source that a module was compiled from. Its Line is zero if there is none.
type Origin struct {
	File         string
	Line, Column int
	Text         string // of that line, if the module holds it
}

// List is diagnostics in the order found. It is the type of every error that
// is about the input.
type List []Diagnostic

// Errorf returns a list of one error.
func Errorf(cause Cause, pos Pos, format string, args ...any) List {
	return List{{Cause: cause, Pos: pos, Message: fmt.Sprintf(format, args...)}}
}

func (l List) Error() string {
	messages := make([]string, len(l))
	for i, d := range l {
		messages[i] = d.Message
	}
	return strings.Join(messages, "\n")
}

// Err returns l if it holds an error, and otherwise nil.
func (l List) Err() error {
	for _, d := range l {
		if d.Severity == Error {
			return l
		}
	}
	return nil
}

// abort carries a List up the stack.
type abort struct{ list List }

// Abort leaves a recursive reader or writer at once. The function that began
// the work must defer Catch.
func Abort(l List) { panic(abort{l}) }

// Catch stores in err the list that was given to Abort. Other panics go on.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case abort:
		*err = r.list
	default:
		panic(r)
	}
}
