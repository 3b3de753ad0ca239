package debuginfo

import (
	"fmt"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// Sources has the source files that a module holds.
type Sources struct {
	m *listing.Module
	// texts has the lines of each file, by its OpString and by its DebugSource. It is filled at the first question.
	texts   map[*inst][]string
	numbers map[*inst]map[int]string
}

// NewSources returns the sources of a module.
func NewSources(m *listing.Module) *Sources {
	return &Sources{m: m, numbers: map[*inst]map[int]string{}}
}

// lines returns the text of a file, or nil.
func (s *Sources) lines(file *inst) []string {
	if s.texts == nil {
		s.read()
	}
	return s.texts[file]
}

func (s *Sources) read() {
	m := s.m
	texts, current, size := map[*inst]*strings.Builder{}, new(strings.Builder), 0
	for in := range m.Globals() {
		text := ""
		switch name := in.Code().String(); {
		case in.Op == spirv.OpSource && len(in.Args) > 3:
			current, text = new(strings.Builder), in.Text(3)
			texts[m.Ref(in, 2)] = current
		case in.Op == spirv.OpSourceContinued:
			text = in.Text(0)
		case name == "DebugSource" && len(in.Args) > 3:
			current, text = new(strings.Builder), m.Ref(in, 3).Text(0)
			texts[in] = current
		case name == "DebugSourceContinued":
			text = m.Ref(in, 2).Text(0)
		}
		// Many instructions can name one long string, which real modules do not do.
		if size += len(text); size > 16*len(m.Words) {
			texts = nil
			break
		}
		current.WriteString(text)
	}
	s.texts = map[*inst][]string{}
	for file, text := range texts {
		if text.Len() > 0 {
			s.texts[file] = strings.Split(text.String(), "\n")
		}
	}
}

// Origins returns the place in the source of each instruction that has one, among those that are wanted.
func (s *Sources) Origins(wanted map[*inst]bool) map[*inst]diag.Origin {
	m, origins := s.m, map[*inst]diag.Origin{}
	current := listing.None // the OpLine or DebugLine in force
	note := func(in, line *inst) {
		if _, known := origins[in]; wanted[in] && !known && line != listing.None {
			origins[in] = s.origin(line)
		}
	}
	for in := range m.All() {
		switch name := in.Code().String(); {
		case in.Op == spirv.OpLine, name == "DebugLine":
			current = in
		case in.Op == spirv.OpNoLine, name == "DebugNoLine", in.Op == spirv.OpFunctionEnd:
			current = listing.None
		case name == "DebugGlobalVariable":
			note(operand(m, in, "Variable"), in)
		case in.Block != nil && current != listing.None:
			// A global that has no line of its own gets that of its first use.
			for _, def := range m.Refs(in) {
				if def.IsGlobalVariable() {
					note(def, current)
				}
			}
		}
		if note(in, current); in.Block != nil && in == in.Block.Terminator {
			current = listing.None
		}
	}
	return origins
}

// longestText bounds the bytes of a path or a line, which many faults may repeat.
const longestText = 1000

func (s *Sources) origin(line *inst) diag.Origin {
	m := s.m
	file, number, column := m.Ref(line, 0), uint64(line.Arg(1)), uint64(line.Arg(2))
	name := file
	if line.Op != spirv.OpLine {
		file = operand(m, line, "Source")
		name = m.Ref(file, 2)
		number = numberOf(m, line, max(operandIndex(line, "Line"), operandIndex(line, "Line Start")))
		column = numberOf(m, line, max(operandIndex(line, "Column"), operandIndex(line, "Column Start")))
	}
	path, _ := spirv.DecodeString(name.Args[:min(len(name.Args), longestText/4)])
	origin := diag.Origin{File: path, Line: int(number & 0x7fffffff), Column: int(column & 0x7fffffff)}
	if text, found := s.numbered(file)[origin.Line]; found {
		origin.Text = strings.TrimSuffix(text[:min(len(text), longestText)], "\r")
	}
	return origin
}

// numbered returns the lines of a file by the numbers that its #line directives give them. Compilers
// put comments and such a directive before the text. Where two lines have one number, the later wins.
func (s *Sources) numbered(file *inst) map[int]string {
	if s.numbers[file] == nil {
		lines, number := map[int]string{}, 1
		for _, line := range s.lines(file) {
			lines[number] = line
			if _, err := fmt.Sscanf(line, "#line %d", &number); err != nil {
				number++
			}
		}
		s.numbers[file] = lines
	}
	return s.numbers[file]
}
