package attrparse

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/spell"
)

// locations is the parser's state for locations.
type locations struct {
	forwardAliases []forwardAlias
	// The text has been scanned for line breaks up to the offset scanned, which is in the line (counted
	// from zero) that begins at lineStart.
	line, lineStart, scanned int
}

// forwardAlias is a use of a location whose alias comes later in the text.
type forwardAlias struct {
	op   ir.Op
	name string
	at   int
}

// Place is where an op or an argument is in the text, with its location in the source that the text came
// from.
type Place struct {
	At      int // the offset in the text
	loc     ir.Attr
	alias   string // the name of a location that is not defined yet, if any
	aliasAt int
}

// Here returns the place of the current token.
func (p *Parser) Here() Place {
	if !p.options.Locations {
		return Place{At: p.Start}
	}
	passed := p.Src[p.scanned:p.Start]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		p.line, p.lineStart = p.line+strings.Count(passed, "\n"), p.scanned+last+1
	}
	p.scanned = p.Start
	return Place{At: p.Start, loc: p.m.FileLoc(p.options.File, uint32(p.line+1), uint32(p.Start-p.lineStart+1))}
}

// TrailingLocation parses a "loc(...)" into a place, if there is one.
func (p *Parser) TrailingLocation(into *Place) {
	if p.Tok != lexer.Word || !p.AcceptWord("loc") {
		return
	}
	p.ExpectOr('(', "expected '(' in location")
	if _, defined := p.attrAliases[p.Text()[min(1, len(p.Text())):]]; p.Tok == '#' && !defined && !strings.Contains(p.Text(), ".") {
		into.alias, into.aliasAt = p.Text()[1:], p.Start
		p.Next()
	} else {
		into.loc = p.location()
	}
	p.ExpectOr(')', "expected ')' in location")
}

// SetPlace gives op its position and location. A location whose alias is not defined yet is left to
// ResolveLocations.
func (p *Parser) SetPlace(op ir.Op, where Place) {
	p.m.SetPlace(op, p.Pos(where.At), where.loc)
	if where.alias != "" {
		p.forwardAliases = append(p.forwardAliases, forwardAlias{op, where.alias, where.aliasAt})
	}
}

// ResolveLocations sets the locations whose aliases were used before their definition. Call it at the end of
// the text.
func (p *Parser) ResolveLocations() {
	for _, use := range p.forwardAliases {
		alias, ok := p.attrAliases[use.name]
		if !ok {
			p.FailAt(use.at, "operation location alias was never defined")
		}
		p.m.SetPlace(use.op, p.m.Pos(use.op), p.asLocation(alias.value, use.at))
	}
}

func (p *Parser) asLocation(a ir.Attr, at int) ir.Attr {
	if kind := p.m.AttrInfo(a).Kind; kind != ir.AttrLoc && kind != ir.AttrFileLoc {
		p.FailAt(at, "expected location, but found '%s'", spell.Attr(p.m, a))
	}
	return a
}

func locAttr(m *ir.Module, form uint64, text string, elems ...ir.Attr) ir.Attr {
	return m.InternAttr(ir.AttrInfo{Kind: ir.AttrLoc, Bits: form, Text: text}, elems...)
}

// UnknownLoc returns loc(unknown).
func UnknownLoc(m *ir.Module) ir.Attr { return locAttr(m, ir.LocUnknown, "") }

// location parses what stands inside "loc(...)".
func (p *Parser) location() ir.Attr {
	p.Enter()
	defer p.Leave()
	switch at := p.Start; {
	case p.Tok == '#':
		return p.asLocation(p.Attr(0), at)
	case p.Tok == lexer.String:
		return p.namedLocation(lexer.Unquote(p.Take()))
	case p.AcceptWord("unknown"):
		return UnknownLoc(p.m)
	case p.AcceptWord("fused"):
		return p.fusedLocation()
	case p.AcceptWord("callsite"):
		p.ExpectOr('(', "expected '(' in callsite location")
		callee := p.location()
		if !p.AcceptWord("at") {
			p.FailAfterPrevious("expected 'at' in callsite location")
		}
		caller := p.location()
		p.ExpectOr(')', "expected ')' in callsite location")
		return locAttr(p.m, ir.LocCallSite, "", callee, caller)
	}
	p.FailAfterPrevious("expected location instance")
	return 0
}

func (p *Parser) namedLocation(name string) ir.Attr {
	m := p.m
	if p.Accept(':') {
		return p.fileLocation(name)
	}
	if p.Accept('(') {
		child := p.location()
		p.ExpectOr(')', "expected ')' after child location of NameLoc")
		if child != UnknownLoc(m) {
			return locAttr(m, ir.LocName, name, child)
		}
	}
	return locAttr(m, ir.LocName, name)
}

func (p *Parser) fileLocation(file string) ir.Attr {
	m := p.m
	number := func(what string) uint32 {
		if p.Tok != lexer.Int {
			p.FailAfterPrevious("expected integer %s number in FileLineColRange", what)
		}
		return p.Uint32()
	}
	line := number("line")
	if !p.Accept(':') {
		return m.FileLoc(file, line, 0)
	}
	column := number("column")
	if !p.AcceptWord("to") {
		return m.FileLoc(file, line, column)
	}
	endLine := line
	if p.Tok == lexer.Int {
		endLine = p.Uint32()
	}
	p.ExpectOr(':', "expected either integer or `:` post `to` in FileLineColRange")
	endColumn := number("column")
	if endLine == line && endColumn == column {
		return m.FileLoc(file, line, column)
	}
	word := func(n uint32) ir.Attr { return m.WordAttr(uint64(n)) }
	return locAttr(m, ir.LocRange, file, word(line), word(column), word(endLine), word(endColumn))
}

// fusedLocation parses what follows "fused". As MLIR does, it flattens nested lists and drops repeated and
// unknown locations.
func (p *Parser) fusedLocation() ir.Attr {
	m := p.m
	var metadata ir.Attr
	if p.Accept('<') {
		metadata = p.Attr(0)
		p.ExpectOr('>', "expected '>' after fused location metadata")
	}
	var places []ir.Attr
	seen := map[ir.Attr]bool{UnknownLoc(m): true}
	p.List('[', ']', " in fused location", func() {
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
		places = append(places, UnknownLoc(m))
	}
	switch {
	case metadata != 0:
		return locAttr(m, ir.LocFusedWith, "", slices.Insert(places, 0, metadata)...)
	case len(places) == 1:
		return places[0]
	}
	return locAttr(m, ir.LocFused, "", places...)
}
