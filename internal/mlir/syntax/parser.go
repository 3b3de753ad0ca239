package syntax

import (
	"math"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/attrparse"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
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

// parser parses ops, and builds them in a module.
type parser struct {
	attrparse.Parser
	m *ir.Module
	scopes

	// deferred is the first error that MLIR would report only when it verifies. Any syntax error takes precedence.
	deferred diag.List

	untypedResults int // how many results the custom forms of foreign ops have declared

	recentOps [256]spirv.Op // a cache for opNamed, indexed by a cheap hash of the name
	states    []*opState    // one for each depth of regions, to reuse their memory
	cursor    spirv.Cursor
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
	p := &parser{m: m, scopes: scopes{values: make([]definition, 1), named: map[string]slot{}, labels: map[labelKey]label{}}}
	earlierSymbol := func(name string) ir.Op { return p.symbolTable().defined[name] }
	p.Parser = attrparse.New(m, lexer.Lexer{Src: string(text), Offset: o.Offset}, attrparse.Options{File: o.File, Locations: o.Locations, Symbol: earlierSymbol})
	p.file(o)
	return p.deferred.Err()
}

func (p *parser) file(o ParseOptions) {
	m := p.m
	top := m.NewBlock()
	p.openRegion(spirv.OpBuiltinModule)
	p.Next()
	count := 0
	for p.Tok != lexer.EOF {
		if !p.AliasDefinition() && !p.Metadata() {
			p.operation(top)
			count++
		}
	}
	p.closeRegion()
	p.resolveForwardReferences()
	p.ResolveLocations()
	p.KeepAliases()

	switch {
	case count == 1 && (o.NoImplicitModule || m.Code(m.FirstOp(top)) == spirv.OpBuiltinModule):
		m.Root = m.FirstOp(top)
		m.Detach(m.Root)
	case o.NoImplicitModule:
		diag.Abort(diag.Errorf(diag.Invalid, 0, "source must contain a single top-level operation, found: %d", count))
	default:
		m.Root = m.NewOp(spirv.OpBuiltinModule, 0, nil, nil)
		m.PlaceBlock(top, m.Root, 0)
		if o.Locations {
			m.SetPlace(m.Root, 0, m.FileLoc(o.File, 0, 0))
		}
	}
}
