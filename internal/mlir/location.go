package mlir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
)

// locations is the parser's state for locations.
type locations struct {
	later []laterAlias
	// The line, counted from zero, that starts at an offset and holds the offset counted.
	line, lineStart, counted int
}

// laterAlias is a use of a location whose alias comes later in the text.
type laterAlias struct {
	op   ir.Op
	name string
	at   int
}

// place is where an op or an argument is in the text and in its source.
type place struct {
	at      int
	loc     ir.Attr
	aliasAt int // of an alias that is not defined yet, or zero
}

// here returns the place of the current token.
func (p *parser) here() place {
	if !p.Locations {
		return place{at: p.start}
	}
	passed := p.src[p.counted:p.start]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		p.line, p.lineStart = p.line+strings.Count(passed, "\n"), p.counted+last+1
	}
	p.counted = p.start
	return place{at: p.start, loc: p.m.FileLoc(p.File, uint32(p.line+1), uint32(p.start-p.lineStart+1))}
}

// trailingLocation parses a "loc(...)" into a place, if there is one.
func (p *parser) trailingLocation(into *place) {
	if p.tok != tokWord || !p.acceptWord("loc") {
		return
	}
	p.expectAs('(', "expected '(' in location")
	if _, defined := p.attrAliases[p.text()[min(1, len(p.text())):]]; p.tok == '#' && !defined && !strings.Contains(p.text(), ".") {
		into.aliasAt = p.start
		p.next()
	} else {
		into.loc = p.location()
	}
	p.expectAs(')', "expected ')' in location")
}

func (p *parser) setPlace(op ir.Op, where place) {
	p.m.SetPlace(op, p.pos(where.at), where.loc)
	if at := where.aliasAt; at != 0 {
		p.later = append(p.later, laterAlias{op, p.src[at+1 : p.nameEnd(at)], at})
	}
}

func (p *parser) resolveLocations() {
	for _, use := range p.later {
		alias, ok := p.attrAliases[use.name]
		if !ok {
			p.failAt(use.at, "operation location alias was never defined")
		}
		p.m.SetPlace(use.op, p.m.Pos(use.op), p.asLocation(alias.value, use.at))
	}
}

func (p *parser) asLocation(a ir.Attr, at int) ir.Attr {
	if kind := p.m.AttrInfo(a).Kind; kind != ir.AttrLoc && kind != ir.AttrFileLoc {
		p.failAt(at, "expected location, but found '%s'", spell.Attr(p.m, a))
	}
	return a
}

func locAttr(m *ir.Module, form uint64, text string, elems ...ir.Attr) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrLoc, Bits: form, Text: text}, elems...)
}

func unknownLoc(m *ir.Module) ir.Attr { return locAttr(m, ir.LocUnknown, "") }

// location parses what stands inside "loc(...)".
func (p *parser) location() ir.Attr {
	p.enter()
	defer p.leave()
	switch at := p.start; {
	case p.tok == '#':
		return p.asLocation(p.attr(0), at)
	case p.tok == tokString:
		return p.namedLocation(unquote(p.take()))
	case p.acceptWord("unknown"):
		return unknownLoc(p.m)
	case p.acceptWord("fused"):
		return p.fusedLocation()
	case p.acceptWord("callsite"):
		p.expectAs('(', "expected '(' in callsite location")
		callee := p.location()
		if !p.acceptWord("at") {
			p.wrong("expected 'at' in callsite location")
		}
		caller := p.location()
		p.expectAs(')', "expected ')' in callsite location")
		return locAttr(p.m, ir.LocCallSite, "", callee, caller)
	}
	p.wrong("expected location instance")
	return 0
}

func (p *parser) namedLocation(name string) ir.Attr {
	m := p.m
	if p.accept(':') {
		return p.fileLocation(name)
	}
	if p.accept('(') {
		child := p.location()
		p.expectAs(')', "expected ')' after child location of NameLoc")
		if child != unknownLoc(m) {
			return locAttr(m, ir.LocName, name, child)
		}
	}
	return locAttr(m, ir.LocName, name)
}

func (p *parser) fileLocation(file string) ir.Attr {
	m := p.m
	number := func(what string) uint32 {
		if p.tok != tokInt {
			p.wrong("expected integer %s number in FileLineColRange", what)
		}
		return p.word32()
	}
	line := number("line")
	if !p.accept(':') {
		return m.FileLoc(file, line, 0)
	}
	column := number("column")
	if !p.acceptWord("to") {
		return m.FileLoc(file, line, column)
	}
	endLine := line
	if p.tok == tokInt {
		endLine = p.word32()
	}
	p.expectAs(':', "expected either integer or `:` post `to` in FileLineColRange")
	endColumn := number("column")
	if endLine == line && endColumn == column {
		return m.FileLoc(file, line, column)
	}
	word := func(n uint32) ir.Attr { return m.WordAttr(uint64(n)) }
	return locAttr(m, ir.LocRange, file, word(line), word(column), word(endLine), word(endColumn))
}

// fusedLocation keeps each known place once, as MLIR does.
func (p *parser) fusedLocation() ir.Attr {
	m := p.m
	var metadata ir.Attr
	if p.accept('<') {
		metadata = p.attr(0)
		p.expectAs('>', "expected '>' after fused location metadata")
	}
	var places []ir.Attr
	seen := map[ir.Attr]bool{unknownLoc(m): true}
	p.list('[', ']', " in fused location", func() {
		parts := []ir.Attr{p.location()}
		if info := m.AttrInfo(parts[0]); metadata == 0 && info.Kind == ir.AttrLoc && info.Bits == ir.LocFused {
			parts = m.Elems(parts[0])
		}
		for _, part := range parts {
			if !seen[part] {
				seen[part], places = true, append(places, part)
			}
		}
	})
	if len(places) == 0 {
		places = append(places, unknownLoc(m))
	}
	switch {
	case metadata != 0:
		return locAttr(m, ir.LocFusedWith, "", slices.Insert(places, 0, metadata)...)
	case len(places) == 1:
		return places[0]
	}
	return locAttr(m, ir.LocFused, "", places...)
}

// locAlias is the printer's name for a location.
type locAlias struct {
	loc   ir.Attr
	name  string
	depth int
	early bool // an argument has it, so it is defined before the module
}

// locOf returns the location to print for an op or an argument, or zero.
func (w *printer) locOf(v ir.Value) ir.Attr {
	switch loc := w.m.Loc(v); {
	case w.DebugInfo && loc == 0:
		return unknownLoc(w.m)
	case w.DebugInfo || w.Lines:
		return loc
	}
	return 0
}

// nameLocations gives each location an alias: those without parts first, then in order of use.
func (w *printer) nameLocations() {
	w.visitLocations(w.m.Root)
	slices.SortStableFunc(w.aliases, func(a, b *locAlias) int { return cmp.Compare(a.depth, b.depth) })
	for i, alias := range w.aliases {
		if alias.name = "#loc"; i > 0 {
			alias.name += strconv.Itoa(i)
		}
	}
}

func (w *printer) visitLocations(op ir.Op) {
	w.visitLocation(w.locOf(op), false)
	for b := range w.m.Blocks(op) {
		for _, v := range w.m.BlockArgs(b) {
			w.visitLocation(w.locOf(v), true)
		}
		for inner := range w.m.Ops(b) {
			w.visitLocations(inner)
		}
	}
}

// visitLocation records a location and its parts, and returns how deeply they nest.
func (w *printer) visitLocation(loc ir.Attr, early bool) int {
	if kind := w.m.AttrInfo(loc).Kind; kind != ir.AttrLoc && kind != ir.AttrFileLoc {
		return 0
	}
	alias := w.aliasOf.Get(loc)
	if alias == nil {
		alias = &locAlias{loc: loc}
		w.aliasOf.Set(loc, alias)
		w.aliases = append(w.aliases, alias)
	} else if alias.early || !early {
		return alias.depth
	}
	alias.early, alias.depth = early, 1
	for _, part := range w.m.Elems(loc) {
		alias.depth = max(alias.depth, 1+w.visitLocation(part, early))
	}
	return alias.depth
}

func (w *printer) aliasName(loc ir.Attr) string {
	if alias := w.aliasOf.Get(loc); alias != nil {
		return alias.name
	}
	return ""
}

func (w *printer) defineAliases(early bool) {
	for _, alias := range w.aliases {
		if alias.early == early {
			w.text(alias.name + " = loc(")
			w.out = append(w.speller.AppendLoc(w.out, alias.loc, w.aliasName), ")\n"...)
			w.checkSize()
		}
	}
}

// location writes the location of an op or an argument, if it is to have one.
func (w *printer) location(v ir.Value, mayAlias bool) {
	loc := w.locOf(v)
	if loc == 0 {
		return
	}
	w.text(" loc(")
	if name := w.aliasName(loc); mayAlias && name != "" {
		w.text(name)
	} else {
		w.out = w.speller.AppendLoc(w.out, loc, w.aliasName)
	}
	w.text(")")
}
