package attrparse

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
)

// Carry records the symbols and aliases that a piece of foreign text names, so that they outlive it.
func (p *Parser) Carry(text string) {
	for name := range lexer.References(text) {
		if p.m.Tick(); p.carried[name] {
			continue
		}
		if p.carried[name] = true; name[0] == '@' {
			p.m.Carried.Symbols = append(p.m.Carried.Symbols, name[1:])
		}
	}
}

// KeepAliases gives the module the aliases that foreign text needs. Call it at the end of the text.
func (p *Parser) KeepAliases() {
	kept := &p.m.Carried.Aliases
	for _, alias := range slices.Backward(p.definitions) { // an alias names only earlier ones
		if p.carried[alias.Name] {
			p.Carry(alias.Text)
			*kept = append(*kept, alias)
		}
	}
	slices.Reverse(*kept)
}

// AtMetadata reports whether "{-#" comes next.
func (p *Parser) AtMetadata() bool { return p.Tok == '{' && strings.HasPrefix(p.Src[p.Start:], "{-#") }

// Metadata parses "{-# ... #-}", and reports whether it was there.
func (p *Parser) Metadata() bool {
	if !p.AtMetadata() {
		return false
	}
	start := p.Start
	end := p.BracketsEnd(start)
	if !strings.HasSuffix(p.Src[start+len("{-#"):end], "#-}") {
		p.FailAt(end-1, "expected '#-}' to end the file's metadata")
	}
	p.m.Carried.Metadata = append(p.m.Carried.Metadata, p.Src[start:end])
	p.Resume(end)
	return true
}

// atOtherDialect reports whether the current "#name" or "!name", which is no alias, is not of the spirv dialect.
func (p *Parser) atOtherDialect() bool {
	name := p.Text()[1:]
	return !strings.HasPrefix(name, "spirv.") && name != "spirv"
}

// dialectText consumes a type or an attribute of another dialect, and returns its text.
func (p *Parser) dialectText() string {
	end := p.End
	if p.Peek(end) == '<' {
		end = p.BracketsEnd(end)
	}
	return p.carryUntil(p.Start, end)
}

// carryUntil goes on at the offset end, and returns the text from start to there.
func (p *Parser) carryUntil(start, end int) string {
	p.Carry(p.Src[start:end])
	p.Resume(end)
	return p.Src[start:end]
}

// verbatim consumes a keyword and the angle brackets after it, and returns their text. Spacing is
// normalized, unless a string or a comment could suffer.
func (p *Parser) verbatim() string {
	start := p.Start
	word := p.Take()
	if p.Tok != '<' {
		p.FailAfterPrevious("expected '<' in %s type", word)
	}
	text := p.carryUntil(start, p.BracketsEnd(p.Start))
	if strings.ContainsAny(text, `"/`) {
		return text
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(text, ",", ", ")), " ")
}

func (p *Parser) foreignType(text string) ir.Type {
	return p.m.Intern(ir.TypeInfo{Kind: ir.KindForeign, Params: p.m.StringAttr(text)})
}

// isForeign reports whether t is a foreign type whose text has a prefix.
func (p *Parser) isForeign(t ir.Type, prefix string) bool {
	return p.m.Kind(t) == ir.KindForeign && strings.HasPrefix(p.m.AttrInfo(p.m.Info(t).Params).Text, prefix)
}

func (p *Parser) foreignAttr(text string, t ir.Type) ir.Attr {
	return p.m.InternAttr(ir.AttrInfo{Kind: ir.AttrForeign, Text: text, Type: t})
}

// dialectAttr parses an attribute of another dialect, which may state its type.
func (p *Parser) dialectAttr() ir.Attr {
	text := p.dialectText()
	if p.Accept(':') {
		return p.foreignAttr(text, p.Type())
	}
	return p.foreignAttr(text, 0)
}

// distinctAttr parses "distinct[7]<...>".
func (p *Parser) distinctAttr() ir.Attr {
	start := p.Start
	p.Next()
	p.ExpectOr('[', "expected '[' after 'distinct'")
	p.ExpectOr(lexer.Int, "expected distinct ID")
	p.ExpectOr(']', "expected ']' to close distinct ID")
	if p.Tok != '<' {
		p.FailAfterPrevious("expected '<' after distinct ID")
	}
	return p.foreignAttr(p.carryUntil(start, p.BracketsEnd(p.Start)), 0)
}

// foreignElements parses a keyword, its angle brackets and the type after them.
func (p *Parser) foreignElements() ir.Attr {
	text := p.verbatim()
	p.Expect(':')
	return p.foreignAttr(text, p.Type())
}

// atComplexElements reports whether the current "dense" has complex numbers.
func (p *Parser) atComplexElements() bool {
	return strings.HasPrefix(strings.TrimLeft(p.Src[p.End:], "<[ "), "(")
}

// attrAlias parses the use of an alias. One for foreign text stays an alias, as it does in MLIR.
func (p *Parser) attrAlias() ir.Attr {
	name := p.Text()
	a := useAlias(p, p.attrAliases)
	if info := p.m.AttrInfo(a); info.Kind != ir.AttrForeign || info.Type != 0 {
		return a
	}
	p.Carry(name)
	return p.foreignAttr(name, 0)
}
