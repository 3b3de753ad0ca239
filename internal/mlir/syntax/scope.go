package syntax

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// scopes maps the names of values, blocks and symbols to what they stand for. A forward reference to a value
// or a symbol is an OpUnresolved until the end of the text.
type scopes struct {
	regions []region
	// values holds the current definition of each name, indexed by its slot. The slot of a name such as %7 is in
	// numbered, and that of any other in named.
	values   []definition
	named    map[string]slot
	numbered ir.Table[uint32, slot]
	defined  []slot // the values of the open regions
	labels   map[labelKey]label
	tables   []*symbolTable

	forwardReferences []ir.Value
	definitions       ir.Table[ir.Value, ir.Value] // by forward reference
	rebound           bool                         // a doubt has turned out to be a forward reference
}

type region struct {
	owner  spirv.Op
	values int // where its part of scopes.defined starts
	labels []string
	table  bool // it has a symbol table of its own
	// branching is the depth of the nearest region around this one that has more than one block, or zero.
	branching int
	doubts    []doubt
}

// A doubt is a name that was taken for the argument of a foreign op's region, but may be a forward reference
// to a value in a later block.
type doubt struct {
	name     string
	argument ir.Value
}

type slot uint32

type definition struct {
	value ir.Value // zero while the name stands for nothing
	at    int32
}

type labelKey struct {
	name  string
	depth int
}

type label struct {
	block   ir.Block
	at      int
	defined bool
}

type symbolTable struct {
	defined, pending map[string]ir.Op
}

// owner returns the op whose region is being parsed.
func (p *parser) owner() spirv.Op { return p.regions[len(p.regions)-1].owner }

func (p *parser) openRegion(owner spirv.Op) { p.openScope(owner, ir.IsModule(owner)) }

// openScope is openRegion for an owner whose code does not tell whether it is a symbol table.
func (p *parser) openScope(owner spirv.Op, table bool) {
	r := region{owner: owner, values: len(p.defined), table: table}
	if outer := len(p.regions) - 1; outer >= 0 {
		if r.branching = p.regions[outer].branching; len(p.regions[outer].labels) > 0 {
			r.branching = outer
		}
	}
	p.regions = append(p.regions, r)
	if table {
		p.OpenModule()
		p.tables = append(p.tables, &symbolTable{defined: map[string]ir.Op{}, pending: map[string]ir.Op{}})
	}
}

func (p *parser) closeRegion() {
	depth := len(p.regions) - 1
	r := p.regions[depth]
	for _, name := range r.labels {
		key := labelKey{name, depth}
		if l := p.labels[key]; !l.defined {
			p.FailAt(l.at, "reference to an undefined block")
		}
		delete(p.labels, key)
	}
	p.settle(r.doubts)
	for _, s := range p.defined[r.values:] {
		p.values[s].value = 0
	}
	p.regions, p.defined = p.regions[:depth], p.defined[:r.values]
	if r.table {
		p.CloseModule()
		p.tables = p.tables[:len(p.tables)-1]
	}
}

func (p *parser) doubt(name string, argument ir.Value) {
	if depth := p.regions[len(p.regions)-1].branching; depth != 0 {
		p.regions[depth].doubts = append(p.regions[depth].doubts, doubt{name, argument})
	}
}

// settle replaces each doubtful argument by the value of that name in the region that is ending, if it has one.
func (p *parser) settle(doubts []doubt) {
	for _, d := range doubts {
		if v := p.lookUp(d.name).value; v != 0 && p.m.Code(v) != spirv.OpUnresolved && p.agree(d.argument, v) {
			p.definitions.Set(d.argument, v)
			p.rebound = true
		}
	}
}

// agree reports whether a value can stand for an earlier mention of it. If the value has no type yet, it
// gets that of the mention.
func (p *parser) agree(mention, v ir.Value) bool {
	m := p.m
	if m.Type(v) == 0 {
		m.SetType(v, m.Type(mention))
	}
	return m.Type(mention) == 0 || m.Type(mention) == m.Type(v)
}

// slotOf returns the slot for a name such as "%7".
func (p *parser) slotOf(name string) slot {
	const mostDigits = 5
	var number uint32
	isNumber := len(name) <= 1+mostDigits && (name[1] != '0' || len(name) == 2)
	for i := 1; i < len(name) && isNumber; i++ {
		number, isNumber = 10*number+uint32(name[i]-'0'), name[i]-'0' <= 9
	}
	s := p.numbered.Get(number)
	if !isNumber {
		s = p.named[name]
	}
	if s == 0 {
		s, p.values = slot(len(p.values)), append(p.values, definition{})
		if isNumber {
			p.numbered.Set(number, s)
		} else {
			p.named[name] = s
		}
	}
	return s
}

func (p *parser) lookUp(name string) definition {
	s := p.slotOf(name)
	return p.values[s]
}

// operandName is an operand that has been read but not yet resolved, because its type comes later in the
// text.
type operandName struct {
	name string // with "#N" unless N is 0
	at   int
}

func (p *parser) operand() operandName {
	if p.Tok != '%' {
		p.FailAfterPrevious("expected SSA operand")
	}
	u := operandName{p.Text(), p.Start}
	if p.Next(); p.Tok == '#' {
		n, err := strconv.ParseUint(p.Text()[1:], 10, 31)
		if err != nil {
			p.FailAt(p.Start, "invalid SSA value result number")
		}
		u.name = resultName(u.name, int(n))
		p.Next()
	}
	return u
}

func resultName(name string, n int) string {
	if n == 0 {
		return name
	}
	return name + "#" + strconv.Itoa(n)
}

// operands parses any number of operands.
func (p *parser) operands(list []operandName) []operandName {
	if p.Tok == '%' {
		for list = append(list, p.operand()); p.Accept(','); {
			list = append(list, p.operand())
		}
	}
	return list
}

// resolve returns the value that an operand names, or a forward reference to it, and checks that it has the
// type t.
func (p *parser) resolve(u operandName, t ir.Type) ir.Value {
	m := p.m
	s := p.slotOf(u.name)
	d := p.values[s]
	known := d.value != 0
	if known && m.Type(d.value) == t {
		return d.value
	}
	if known && m.Type(d.value) == 0 { // only foreign ops have mentioned it
		m.SetType(d.value, t)
		return d.value
	}
	name, _, numbered := strings.Cut(u.name, "#")
	if known {
		p.FailWithNote(u.at, fmt.Sprintf("use of value '%s' expects different type than prior uses: '%s' vs '%s'",
			name, spell.Type(m, t), spell.Type(m, m.Type(d.value))), int(d.at), "prior use here")
	}
	if first := p.lookUp(name).value; numbered && first != 0 && m.Code(first) != spirv.OpUnresolved {
		p.FailAt(u.at, "reference to invalid result number")
	}
	v := p.forwardReference(t, u.at)
	p.values[s] = definition{v, int32(u.at)}
	return v
}

// resolveAll appends the values of operands to a list. A wrong count is reported at an offset.
func (p *parser) resolveAll(list []ir.Value, uses []operandName, types []ir.Type, at int) []ir.Value {
	if len(uses) != len(types) {
		p.FailInOp(at, "number of operands and types do not match: got %d operands and %d types", len(uses), len(types))
	}
	for i, u := range uses {
		list = append(list, p.resolve(u, types[i]))
	}
	return list
}

func (p *parser) forwardReference(t ir.Type, at int) ir.Value {
	v := p.m.NewOp(spirv.OpUnresolved, t, nil, nil)
	p.m.SetPlace(v, p.Pos(at), 0)
	p.forwardReferences = append(p.forwardReferences, v)
	return v
}

func (p *parser) define(u operandName, v ir.Value) {
	m, s := p.m, p.slotOf(u.name)
	if old := p.values[s]; old.value != 0 {
		if m.Code(old.value) != spirv.OpUnresolved {
			p.FailWithNote(u.at, "redefinition of SSA value '"+u.name+"'", int(old.at), "previously defined here")
		}
		if !p.agree(old.value, v) {
			name := u.name
			if !strings.Contains(name, "#") {
				name += "#0"
			}
			p.FailWithNote(u.at, fmt.Sprintf("definition of SSA value '%s' has type '%s'", name, spell.Type(m, m.Type(v))),
				int(old.at), "previously used here with type '"+spell.Type(m, m.Type(old.value))+"'")
		}
		p.definitions.Set(old.value, v)
	}
	p.values[s] = definition{v, int32(u.at)}
	p.defined = append(p.defined, s)
}

func (p *parser) symbolTable() *symbolTable { return p.tables[len(p.tables)-1] }

// symbol returns the op that has a name in the nearest module.
func (p *parser) symbol(name string, at int) ir.Value {
	table := p.symbolTable()
	if op := table.defined[name]; op != 0 {
		return op
	}
	if table.pending[name] == 0 {
		table.pending[name] = p.forwardReference(0, at)
		p.m.SetName(table.pending[name], name)
	}
	return table.pending[name]
}

// defineSymbol names op. Of two with one name the first counts; the verifier reports the second.
func (p *parser) defineSymbol(name string, op ir.Op) {
	p.m.SetName(op, name)
	if table := p.symbolTable(); table.defined[name] == 0 {
		table.defined[name] = op
		if standIn := table.pending[name]; standIn != 0 {
			p.definitions.Set(standIn, op)
		}
	}
}

// resolveForwardReferences replaces each forward reference by its definition. An undefined value is an
// error, but an undefined symbol is left to the verifier.
func (p *parser) resolveForwardReferences() {
	m := p.m
	if len(p.forwardReferences) == 0 && !p.rebound {
		return
	}
	m.ReplaceAllUses(&p.definitions)
	for _, v := range p.forwardReferences {
		if p.definitions.Get(v) != 0 {
			m.Erase(v)
		} else if m.Name(v) == "" {
			p.FailAt(m.Pos(v).Offset()-p.Offset, "use of undeclared SSA value name")
		}
	}
}

// label returns the block that the current token names, and creates it on first mention. Each caret after
// the first moves the lookup out of one selection or loop.
func (p *parser) label() (labelKey, label) {
	if p.Tok != '^' {
		p.FailAfterPrevious("expected block name")
	}
	name := strings.TrimLeft(p.Text(), "^")
	key := labelKey{name, len(p.regions) - 1}
	for range len(p.Text()) - len(name) - 1 {
		if !ir.IsConstruct(p.regions[key.depth].owner) {
			p.FailAt(p.Start, "a branch can leave only selections and loops; this one has too many carets")
		}
		key.depth--
	}
	l, ok := p.labels[key]
	if !ok {
		l = label{block: p.m.NewBlock(), at: p.Start}
		p.labels[key] = l
		p.regions[key.depth].labels = append(p.regions[key.depth].labels, name)
	}
	return key, l
}

func (p *parser) successor() ir.Block {
	_, l := p.label()
	p.Next()
	return l.block
}

// defineLabel parses the name that starts a block.
func (p *parser) defineLabel() ir.Block {
	key, l := p.label()
	if l.defined || key.depth != len(p.regions)-1 {
		p.FailAt(p.Start, "redefinition of block '%s'", p.Text())
	}
	l.defined = true
	p.labels[key] = l
	p.Next()
	return l.block
}
