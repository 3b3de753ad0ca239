package cli

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// safeFor returns text as it may be written to a file: for a terminal, with nothing that it would obey.
func safeFor(file *os.File, text []byte) []byte {
	if isTerminal(file) {
		return diag.AppendPrintable(nil, text)
	}
	return text
}

var useColour = sync.OnceValue(func() bool {
	return isTerminal(os.Stderr) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
})

// report prints the diagnostics in err, which may be warnings alone. It returns
// errRefused if there is an error among them.
func report(source diag.Source, err error) error {
	os.Stderr.Write(appendError(nil, source, err))
	if diag.ListOf(err).Err() != nil {
		return errRefused
	}
	return nil
}

// appendError appends the text of an error of the library, or of one about source.
func appendError(text []byte, source diag.Source, err error) []byte {
	if refusal, ok := errors.AsType[*spvkit.Error](err); ok {
		return appendDiagnostics(text, refusal.Diagnostics)
	}
	for _, r := range source.Reports(diag.ListOf(err)) {
		text = r.Append(text, useColour())
	}
	return text
}

func appendDiagnostics(text []byte, diagnostics []spvkit.Diagnostic) []byte {
	for _, d := range diagnostics {
		text = diag.Report{
			Severity: diag.Severity(d.Severity), File: d.File, Offset: d.Offset, Line: d.Line, Column: d.Column, Message: d.Message, SourceLine: d.SourceLine,
			Detail: diag.Detail{VUID: d.VUID, Origin: diag.Origin(d.Origin)},
		}.Append(text, useColour())
	}
	return text
}

func lenientFlag() cli.Flag {
	return &cli.BoolFlag{Name: "lenient", Usage: "repair the harmless flaws that real producers leave, each with a warning"}
}

func werrorFlag() cli.Flag {
	return &cli.BoolFlag{Name: "werror", Usage: "refuse an input that would get a warning"}
}
