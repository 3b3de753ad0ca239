package syntax

import (
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/attrparse"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/spirv"
)

const targetEnvName = "spirv.target_env"

// foreignOp collects the parts of an op of another dialect. Package mlir says how the IR holds one.
type foreignOp struct {
	name      string
	generic   bool
	parts     []foreignPart
	rest      int   // the offset of the text that is in no part yet
	unbound   []int // the parts since the last region that name a value which is not in scope
	brackets  []lexer.Token
	targetEnv ir.Attr
}

// foreignPart is a hole with the text before it.
type foreignPart struct {
	text   string
	hole   mlir.Hole
	value  ir.Value // or the region
	target ir.Block

	name     string // of an unbound value
	place    attrparse.Place
	assigned bool // an "=" follows the name, so it is no use
}

// isForeignName reports whether an op that spvkit does not know can be of another dialect.
func isForeignName(name string) bool {
	switch dialect, _, ok := strings.Cut(name, "."); dialect {
	case "spirv":
		return false
	case "builtin", "func":
		return name == "builtin.unrealized_conversion_cast" || name == "func.constant" || name == "func.call_indirect"
	default:
		return ok
	}
}

// cut ends the text of f at an offset, and puts a hole in the place of what has been consumed since.
func (p *parser) cut(f *foreignOp, at int, part foreignPart) {
	part.text, f.rest = p.Src[f.rest:at], p.PrevEnd
	f.parts = append(f.parts, part)
}

// foreignGeneric parses a foreign op in the generic form, from its name on.
func (p *parser) foreignGeneric(d *opState, name string) {
	f := &foreignOp{name: name, generic: true, rest: p.Start}
	p.Next()
	p.ExpectOr('(', "expected '(' to start operand list")
	if p.Tok == '%' {
		p.Separated(func() {
			d.uses = append(d.uses, p.operand())
			p.cut(f, d.uses[len(d.uses)-1].at, foreignPart{hole: mlir.ValueHole})
		})
	}
	p.ExpectOr(')', "expected ')' to end operand list")
	if p.Accept('[') {
		p.ListUntil(']', func() { p.foreignSuccessor(f) })
	}
	if p.Tok == '<' {
		p.foreignBrackets(f)
	}
	if p.Accept('(') {
		p.Separated(func() { p.foreignRegion(f) })
		p.ExpectOr(')', "expected ')' to end region list")
	}
	if p.Tok == '{' {
		p.foreignBrackets(f)
	}
	p.genericSignature(d)
	for i, v := range d.operands {
		f.parts[i].value = v
	}
	p.cut(f, p.PrevEnd, foreignPart{})
	d.foreign = f
}

// foreignBrackets consumes the properties or the attributes of the generic form.
func (p *parser) foreignBrackets(f *foreignOp) {
	p.Lenient = true
	for p.foreignToken(f); len(f.brackets) > 0; {
		p.foreignToken(f)
	}
	p.Lenient = false
}

// foreignCustom parses a foreign op in its custom form, from its name on.
func (p *parser) foreignCustom(d *opState, name string, results int) {
	const allowance = 1 << 16
	if p.untypedResults += results; p.untypedResults > allowance+len(p.Src) {
		diag.Abort(diag.Errorf(diag.Limit, p.Pos(d.At), "ops of other dialects declare more results than the limit of %d for an input of this size", allowance+len(p.Src)))
	}
	d.results = append(d.results, make([]ir.Type, results)...)
	f := &foreignOp{name: name, rest: p.End}
	p.Lenient = true
	previous, afterAttributes := lexer.Word, false
	for p.Next(); len(f.brackets) > 0 || !p.atEndOfForeign(previous); {
		current, text := p.Tok, p.Text()
		switch inAngles := len(f.brackets) > 0 && f.brackets[len(f.brackets)-1] == '>'; {
		case current == '%' && (!inAngles || p.lookUp(text).value != 0):
			p.foreignValue(f)
		case inAngles:
			p.foreignToken(f)
		case current == '^':
			p.foreignSuccessor(f)
		case current == '{' && !afterAttributes && previous != '=' && opensRegion(p.Lexer, len(f.unbound) > 0 && len(f.brackets) == 0):
			p.foreignRegion(f)
			current = '}'
		case text == "loc" && p.Peek(p.End) == '(' && !needsMore(previous) && previous != '[' && f.endsUnbound():
			at := p.PrevEnd
			p.TrailingLocation(&f.parts[len(f.parts)-1].place)
			p.cut(f, at, foreignPart{hole: mlir.LocationHole})
		default:
			p.foreignToken(f)
		}
		previous, afterAttributes = current, text == "attributes"
	}
	p.Lenient = false
	if needsMore(previous) {
		p.FailAt(p.PrevEnd, "expected more before the end of the op '%s'", name)
	}
	if !mlir.NamesFunction(name) { // a declaration may name its parameters
		p.useUnbound(f)
	}
	p.cut(f, p.PrevEnd, foreignPart{})
	d.foreign = f
}

// endsUnbound reports whether the last hole is a value that is not in scope.
func (f *foreignOp) endsUnbound() bool {
	return len(f.unbound) > 0 && f.unbound[len(f.unbound)-1] == len(f.parts)-1
}

func (p *parser) atEndOfForeign(previous lexer.Token) bool {
	return p.Tok == lexer.EOF || p.Tok == '}' || p.AtMetadata() || !needsMore(previous) && endsOp(p.Lexer)
}

// foreignToken consumes a token that stays text, and keeps track of brackets. Those of f are the closing
// ones that are due. An angle bracket may be a comparison instead, so it need not be closed.
func (p *parser) foreignToken(f *foreignOp) {
	const opening, closing = "([{<", ")]}>"
	p.m.Tick()
	open := len(f.brackets)
	switch p.Tok {
	case lexer.EOF:
		p.FailAt(p.Start, "expected '%c' before the end of the op '%s'", f.brackets[open-1], f.name)
	case '(', '[', '{', '<':
		if f.generic && open == 0 || !p.atComparison() {
			f.brackets = append(f.brackets, lexer.Token(closing[strings.IndexByte(opening, byte(p.Tok))]))
		}
	case '>':
		if open > 0 && f.brackets[open-1] == '>' {
			f.brackets = f.brackets[:open-1]
		}
	case ')', ']', '}':
		for open > 0 && f.brackets[open-1] == '>' {
			open--
		}
		if open == 0 || f.brackets[open-1] != p.Tok {
			p.FailAt(p.Start, "unbalanced '%c' in the op '%s'", p.Tok, f.name)
		}
		f.brackets = f.brackets[:open-1]
	case '#', '!':
		if p.Peek(p.End) == '<' { // the body need not be made of tokens
			p.Resume(p.BracketsEnd(p.End))
			return
		}
	case lexer.Word, lexer.String:
		if open == 1 && f.brackets[0] == '}' && strings.Trim(p.Text(), `"`) == targetEnvName {
			if p.Next(); p.Accept('=') {
				f.targetEnv = p.Attr(0)
			}
			return
		}
	}
	p.Next()
}

// atComparison reports whether the current token is a "<" that is written like an operator.
func (p *parser) atComparison() bool {
	return p.Tok == '<' && (p.Peek(p.End) == '=' || p.Peek(p.End) == ' ' && p.Start > p.PrevEnd)
}

func (p *parser) foreignValue(f *foreignOp) {
	place := p.Here()
	name := p.operand().name
	part := foreignPart{hole: mlir.ValueHole, value: p.lookUp(name).value}
	if part.value == 0 {
		part.name, part.place, part.assigned = name, place, p.Tok == '='
		f.unbound = append(f.unbound, len(f.parts))
	}
	p.cut(f, place.At, part)
}

func (p *parser) foreignSuccessor(f *foreignOp) {
	at := p.Start
	p.cut(f, at, foreignPart{hole: mlir.SuccessorHole, target: p.successor()})
}

// useUnbound makes forward references of the names that no region has taken as its arguments.
func (p *parser) useUnbound(f *foreignOp) {
	for _, i := range f.unbound {
		part := &f.parts[i]
		if part.value = p.lookUp(part.name).value; part.value == 0 {
			part.value = p.resolve(operandName{part.name, part.place.At}, 0)
		}
	}
	f.unbound = f.unbound[:0]
}

// foreignRegion parses "{...}". Unless its entry block has a label, the unbound names before it are that
// block's arguments.
func (p *parser) foreignRegion(f *foreignOp) {
	m, at := p.m, p.Start
	p.Lenient = false
	p.ExpectOr('{', "expected '{' to begin a region")
	region := m.NewOp(spirv.OpForeignRegion, 0, nil, nil)
	labelled := p.Tok == '^'
	if labelled {
		m.SetLits(region, 1)
		p.useUnbound(f)
	}
	p.Enter()
	p.openScope(spirv.OpForeignRegion, mlir.NamesModule(f.name))
	var content opState
	if !labelled && (len(f.unbound) > 0 || p.Tok != '}') {
		p.block(&content, p.bindUnbound(f))
	}
	for p.Tok != '}' {
		p.block(&content, p.blockHeader())
	}
	for _, b := range content.blocks {
		m.PlaceBlock(b, region, 0)
	}
	p.closeRegion()
	p.Leave()
	p.Lenient = !f.generic
	p.Next()
	p.cut(f, at, foreignPart{hole: mlir.RegionHole, value: region})
}

// bindUnbound returns an entry block with an argument for each unbound name.
func (p *parser) bindUnbound(f *foreignOp) ir.Block {
	b := p.m.NewBlock()
	for _, i := range f.unbound {
		part := &f.parts[i]
		if part.value = p.lookUp(part.name).value; part.value != 0 {
			continue
		}
		if part.value = p.addArgument(b, argument{name: part.name, Place: part.place}); !part.assigned {
			p.doubt(part.name, part.value)
		}
	}
	f.unbound = f.unbound[:0]
	return b
}

// keepName records the name of a value that a foreign op defines, unless the printer would make up one like it.
func (p *parser) keepName(v ir.Value, name string) {
	if strings.Trim(strings.TrimPrefix(name[1:], "arg"), "0123456789") != "" && !strings.Contains(name, "#") {
		p.m.SetAttr(v, mlir.ForeignName, p.m.StringAttr(name[1:]))
	}
}

// buildForeign creates the foreign op that has been parsed, and appends it to a block.
func (p *parser) buildForeign(d *opState, b ir.Block) ir.Op {
	m, f := p.m, d.foreign
	op := m.NewOp(spirv.OpForeign, 0, nil, nil)
	p.SetPlace(op, d.Place)
	m.Append(b, op)
	parts := make([]ir.Attr, 0, 2*len(f.parts))
	for i, part := range f.parts {
		p.Carry(part.text)
		parts = append(parts, m.StringAttr(part.text))
		switch {
		case part.hole == mlir.ValueHole && part.value == 0:
			parts = append(parts, m.StringAttr(part.name))
			continue
		case part.hole == 0, part.hole == mlir.LocationHole && f.parts[i-1].value == 0:
			continue
		case part.hole == mlir.ValueHole:
			d.args = append(d.args, part.value)
		case part.hole == mlir.SuccessorHole:
			m.AddSuccessor(op, part.target)
		case part.hole == mlir.RegionHole:
			if m.FirstBlock(op) == 0 {
				m.AddBlock(op)
			}
			p.SetPlace(part.value, d.Place)
			m.Append(m.FirstBlock(op), part.value)
		}
		parts = append(parts, m.WordAttr(uint64(part.hole)))
	}
	m.SetArgs(op, d.args...)
	if f.generic {
		m.SetLits(op, 1)
	}
	d.attrs.Add(targetEnvName, f.targetEnv)
	d.attrs.Add(mlir.ForeignName, m.StringAttr(f.name))
	d.attrs.Add(mlir.ForeignParts, m.ArrayAttr(parts...))
	m.SetAttrs(op, d.attrs)
	p.addForeignResults(d, op)
	return op
}

// addForeignResults gives op its results. The Lits of each are its index in the group that shares its name,
// and the size of that group.
func (p *parser) addForeignResults(d *opState, op ir.Op) {
	groups, types := d.names, d.results
	if len(groups) == 0 {
		groups = []resultGroup{{operandName{name: "%0"}, len(types)}}
	}
	for _, group := range groups {
		for i, t := range types[:group.size] {
			v := p.m.AddResult(op, t)
			if p.m.SetLits(v, uint32(i), uint32(group.size)); i == 0 {
				p.keepName(v, group.name)
			}
		}
		types = types[group.size:]
	}
}
