// Package expect compares diagnostics with those that comments in the input
// announce, as MLIR's --verify-diagnostics does:
//
//	// expected-error @+1 {{must be a pointer}}
//	// expected-note-re @below {{operand #{{[0-9]+}} is defined here}}
package expect

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/diag"
)

// Set is the expectations of one input.
type Set struct {
	// OnlyExpected lets diagnostics pass that nothing announces.
	OnlyExpected bool

	lineStarts []int
	all        []expectation
	byLine     map[int][]int // indexes into all; line 0 is for diagnostics without a place
}

type expectation struct {
	severity diag.Severity
	pos      diag.Pos // of the comment
	line     int
	text     string
	pattern  *regexp.Regexp // of the -re forms
	met      bool
}

var designator = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`expected-(error|warning|note|remark)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}$`)
})

// Parse finds the expectations in input. It also returns the faults of malformed ones.
func Parse(input []byte) (*Set, diag.List) {
	s := &Set{byLine: map[int][]int{}}
	var faults diag.List
	var below []int // the expectations that wait for a line without one
	offset, above := 0, 1
	for line := range bytes.SplitSeq(input, []byte("\n")) {
		s.lineStarts = append(s.lineStarts, offset)
		number := len(s.lineStarts)
		e, where, err := parseLine(line, offset)
		offset += len(line) + 1
		switch {
		case err != nil:
			faults = append(faults, diag.Errorf(diag.Invalid, e.pos, "%v", err)...)
			continue
		case e.pos == 0:
			for _, i := range below {
				s.all[i].line = number
			}
			below, above = below[:0], number
			continue
		case where == "above":
			e.line = above
		case where == "below":
			e.line, below = -1, append(below, len(s.all))
		case where != "unknown":
			distance, _ := strconv.Atoi(where) // none is zero, and one too large is met by no line
			e.line = number + distance
		}
		s.all = append(s.all, e)
	}
	for i, e := range s.all {
		s.byLine[e.line] = append(s.byLine[e.line], i)
	}
	return s, faults
}

// parseLine returns the expectation on a line, which has no position if there is none, and what follows its @.
func parseLine(line []byte, offset int) (e expectation, where string, err error) {
	if !bytes.Contains(line, []byte("expected-")) {
		return e, "", nil
	}
	match := designator().FindSubmatch(bytes.TrimRight(line, " \t\r"))
	if match == nil {
		return e, "", nil
	}
	e.pos, e.text = diag.At(offset+bytes.Index(line, match[0])), string(match[4])
	for e.severity.String() != string(match[1]) {
		e.severity++
	}
	if len(match[2]) > 0 {
		e.pattern, err = compile(e.text)
	}
	return e, string(match[3]), err
}

// compile reads text in which only what stands between {{ and }} is a regular expression.
func compile(text string) (*regexp.Regexp, error) {
	var pattern strings.Builder
	for {
		literal, rest, found := strings.Cut(text, "{{")
		pattern.WriteString(regexp.QuoteMeta(literal))
		if !found {
			return regexp.Compile(pattern.String())
		}
		var inner string
		if inner, text, found = strings.Cut(rest, "}}"); !found {
			return nil, errors.New("found start of regex with no end '}}'")
		}
		if _, err := regexp.Compile(inner); err != nil {
			return nil, fmt.Errorf("invalid regex: %w", err)
		}
		pattern.WriteString("(" + inner + ")")
	}
}

func (e *expectation) matches(message string) bool {
	if e.pattern != nil {
		return e.pattern.MatchString(message)
	}
	return strings.Contains(message, e.text)
}

// Match ticks off the expectations that list meets, and returns an error for
// each of its diagnostics and notes that was not announced. A note that points to no
// other place is advice, which MLIR may not give, and so need not be announced.
func (s *Set) Match(list diag.List) diag.List {
	var faults diag.List
	for _, d := range list {
		faults = append(faults, s.match(d)...)
		for _, note := range d.Notes {
			if unexpected := s.match(note); note.Pos != 0 && note.Pos != d.Pos {
				faults = append(faults, unexpected...)
			}
		}
	}
	return faults
}

func (s *Set) match(d diag.Diagnostic) diag.List {
	line, _ := slices.BinarySearch(s.lineStarts, d.Pos.Offset()+1)
	var nearMiss *expectation
	for _, i := range s.byLine[line] {
		switch e := &s.all[i]; {
		case !e.matches(d.Message):
		case e.severity == d.Severity:
			e.met = true
			return nil
		default:
			nearMiss = e
		}
	}
	switch {
	case s.OnlyExpected:
		return nil
	case nearMiss != nil:
		return diag.Errorf(diag.Invalid, nearMiss.pos, "'%s' diagnostic emitted when expecting a '%s'", d.Severity, nearMiss.severity)
	}
	return diag.Errorf(diag.Invalid, d.Pos, "unexpected %s: %s", d.Severity, d.Message)
}

// Unmet returns an error for each expectation that no diagnostic has met.
func (s *Set) Unmet() diag.List {
	var faults diag.List
	for _, e := range s.all {
		if !e.met {
			faults = append(faults, diag.Errorf(diag.Invalid, e.pos, `expected %s "%s" was not produced`, e.severity, e.text)...)
		}
	}
	return faults
}
