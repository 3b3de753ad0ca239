package attrparse

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
)

// AliasDefinition parses "#name = attribute" or "!name = type", and reports whether one was there.
func (p *Parser) AliasDefinition() bool {
	switch p.Tok {
	case '#':
		defineAlias(p, p.attrAliases, "attribute", func() ir.Attr { return p.Attr(0) })
	case '!':
		defineAlias(p, p.typeAliases, "type", p.Type)
	default:
		return false
	}
	return true
}

func defineAlias[T any](p *Parser, aliases map[string]measured[T], kind string, parse func() T) {
	p.m.Tick()
	written := p.Text()
	name := written[1:]
	if _, ok := aliases[name]; ok {
		p.FailAt(p.Start, "redefinition of %s alias id '%s'", kind, name)
	}
	if strings.Contains(name, ".") {
		p.FailAt(p.Start, "%s names with a '.' are reserved for dialect-defined names", kind)
	}
	p.Next()
	p.ExpectOr('=', "expected '=' in "+kind+" alias definition")
	start := p.Start
	aliases[name] = measureDepth(p, parse)
	p.definitions = append(p.definitions, ir.Alias{Name: written, Text: p.Src[start:p.PrevEnd]})
}

func useAlias[T any](p *Parser, aliases map[string]measured[T]) T {
	name := p.Text()[1:]
	alias, ok := aliases[name]
	if p.Next(); !ok {
		p.FailAfterPrevious("undefined symbol alias id '%s'", name)
	}
	p.checkDepth(p.depth + alias.depth)
	return alias.value
}
