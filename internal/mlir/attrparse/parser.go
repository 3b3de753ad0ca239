// Package attrparse parses MLIR's types, attributes and locations, with their aliases, and
// interns them in a module. They are one package because each may hold the others.
//
// It knows nothing of ops. It assumes that its caller, the parser of ops, says when a module
// opens and closes and looks up symbols for it. Errors abort as in package lexer.
package attrparse

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
)

// Options are the options of a Parser.
type Options struct {
	// File is the name that locations give the text.
	File string
	// Locations makes Here give each op its line and column as its location.
	Locations bool
	// Symbol returns the op that has so far been defined with a name in the nearest module, or zero.
	Symbol func(name string) ir.Op
}

// A Parser parses the types, attributes and locations of one text, and holds its aliases.
type Parser struct {
	lexer.Lexer
	options Options
	m       *ir.Module

	balanced       int // the offset up to which brackets are known to be balanced
	depth, deepest int // the current nesting depth, and the greatest since measureDepth began
	typeAliases    map[string]measured[ir.Type]
	attrAliases    map[string]measured[ir.Attr]
	typeCache      map[string]measured[ir.Type] // by their text
	anyWidths      bool                         // the text has named a capability for integers of other widths
	longVectors    bool                         // the text has named the capability LongVectorEXT
	definitions    []ir.Alias
	carried        map[string]bool // the aliases and symbols that foreign text names, with their sigils
	openTypes      int             // how many types are being parsed, one inside another

	structs        map[string]ir.Type // by their identifiers
	openStructs    []string           // the identifiers of those being parsed
	outsidePointer int                // how many of openStructs are outside the innermost pointer type
	// moduleStructs lists, for each open module, the structs that name its symbols and so end with it.
	moduleStructs [][]string
	symbolUses    int // counts the symbols that types have named

	locations
}

// New returns a parser that reads from l and interns what it parses in m.
func New(m *ir.Module, l lexer.Lexer, o Options) Parser {
	return Parser{
		Lexer: l, options: o, m: m,
		typeAliases: map[string]measured[ir.Type]{}, attrAliases: map[string]measured[ir.Attr]{},
		typeCache: map[string]measured[ir.Type]{}, structs: map[string]ir.Type{}, carried: map[string]bool{},
	}
}

// OpenModule must be called when the region of a module starts, and CloseModule when it ends.
func (p *Parser) OpenModule() { p.moduleStructs = append(p.moduleStructs, nil) }

// CloseModule forgets the structs that name a symbol of the module.
func (p *Parser) CloseModule() {
	last := len(p.moduleStructs) - 1
	for _, name := range p.moduleStructs[last] {
		delete(p.structs, name)
	}
	p.moduleStructs = p.moduleStructs[:last]
}

// measured is a type or an attribute with its nesting depth, so that reusing it by an alias or from the
// cache still counts against the limit.
type measured[T any] struct {
	value T
	depth int
}

// measureDepth calls parse, and records how deeply its result nests.
func measureDepth[T any](p *Parser, parse func() T) measured[T] {
	outer := p.deepest
	p.deepest = p.depth
	result := measured[T]{value: parse()}
	result.depth, p.deepest = p.deepest-p.depth, max(outer, p.deepest)
	return result
}

// Enter counts one more level of nesting, and fails beyond the limit. Regions count against the same limit
// as types and attributes.
func (p *Parser) Enter() {
	p.depth++
	p.checkDepth(p.depth)
}

// Leave undoes Enter.
func (p *Parser) Leave() { p.depth-- }

func (p *Parser) checkDepth(depth int) {
	if depth > diag.MaxTextNesting {
		diag.Abort(diag.Errorf(diag.Limit, p.Pos(p.Start), "regions, types and attributes nest more deeply than the limit of %d", diag.MaxTextNesting))
	}
	p.deepest = max(p.deepest, depth)
}
