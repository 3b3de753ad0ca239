package diag

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spvkit/spvkit/internal/sorting"
)

// Source is the input that positions refer to.
type Source struct {
	Name string
	Text []byte // nil for a binary
}

// Report is a diagnostic that stands without its source.
type Report struct {
	Severity     Severity
	File         string
	Offset       int // in bytes, or -1
	Line, Column int // from 1; zero in a binary
	Message      string
	SourceLine   string
	Detail       Detail
}

// Reports places each diagnostic in s, and puts its notes after it.
func (s Source) Reports(list List) []Report {
	reports := s.appendReports(nil, list)
	if s.Text != nil {
		s.locate(reports)
	}
	return reports
}

func (s Source) appendReports(reports []Report, list List) []Report {
	for _, d := range list {
		reports = append(reports, Report{Severity: d.Severity, File: s.Name, Offset: d.Pos.Offset(), Message: d.Message})
		if d.Detail != nil {
			reports[len(reports)-1].Detail = *d.Detail
		}
		reports = s.appendReports(reports, d.Notes)
	}
	return reports
}

// locate gives each report that has an offset its line and column, in one pass over the text.
func (s Source) locate(reports []Report) {
	var sorted []*Report
	for i := range reports {
		if reports[i].Offset >= 0 {
			sorted = append(sorted, &reports[i])
		}
	}
	sorting.Stable(sorted, func(a, b *Report) int { return cmp.Compare(a.Offset, b.Offset) })
	line, start, end, text := 1, 0, -1, ""
	for _, r := range sorted {
		offset := min(r.Offset, len(s.Text))
		if offset > end {
			line += bytes.Count(s.Text[start:offset], []byte{'\n'})
			start = bytes.LastIndexByte(s.Text[:offset], '\n') + 1
			content, _, _ := bytes.Cut(s.Text[start:], []byte{'\n'})
			end, text = start+len(content), string(bytes.TrimSuffix(content, []byte{'\r'}))
		}
		r.Line, r.Column, r.SourceLine = line, offset-start+1, text
	}
}

// ListOf returns the diagnostics in err. Any other error becomes one without a position.
func ListOf(err error) List {
	var list List
	if err != nil && !errors.As(err, &list) {
		return Errorf(Invalid, 0, "%s", err)
	}
	return list
}

// Place is "file:line:column" in a text, "file:0x1c" in a binary, or the file alone.
func (r Report) Place() string {
	place := Printable(r.File)
	switch {
	case r.Line > 0:
		place += ":" + strconv.Itoa(r.Line) + ":" + strconv.Itoa(r.Column)
	case r.Offset >= 0:
		place += ":0x" + strconv.FormatInt(int64(r.Offset), 16)
	}
	return strings.TrimPrefix(place, ":")
}

// Append appends the report as a compiler prints it: the place and the message, then the
// source line and a caret. A note in the same form gives the place in the shader's own source.
func (r Report) Append(dst []byte, colour bool) []byte {
	if r.Detail.VUID != "" {
		r.Message += " [" + r.Detail.VUID + "]"
	}
	dst = r.appendOne(dst, colour)
	if o := r.Detail.Origin; o.Line > 0 {
		column := cmp.Or(o.Column, len(o.Text)-len(strings.TrimLeft(o.Text, " \t"))+1)
		dst = Report{Severity: Note, File: o.File, Line: o.Line, Column: column, Message: "compiled from here", SourceLine: o.Text}.appendOne(dst, colour)
	}
	return dst
}

func (r Report) appendOne(dst []byte, colour bool) []byte {
	paint := func(code, text string) string {
		if colour {
			return "\x1b[" + code + "m" + text + "\x1b[0m"
		}
		return text
	}
	if place := r.Place(); place != "" {
		dst = append(dst, paint("1", place+": ")...)
	}
	code := [...]string{Error: "1;31", Warning: "1;35", Note: "1;36", Remark: "1;34"}[r.Severity]
	dst = fmt.Appendf(dst, "%s%s\n", paint(code, r.Severity.String()+": "), paint("1", Printable(r.Message)))
	if r.SourceLine == "" {
		return dst
	}

	const context = 200 // bytes shown on each side of the caret
	at := min(r.Column-1, len(r.SourceLine))
	before, after := Printable(r.SourceLine[max(0, at-context):at]), Printable(r.SourceLine[at:min(len(r.SourceLine), at+context)])
	indent := strings.Map(func(c rune) rune {
		if c == '\t' {
			return c
		}
		return ' '
	}, before)
	return fmt.Appendf(dst, "%s%s\n%s%s\n", before, after, indent, paint("1;32", "^"))
}

// Printable escapes whatever in text could control a terminal.
func Printable(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case c == utf8.RuneError && size == 1:
			fmt.Fprintf(&safe, `\x%02x`, text[0])
		case c == '\t' || unicode.IsGraphic(c):
			safe.WriteRune(c)
		default:
			safe.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
		text = text[size:]
	}
	return safe.String()
}

// AppendPrintable appends text as Printable gives it, but keeps its lines.
func AppendPrintable(dst, text []byte) []byte {
	for line := range bytes.Lines(text) {
		content := bytes.TrimSuffix(line, []byte{'\n'})
		dst = append(append(dst, Printable(string(content))...), line[len(content):]...)
	}
	return dst
}
