package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/spirv"
)

// resultGroupOf returns the first of the results that share a name with that of a foreign op, the index of
// v among them, and their number.
func resultGroupOf(m *ir.Module, v ir.Value) (first ir.Value, index, size uint32) {
	index, size = m.Lit(v, 0), m.Lit(v, 1)
	return m.Results(m.Definer(v))[m.Index(v)-int(index)], index, size
}

// nameAsWritten gives v the name that it had in the text, and reports whether that was kept.
func (w *printer) nameAsWritten(v ir.Value) bool {
	name := w.m.Attr(v, mlir.ForeignName)
	if name != 0 {
		start := len(w.spellings)
		w.spellings = append(w.spellings, w.m.AttrInfo(name).Text...)
		w.assignName(v, start)
	}
	return name != 0
}

func (w *printer) nameForeignResults(op ir.Op) {
	for _, v := range w.m.Results(op) {
		if first, _, _ := resultGroupOf(w.m, v); v == first && !w.nameAsWritten(v) {
			w.number(v)
		}
	}
}

func (w *printer) foreignResult(v ir.Value) {
	first, index, size := resultGroupOf(w.m, v)
	if w.results(first); size > 1 {
		w.out = strconv.AppendUint(append(w.out, '#'), uint64(index), 10)
	}
}

// foreign writes an op of another dialect in the form in which it was read.
func (w *printer) foreign(op ir.Op, owner spirv.Op) {
	m := w.m
	for i, v := range m.Results(op) {
		if first, _, size := resultGroupOf(m, v); v == first {
			w.comma(i)
			if w.results(v); size > 1 {
				w.out = strconv.AppendUint(append(w.out, ':'), uint64(size), 10)
			}
		}
	}
	if len(m.Results(op)) > 0 {
		w.text(" = ")
	}
	if name := mlir.OpName(m, op); !m.HasLits(op) { // the generic form has the name in its text
		if dialect := defaultDialect(owner); dialect != "" && !w.Generic {
			name = strings.TrimPrefix(name, dialect+".")
		}
		w.text(name)
	}
	w.foreignParts(op)
}

func (w *printer) foreignParts(op ir.Op) {
	m := w.m
	args, successors, region := m.Args(op), m.Successors(op), m.FirstOp(m.FirstBlock(op))
	var last ir.Value
	afterName := false
	for _, part := range m.Elems(m.Attr(op, mlir.ForeignParts)) {
		info := m.AttrInfo(part)
		hole := mlir.Hole(info.Bits)
		switch hole {
		case mlir.ValueHole:
			last, args = args[0], args[1:]
			w.value(last)
		case mlir.LocationHole:
			w.location(last, false)
		case mlir.SuccessorHole:
			w.label(successors[0].Block)
			successors = successors[1:]
		case mlir.RegionHole:
			w.depth, w.unindented = w.depth+1, w.unindented+1
			w.region(region, m.HasLits(region))
			w.depth, w.unindented = w.depth-1, w.unindented-1
			region = m.Next(region)
		default:
			// A number ends at its last digit, as in %0-1, but the name that it has now may not.
			if afterName && info.Text != "" && lexer.InClass(info.Text[0], lexer.InName) {
				w.text(" ")
			}
			w.text(info.Text)
		}
		afterName = hole == mlir.ValueHole || hole == mlir.SuccessorHole || hole == mlir.LocationHole && afterName
		w.checkSize()
	}
}

// avoidCarriedAliases renames the aliases of locations that clash with those of the input.
func (w *printer) avoidCarriedAliases() {
	taken := map[string]bool{}
	for _, alias := range w.m.Carried.Aliases {
		taken[alias.Name] = true
	}
	for _, alias := range w.aliases {
		for taken[alias.name] {
			alias.name += "_"
		}
	}
}

// prependCarriedAliases defines, before the finished text, the aliases of the input that it still names.
func (w *printer) prependCarriedAliases() {
	named := map[string]bool{}
	note := func(text string) {
		for name := range lexer.References(text) {
			w.m.Tick()
			named[name] = true
		}
	}
	note(string(w.out[w.start:]))
	var lines []string
	for _, alias := range slices.Backward(w.m.Carried.Aliases) { // an alias names only earlier ones
		if named[alias.Name] {
			note(alias.Text)
			lines = append(lines, alias.Name+" = "+alias.Text+"\n")
		}
	}
	slices.Reverse(lines)
	w.out = slices.Insert(w.out, w.start, []byte(strings.Join(lines, ""))...)
}
