package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/attrparse"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// opState collects the parts of an op while it is being parsed.
type opState struct {
	opView
	attrparse.Place
	edges   []edge
	regions int
	blocks  []ir.Block
	foreign *foreignOp // set if the op is of another dialect

	// These are scratch space for the op's parser.
	names []resultGroup
	uses  []operandName
	types []ir.Type
}

type edge struct {
	to     ir.Block
	passed []ir.Value
}

// resultGroup is "%name" or "%name:2".
type resultGroup struct {
	operandName
	size int
}

// newOpState returns an empty state. Each depth of regions has its own, since an op is parsed around the ops
// inside it.
func (p *parser) newOpState() *opState {
	for len(p.states) < len(p.regions) {
		p.states = append(p.states, new(opState))
	}
	d := p.states[len(p.regions)-1]
	d.reset()
	d.foreign = nil
	d.edges, d.regions, d.blocks, d.names, d.uses, d.types = d.edges[:0], 0, d.blocks[:0], d.names[:0], d.uses[:0], d.types[:0]
	return d
}

// operation parses one op at the end of a block.
func (p *parser) operation(b ir.Block) {
	d, at := p.newOpState(), p.Start
	named := 0
	if p.Tok == '%' {
		named = p.resultNames(d)
	}
	custom := p.CustomOp
	p.CustomOp, d.Place = "", p.Here()
	if p.Tok == lexer.String {
		p.genericOp(d)
	} else {
		p.customOp(d, named)
	}
	p.CustomOp = custom
	p.TrailingLocation(&d.Place)
	switch {
	case named == 0:
	case len(d.results) == 0:
		p.FailAt(at, "cannot name an operation with no results")
	case len(d.results) != named:
		p.FailAt(at, "operation defines %d results but was provided %d to bind", len(d.results), named)
	}

	op := p.build(d, b)
	results := p.m.Results(op)
	for _, group := range d.names {
		if len(results) == 0 {
			p.define(group.operandName, op)
			break
		}
		for i, v := range results[:group.size] {
			p.define(operandName{resultName(group.name, i), group.at}, v)
		}
		results = results[group.size:]
	}
}

// resultNames parses what precedes "=", and returns how many results it names.
func (p *parser) resultNames(d *opState) (count int) {
	for more := true; more; more = p.Accept(',') {
		group := resultGroup{operandName{p.Text(), p.Start}, 1}
		p.ExpectOr('%', "expected valid ssa identifier")
		if p.Accept(':') {
			if p.Tok != lexer.Int {
				p.FailAfterPrevious("expected integer number of results")
			}
			if group.size = int(p.Integer(31)); group.size == 0 {
				p.FailAt(p.PrevEnd, "expected named operation to have at least 1 result")
			}
		}
		d.names, count = append(d.names, group), count+group.size
	}
	p.ExpectOr('=', "expected '=' after SSA name")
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

func (p *parser) customOp(d *opState, results int) {
	written := p.Text()
	name := written
	if dialect := defaultDialect(p.owner()); dialect != "" && !strings.Contains(name, ".") {
		name = dialect + "." + name
	}
	if !d.setCode(p.opNamed(name)) {
		// A foreign op may let those in its regions leave out a prefix.
		if p.Tok != lexer.Word || !isForeignName(name) && (p.owner() != spirv.OpForeignRegion || strings.Contains(name, ".")) {
			p.unknownOp(written, name)
		}
		p.foreignCustom(d, name, results)
		return
	}
	p.Next()
	p.CustomOp = name
	p.parseCustom(d)
}

// opNamed is opname.Op with a cache in front of it.
func (p *parser) opNamed(name string) spirv.Op {
	if len(name) < len("spirv.Op") {
		return opname.Op(name)
	}
	recent := &p.recentOps[byte(len(name))*31+name[6]*5+name[7]*3+name[len(name)-1]]
	if s := opdef.Of(*recent); s == nil || s.Name != name {
		*recent = opname.Op(name)
	}
	return *recent
}

func (p *parser) unknownOp(written, tried string) {
	if p.Tok != lexer.Word || p.IntegerType(written) != 0 {
		p.FailAfterPrevious("expected operation name in quotes")
	}
	switch {
	case tried != written:
		p.FailAt(p.Start, "custom op '%s' is unknown (tried '%s' as well)", written, tried)
	case !strings.Contains(written, "."):
		p.FailAt(p.Start, "Dialect `' not found for custom op '%s'  (tried '.%[1]s' as well)", written)
	}
	p.FailAt(p.Start, "custom op '%s' is unknown", written)
}

func (p *parser) genericOp(d *opState) {
	name := lexer.Unquote(p.Text())
	if name == "" {
		p.FailAt(p.Start, "empty operation name is invalid")
	}
	if !d.setCode(opname.Op(name)) {
		if !isForeignName(name) {
			p.FailAt(p.Start, "the op '%s' is unknown", spell.Escape(name))
		}
		p.foreignGeneric(d, name)
		return
	}
	p.Next()
	p.ExpectOr('(', "expected '(' to start operand list")
	d.uses = p.operands(d.uses)
	p.ExpectOr(')', "expected ')' to end operand list")
	if p.Tok == '[' {
		if !ir.TraitsOf(d.code).Has(ir.Terminator) && d.code != spirv.OpGraphEndARM {
			p.FailAt(p.Start, "successors in non-terminator")
		}
		p.Next()
		p.ListUntil(']', func() { d.edges = append(d.edges, edge{to: p.successor()}) })
	}
	var properties ir.Attr
	if p.Accept('<') {
		properties = p.Attr(0)
		p.ExpectOr('>', "expected '>' to close properties")
	}
	if p.Accept('(') {
		p.Separated(func() { p.region(d, nil) })
		p.ExpectOr(')', "expected ')' to end region list")
	}
	p.optionalDict(d)
	p.genericSignature(d)
	if properties != 0 {
		p.setProperties(d, properties)
	}
	p.splitOperands(d)
}

// genericSignature parses the type that ends the generic form, and resolves the operands.
func (p *parser) genericSignature(d *opState) {
	m := p.m
	p.ExpectOr(':', "expected ':' followed by operation type")
	at := p.Start
	t := p.Type()
	if m.Kind(t) != ir.KindFunction {
		p.FailAt(at, "expected function type")
	}
	inputs, results := m.Signature(t)
	if len(inputs) != len(d.uses) {
		p.FailAt(at, "expected %s but had %d", plural(len(d.uses), "operand type"), len(inputs))
	}
	d.results = append(d.results, results...)
	d.operands = p.resolveAll(d.operands, d.uses, inputs, at)
}

// setProperties adds the properties of the generic form, which stand in "<{...}>", to the op's attributes.
func (p *parser) setProperties(d *opState, properties ir.Attr) {
	m := p.m
	fail := func(why string) {
		p.FailAt(d.At, "invalid properties %s for op %s: %s", spell.Attr(m, properties), opname.Of(d.code), why)
	}
	list := mlir.Entries(m, properties)
	switch {
	case len(d.def.Properties) == 0 && list.Get(opdef.IDsName) == 0 && list.Get(opdef.WordsName) == 0:
		fail("this operation does not support properties")
	case m.AttrInfo(properties).Kind != ir.AttrDict:
		fail("expected DictionaryAttr to set properties")
	}
	for _, entry := range list {
		prop := d.def.Property(entry.Name)
		if prop != nil && !prop.HasKind(m, entry.Value) {
			fail(fmt.Sprintf("Invalid attribute `%s` in property conversion: %s", entry.Name, spell.Attr(m, entry.Value)))
		}
		if prop != nil || entry.Name == opdef.IDsName || entry.Name == opdef.WordsName {
			d.attrs.Set(entry.Name, entry.Value)
		}
	}
}

// optionalDict parses the op's attribute dictionary, if it has one. Its entries override properties that
// were parsed earlier.
func (p *parser) optionalDict(d *opState) {
	if p.Tok != '{' {
		return
	}
	given := len(d.attrs)
	d.attrs = p.Dict(d.attrs)
	for i := given - 1; i >= 0; i-- {
		if d.attrs[given:].Get(d.attrs[i].Name) != 0 {
			d.attrs, given = slices.Delete(d.attrs, i, i+1), given-1
		}
	}
}
