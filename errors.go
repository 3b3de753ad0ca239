package spvkit

import (
	"errors"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
)

// Why an input was refused. Test for them with [errors.Is].
var (
	ErrInvalid     = errors.New("the input is not valid SPIR-V")
	ErrUnsupported = errors.New("the input is valid, but the output format or the target cannot express it")
	ErrLimit       = errors.New("the input is beyond a limit")
	ErrInternal    = errors.New("a bug in spvkit")
)

// Error says why an input was refused.
type Error struct {
	// Diagnostics has at least one error. Notes follow what they are about.
	Diagnostics []Diagnostic
	cause       diag.Cause
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		lines[i] = d.String()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns ErrInvalid, ErrUnsupported, ErrLimit or ErrInternal.
func (e *Error) Unwrap() error {
	return [...]error{diag.Invalid: ErrInvalid, diag.Unsupported: ErrUnsupported, diag.Limit: ErrLimit, diag.Internal: ErrInternal}[e.cause]
}

// Severity says how much a diagnostic matters.
type Severity uint8

// The severities.
const (
	SeverityError Severity = iota
	SeverityWarning
	SeverityNote
)

// String returns "error", "warning" or "note".
func (s Severity) String() string { return diag.Severity(s).String() }

// Diagnostic is one message about an input.
type Diagnostic struct {
	Severity Severity
	// File is Options.Name.
	File string
	// Offset is in bytes, or -1 if the message is about the whole input.
	Offset int
	// Line and Column count from 1. They are zero if the input is a binary.
	Line, Column int
	Message      string
	// SourceLine is the text of that line.
	SourceLine string
	// VUID names the rule of Vulkan's that is broken, if it has such a name.
	VUID string
	// Origin is where in its source the shader breaks a rule of the validator, if the module says so.
	Origin Origin
}

// Origin is a place in the source that a module was compiled from.
type Origin struct {
	File string
	// Line and Column count from 1, and are zero if they are not known.
	Line, Column int
	// Text is that line, if the module holds its source.
	Text string
}

// String returns one line that is safe to print: "sky.mlir:3:8: error: ...".
func (d Diagnostic) String() string {
	report := diag.Report{Severity: diag.Severity(d.Severity), File: d.File, Offset: d.Offset, Line: d.Line, Column: d.Column, Message: d.Message}
	report.Detail.VUID = d.VUID
	return strings.TrimSuffix(string(report.Append(nil, false)), "\n")
}
