package mlir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// draft is an op that is being parsed.
type draft struct {
	view
	place
	edges   []edge
	regions int
	blocks  []ir.Block

	// Room for the op's own parser.
	names []resultGroup
	uses  []use
	types []ir.Type
}

type edge struct {
	to     ir.Block
	passed []ir.Value
}

// resultGroup is "%name" or "%name:2".
type resultGroup struct {
	use
	size int
}

// newDraft returns an empty draft. Ops in regions have their own.
func (p *parser) newDraft() *draft {
	for len(p.drafts) < len(p.regions) {
		p.drafts = append(p.drafts, new(draft))
	}
	d := p.drafts[len(p.regions)-1]
	d.reset()
	d.edges, d.regions, d.blocks, d.names, d.uses, d.types = d.edges[:0], 0, d.blocks[:0], d.names[:0], d.uses[:0], d.types[:0]
	return d
}

// operation parses one op at the end of a block.
func (p *parser) operation(b ir.Block) {
	d, at := p.newDraft(), p.start
	named := 0
	if p.tok == '%' {
		named = p.resultNames(d)
	}
	custom := p.custom
	p.custom, d.place = "", p.here()
	if p.tok == tokString {
		p.genericOp(d)
	} else {
		p.customOp(d)
	}
	p.custom = custom
	p.trailingLocation(&d.place)
	switch {
	case named == 0:
	case len(d.results) == 0:
		p.failAt(at, "cannot name an operation with no results")
	case len(d.results) != named:
		p.failAt(at, "operation defines %d results but was provided %d to bind", len(d.results), named)
	}

	op := p.build(d, b)
	results := p.m.Results(op)
	for _, group := range d.names {
		if len(results) == 0 {
			p.define(group.use, op)
			break
		}
		for i, v := range results[:group.size] {
			p.define(use{resultName(group.name, i), group.at}, v)
		}
		results = results[group.size:]
	}
}

// resultNames parses what precedes "=", and returns how many results it names.
func (p *parser) resultNames(d *draft) (count int) {
	for more := true; more; more = p.accept(',') {
		group := resultGroup{use{p.text(), p.start}, 1}
		p.expectAs('%', "expected valid ssa identifier")
		if p.accept(':') {
			if p.tok != tokInt {
				p.wrong("expected integer number of results")
			}
			if group.size = int(p.integer(31)); group.size == 0 {
				p.failAt(p.previous, "expected named operation to have at least 1 result")
			}
		}
		d.names, count = append(d.names, group), count+group.size
	}
	p.expectAs('=', "expected '=' after SSA name")
	return count
}

// defaultDialect is the dialect whose name ops in the region of owner may leave out.
func defaultDialect(owner spirv.Op) string {
	switch owner {
	case spirv.OpBuiltinModule:
		return "builtin"
	case spirv.OpFuncFunc:
		return "func"
	}
	return ""
}

func (p *parser) customOp(d *draft) {
	written := p.text()
	name := written
	if dialect := defaultDialect(p.owner()); dialect != "" && !strings.Contains(name, ".") {
		name = dialect + "." + name
	}
	if !d.setCode(p.opNamed(name)) {
		p.unknownOp(written, name)
	}
	p.next()
	p.custom = name
	d.syntax.parse(p, d)
}

func (p *parser) opNamed(name string) spirv.Op {
	if len(name) < len("spirv.Op") {
		return opname.Op(name)
	}
	recent := &p.recentOps[byte(len(name))*31+name[6]*5+name[7]*3+name[len(name)-1]]
	if s := syntaxOf(*recent); s == nil || s.name != name {
		*recent = opname.Op(name)
	}
	return *recent
}

func (p *parser) unknownOp(written, tried string) {
	if p.tok != tokWord || p.integerType(written) != 0 {
		p.wrong("expected operation name in quotes")
	}
	switch p.checkDialect(written); {
	case tried != written:
		p.failAt(p.start, "custom op '%s' is unknown (tried '%s' as well)", written, tried)
	case !strings.Contains(written, "."):
		p.failAt(p.start, "Dialect `' not found for custom op '%s'  (tried '.%[1]s' as well)", written)
	}
	p.failAt(p.start, "custom op '%s' is unknown", written)
}

// checkDialect fails if an op's name is of a dialect that spvkit lacks.
func (p *parser) checkDialect(name string) {
	if dialect, _, ok := strings.Cut(name, "."); ok && dialect != "spirv" {
		p.failAt(p.start, "the op '%s' is of the dialect '%s'; spvkit reads only the spirv dialect, builtin.module, func.func, func.call and func.return",
			spell.Escape(name), spell.Escape(dialect))
	}
}

func (p *parser) genericOp(d *draft) {
	m, name := p.m, unquote(p.text())
	if name == "" {
		p.failAt(p.start, "empty operation name is invalid")
	}
	if !d.setCode(opname.Op(name)) {
		p.checkDialect(name)
		p.failAt(p.start, "the op '%s' is unknown", spell.Escape(name))
	}
	p.next()
	p.expectAs('(', "expected '(' to start operand list")
	d.uses = p.uses(d.uses)
	p.expectAs(')', "expected ')' to end operand list")
	if p.tok == '[' {
		if !ir.TraitsOf(d.code).Has(ir.Terminator) && d.code != spirv.OpGraphEndARM {
			p.failAt(p.start, "successors in non-terminator")
		}
		p.next()
		p.listUntil(']', func() { d.edges = append(d.edges, edge{to: p.successor()}) })
	}
	var properties ir.Attr
	if p.accept('<') {
		properties = p.attr(0)
		p.expectAs('>', "expected '>' to close properties")
	}
	if p.accept('(') {
		p.separated(func() { p.region(d, nil) })
		p.expectAs(')', "expected ')' to end region list")
	}
	p.optionalDict(d)
	p.expectAs(':', "expected ':' followed by operation type")
	at := p.start
	t := p.typ()
	if m.Kind(t) != ir.KindFunction {
		p.failAt(at, "expected function type")
	}
	inputs, results := m.Signature(t)
	if len(inputs) != len(d.uses) {
		p.failAt(at, "expected %d operand type%s but had %d", len(d.uses), "s"[bit(len(d.uses) == 1):], len(inputs))
	}
	d.results = append(d.results, results...)
	d.operands = p.resolveAll(d.operands, d.uses, inputs, at)
	if properties != 0 {
		p.setProperties(d, properties)
	}
	p.passOperands(d)
}

// setProperties takes what stood in "<...>".
func (p *parser) setProperties(d *draft, properties ir.Attr) {
	m := p.m
	fail := func(why string) {
		p.failAt(d.at, "invalid properties %s for op %s: %s", spell.Attr(m, properties), opname.Of(d.code), why)
	}
	list := entries(m, properties)
	switch {
	case len(d.syntax.properties) == 0 && list.get(idsName) == 0 && list.get(wordsName) == 0:
		fail("this operation does not support properties")
	case m.AttrInfo(properties).Kind != ir.AttrDict:
		fail("expected DictionaryAttr to set properties")
	}
	for _, entry := range list {
		prop := d.syntax.property(entry.Name)
		if prop != nil && !prop.isOfClass(m, entry.Value) {
			fail(fmt.Sprintf("Invalid attribute `%s` in property conversion: %s", entry.Name, spell.Attr(m, entry.Value)))
		}
		if prop != nil || entry.Name == idsName || entry.Name == wordsName {
			d.attrs.set(entry.Name, entry.Value)
		}
	}
}

// optionalDict parses the op's attributes, if it has any. They override its properties.
func (p *parser) optionalDict(d *draft) {
	if p.tok != '{' {
		return
	}
	given := len(d.attrs)
	d.attrs = p.dict(d.attrs)
	for i := given - 1; i >= 0; i-- {
		if d.attrs[given:].get(d.attrs[i].Name) != 0 {
			d.attrs, given = slices.Delete(d.attrs, i, i+1), given-1
		}
	}
}

// argument is a parameter of a function or a block.
type argument struct {
	name string // empty if it has only a type
	typ  ir.Type
	place
}

// region parses "{...}", given the arguments of its entry block if the op has stated them.
func (p *parser) region(d *draft, arguments []argument) {
	p.expectAs('{', "expected '{' to begin a region")
	p.enter()
	p.openRegion(d.code)
	d.regions++
	if len(arguments) > 0 || p.tok != '}' {
		p.block(d, p.entryBlock(arguments))
		for p.tok != '}' {
			p.block(d, p.blockHeader())
		}
	}
	p.closeRegion()
	p.leave()
	p.next()
}

func (p *parser) entryBlock(arguments []argument) ir.Block {
	named := len(arguments) > 0 && arguments[0].name != ""
	if p.tok == '^' {
		if named {
			p.failAt(p.start, "invalid block name in region with named arguments")
		}
		return p.blockHeader()
	}
	b := p.m.NewBlock()
	for _, a := range arguments[:len(arguments)*int(bit(named))] {
		if old := p.lookUp(a.name); old.value != 0 {
			p.failNoting(a.at, "region entry argument '"+a.name+"' is already in use", int(old.at), "previously referenced here")
		}
		p.addArgument(b, a)
	}
	return b
}

func (p *parser) addArgument(b ir.Block, a argument) {
	v := p.m.AddBlockArg(b, a.typ)
	p.setPlace(v, a.place)
	p.define(use{a.name, a.at}, v)
}

func (p *parser) blockHeader() ir.Block {
	b := p.defineLabel()
	if p.tok == '(' {
		p.list('(', ')', "", func() {
			a := argument{place: p.here(), name: p.use().name}
			p.expectAs(':', "expected ':' and type for SSA operand")
			a.typ = p.typ()
			p.trailingLocation(&a.place)
			p.addArgument(b, a)
		})
	}
	if p.owner() == spirv.OpLoop && p.acceptWord("continue") {
		p.m.MarkContinueTarget(b, true)
	}
	p.expectAs(':', "expected ':' after block name")
	return b
}

func (p *parser) block(d *draft, b ir.Block) {
	d.blocks = append(d.blocks, b)
	for p.tok != '^' && p.tok != '}' {
		p.operation(b)
	}
}
