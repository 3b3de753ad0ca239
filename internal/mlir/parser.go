package mlir

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// ParseOptions are the options of Parse.
type ParseOptions struct {
	// File is the name that locations give the text.
	File string
	// Offset is where the text starts in its file. It is added to each position.
	Offset int
	// Locations gives an op without a loc(...) its place in the text as its location.
	Locations bool
	// NoImplicitModule makes the one op at the top the root, whichever it is.
	NoImplicitModule bool
}

type parser struct {
	ParseOptions
	m   *ir.Module
	src string

	tok        token
	start, end int // of the current token
	previous   int // the end of the token before it
	balanced   int // how far brackets are known to be balanced

	// custom is the op whose own syntax is being read, which many messages name.
	custom string
	// inside holds the errors that follow an error here, the outermost first.
	inside []string
	// late is the first fault that MLIR finds only after parsing. A syntax error goes before it.
	late diag.List

	depth, deepest int
	recentOps      [256]spirv.Op // by a cheap hash of their names
	typeAliases    map[string]nested[ir.Type]
	attrAliases    map[string]nested[ir.Attr]
	knownTypes     map[string]nested[ir.Type] // by their text
	structs        map[string]ir.Type
	openStructs    []string
	pointedFrom    int // how many of them are outside the innermost pointer
	openTypes      int
	symbolUses     int // counts the symbols that types have named

	scopes
	locations
	drafts []*draft // one for each depth of regions
	cursor spirv.Cursor
}

// nested is a type or an attribute, with how deeply others nest in it.
type nested[T any] struct {
	value T
	depth int
}

// Parse replaces the content of m by the text form of MLIR text.
func Parse(m *ir.Module, text []byte, o ParseOptions) (err error) {
	defer diag.Catch(&err)
	m.Reset()
	if len(text) >= math.MaxInt32-o.Offset {
		return diag.Errorf(diag.Limit, 0, "the text is longer than the limit of 2 GiB")
	}
	m.Form, m.InputSize = ir.TextForm, len(text)
	const bytesPerOp = 64
	m.Reserve(ir.Sizes{Ops: len(text) / bytesPerOp, Operands: len(text) / bytesPerOp})
	p := &parser{
		ParseOptions: o, m: m, src: string(text),
		typeAliases: map[string]nested[ir.Type]{}, attrAliases: map[string]nested[ir.Attr]{},
		knownTypes: map[string]nested[ir.Type]{}, structs: map[string]ir.Type{},
		scopes: scopes{values: make([]definition, 1), named: map[string]slot{}, labels: map[labelKey]label{}},
	}
	p.file()
	return p.late.Err()
}

func (p *parser) file() {
	m := p.m
	top := m.NewBlock()
	p.openRegion(spirv.OpBuiltinModule)
	p.next()
	count := 0
	for p.tok != tokEnd {
		switch p.tok {
		case '#':
			defineAlias(p, p.attrAliases, "attribute", func() ir.Attr { return p.attr(0) })
		case '!':
			defineAlias(p, p.typeAliases, "type", p.typ)
		default:
			p.operation(top)
			count++
		}
	}
	p.closeRegion()
	p.resolveReferences()
	p.resolveLocations()

	switch {
	case count == 1 && (p.NoImplicitModule || m.Code(m.FirstOp(top)) == spirv.OpBuiltinModule):
		m.Root = m.FirstOp(top)
		m.Detach(m.Root)
	case p.NoImplicitModule:
		diag.Abort(diag.Errorf(diag.Invalid, 0, "source must contain a single top-level operation, found: %d", count))
	default:
		m.Root = m.NewOp(spirv.OpBuiltinModule, 0, nil, nil)
		m.PlaceBlock(top, m.Root, 0)
		if p.Locations {
			m.SetPlace(m.Root, 0, m.FileLoc(p.File, 0, 0))
		}
	}
}

func defineAlias[T any](p *parser, aliases map[string]nested[T], kind string, parse func() T) {
	name := p.text()[1:]
	if _, ok := aliases[name]; ok {
		p.failAt(p.start, "redefinition of %s alias id '%s'", kind, name)
	}
	if strings.Contains(name, ".") {
		p.failAt(p.start, "%s names with a '.' are reserved for dialect-defined names", kind)
	}
	p.next()
	p.expectAs('=', "expected '=' in "+kind+" alias definition")
	aliases[name] = measure(p, parse)
}

func useAlias[T any](p *parser, aliases map[string]nested[T]) T {
	name := p.text()[1:]
	alias, ok := aliases[name]
	if p.next(); !ok {
		p.wrong("undefined symbol alias id '%s'", name)
	}
	p.reach(p.depth + alias.depth)
	return alias.value
}

// measure parses something and tells how deeply it nests.
func measure[T any](p *parser, parse func() T) nested[T] {
	outer := p.deepest
	p.deepest = p.depth
	result := nested[T]{value: parse()}
	result.depth, p.deepest = p.deepest-p.depth, max(outer, p.deepest)
	return result
}

// enter counts one more level of nesting, until leave.
func (p *parser) enter() {
	p.depth++
	p.reach(p.depth)
}

func (p *parser) leave() { p.depth-- }

func (p *parser) reach(depth int) {
	if depth > diag.MaxTextNesting {
		diag.Abort(diag.Errorf(diag.Limit, p.pos(p.start), "regions, types and attributes nest more deeply than the limit of %d", diag.MaxTextNesting))
	}
	p.deepest = max(p.deepest, depth)
}

func (p *parser) pos(at int) diag.Pos { return diag.At(p.Offset + at) }

func (p *parser) errorAt(at int, format string, args ...any) diag.List {
	return diag.Errorf(diag.Invalid, p.pos(at), format, args...)
}

func (p *parser) failAt(at int, format string, args ...any) {
	list := p.errorAt(at, format, args...)
	for _, message := range slices.Backward(p.inside) {
		list = append(list, p.errorAt(max(at, p.start), "%s%s", p.prefix(), message)...)
	}
	diag.Abort(list)
}

// failNoting fails with a note at another offset.
func (p *parser) failNoting(at int, message string, noteAt int, note string) {
	list := p.errorAt(at, "%s", message)
	list[0].Notes = diag.List{{Severity: diag.Note, Pos: p.pos(noteAt), Message: note}}
	diag.Abort(list)
}

// wrong reports that something is missing. As in MLIR, that is after the previous token.
func (p *parser) wrong(format string, args ...any) {
	if p.previous == 0 {
		p.failAt(p.start, format, args...)
	}
	p.failAt(p.previous, format, args...)
}

// refuse fails with a message that names the op whose syntax is being read, if any.
func (p *parser) refuse(at int, format string, args ...any) {
	p.failAt(at, "%s%s", p.prefix(), fmt.Sprintf(format, args...))
}

func (p *parser) prefix() string {
	if p.custom == "" {
		return ""
	}
	return "custom op '" + p.custom + "' "
}

// accept takes the current token if it is of a kind.
func (p *parser) accept(kind token) bool {
	if p.tok != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind token) {
	switch {
	case p.accept(kind):
	case kind == tokArrow:
		p.wrong("expected '->'")
	default:
		p.wrong("expected '%c'", kind)
	}
}

func (p *parser) expectAs(kind token, message string) {
	if !p.accept(kind) {
		p.wrong("%s", message)
	}
}

func (p *parser) acceptWord(word string) bool { return p.text() == word && p.accept(tokWord) }

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.refuse(p.start, "expected '%s'", word)
	}
}

// take returns the current token and moves on.
func (p *parser) take() string {
	text := p.text()
	p.next()
	return text
}

func (p *parser) word() string {
	if p.tok != tokWord {
		p.refuse(p.start, "expected valid keyword")
	}
	return p.take()
}

// symbolName parses "@name".
func (p *parser) symbolName() string {
	at := p.start
	if p.tok != '@' {
		p.refuse(at, "expected valid '@'-identifier for symbol name")
	}
	name := p.take()[1:]
	if name[0] == '"' {
		name = unquote(name)
	}
	if name == "" {
		p.failAt(at, "a symbol needs a name that is not empty")
	}
	return name
}

// separated parses items with commas between them.
func (p *parser) separated(item func()) {
	for item(); p.accept(','); {
		item()
	}
}

// list parses any number of items in brackets. The context ends the messages.
func (p *parser) list(open, closing token, context string, item func()) {
	if !p.accept(open) {
		p.wrong("expected '%c'%s", open, context)
	}
	if p.tok != closing {
		p.separated(item)
	}
	if !p.accept(closing) {
		p.wrong("expected '%c'%s", closing, context)
	}
}

// listUntil parses any number of items and the token after them.
func (p *parser) listUntil(closing token, item func()) {
	if p.tok != closing {
		p.separated(item)
	}
	if !p.accept(closing) {
		p.wrong("expected ',' or '%c'", closing)
	}
}

// magnitude returns the value of an integer token, and whether it fits 64 bits.
func magnitude(text string) (uint64, bool) {
	digits, hex := strings.CutPrefix(text, "0x")
	base := 10
	if hex {
		base = 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	return n, err == nil
}

// integer parses a number that fits a width, with or without a sign.
func (p *parser) integer(width uint32) uint64 {
	at := p.start
	if p.acceptWord("true") || p.acceptWord("false") {
		return uint64(bit(p.src[at] == 't'))
	}
	if p.tok != tokInt && p.tok != '-' {
		p.refuse(at, "expected integer value")
	}
	negative := p.accept('-')
	if p.tok != tokInt {
		p.wrong("expected integer value")
	}
	n, ok := magnitude(p.take())
	bits, fits := fit(n, negative && n != 0, width, false)
	if !ok || !fits {
		p.refuse(at, "integer value too large")
	}
	return bits
}

func (p *parser) word32() uint32 { return uint32(p.integer(32)) }

// fit returns the low bits of a number, and whether they hold it.
func fit(n uint64, negative bool, width uint32, signed bool) (uint64, bool) {
	most := uint64(math.MaxUint64) >> (64 - min(width, 64))
	switch {
	case negative:
		return -n & most, n != 0 && width != 0 && n-1 <= most>>1
	case signed:
		return n, n <= most>>1
	}
	return n, n <= most
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
