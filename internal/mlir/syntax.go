package mlir

import (
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// syntax is how one op is written.
type syntax struct {
	name string
	// slots is its operands (nil) and properties, in the order of its Args and of its Lits.
	slots      []*property
	properties []*property
	fixed      int              // how many operands it always has
	rest       spirv.Quantifier // whether more may follow; One for no
	results    resultCount
	successors int
	hasRegion  bool
	// isInstruction marks an op that has no row, and is written as the grammar describes it.
	isInstruction bool

	custom
}

// custom is an op's own form. print reports false if that cannot express the op.
type custom struct {
	parse func(*parser, *draft)
	print func(*printer, *view) bool
}

type resultCount uint8

const (
	noResult resultCount = iota
	oneResult
	optionalResult
	anyResults
)

func (s *syntax) property(name string) *property {
	for _, prop := range s.properties {
		if prop.name == name {
			return prop
		}
	}
	return nil
}

// row gives the syntax of some ops.
type row struct {
	// ops is their names without "spirv.".
	ops string
	// slots lists "%" for each operand and the name of each property.
	// A "?" after one makes it optional, and "%*" is any number of operands.
	slots string
	// format and rules are those of newFormat. Without a format, the ops have code of their own.
	format, rules string
	// exact says that the rules hold for all valid input, so no function type may replace them.
	exact  bool
	custom custom
}

var (
	syntaxTable [spirv.NumOps]*syntax
	syntaxOnce  sync.Once
)

// syntaxOf returns the syntax of an op, or nil if the text form has no such op.
func syntaxOf(code spirv.Op) *syntax {
	syntaxOnce.Do(compileSyntaxes)
	return syntaxTable[code]
}

func compileSyntaxes() {
	for _, r := range rows() {
		shared := r.compile()
		for name := range strings.FieldsSeq(r.ops) {
			code := opname.Op("spirv." + name)
			if code == spirv.OpNone {
				code = opname.Op(name)
			}
			syntaxTable[code] = shared.of(code)
		}
	}
	instruction := syntax{isInstruction: true, rest: spirv.Variadic, custom: custom{parseInstruction, printInstruction}}
	for code := range spirv.NumOps {
		switch {
		case ir.TraitsOf(code).Has(ir.ImageAccess):
			syntaxTable[code] = imageRow(ir.TraitsOf(code)).compile().of(code)
		case syntaxTable[code] == nil && opname.Of(code) != "":
			syntaxTable[code] = instruction.of(code)
		}
	}
}

func (r row) compile() syntax {
	s := syntax{custom: r.custom}
	for slot := range strings.FieldsSeq(r.slots) {
		switch slot {
		case "%":
			s.slots, s.fixed = append(s.slots, nil), s.fixed+1
		case "%?":
			s.rest = spirv.Optional
		case "%*":
			s.rest = spirv.Variadic
		default:
			prop := newProperty(slot)
			s.slots, s.properties = append(s.slots, prop), append(s.properties, prop)
		}
	}
	if r.format != "" {
		f := newFormat(&s, r.format, r.rules)
		if r.exact {
			f.colon = -1
		}
		s.custom = custom{f.parse, f.print}
	}
	return s
}

// of returns a copy of s with what depends on the op.
func (s syntax) of(code spirv.Op) *syntax {
	s.name = opname.Of(code)
	s.hasRegion = ir.IsModule(code) || ir.IsFunction(code) || ir.IsConstruct(code) || code == spirv.OpSpecConstantOperation
	switch info := code.Info(); {
	case code == spirv.OpFunctionCall:
		s.results = optionalResult
	case code == spirv.OpFuncCall || ir.IsConstruct(code):
		s.results = anyResults
	case info.HasType && info.HasResult && s.property("sym_name") == nil:
		s.results = oneResult
	}
	switch code {
	case spirv.OpBranch:
		s.successors = 1
	case spirv.OpBranchConditional:
		s.successors = 2
	}
	return &s
}

// imageRow gives the syntax of every op that takes image operands.
func imageRow(traits ir.Traits) row {
	r := row{slots: "% % image_operands? %*", format: " %a, %b $image_operands<, %c>{} : #a, #b<, #c>"}
	if traits.Has(ir.Dref | ir.Gather | ir.StorageWrite) {
		r = row{slots: "% % % image_operands? %*", format: " %a, %b, %c $image_operands<, %d>{} : #a, #b, #c<, #d>"}
	}
	if traits.Has(ir.Dref) {
		r.format = strings.Replace(r.format, "#c", "#c/f", 1)
	}
	if traits.Has(ir.ExplicitLod) {
		r.slots = strings.Replace(r.slots, "?", "", 1)
	}
	if !traits.Has(ir.StorageWrite) {
		r.format += " -> #r"
	}
	return r
}

// view is an op as MLIR sees it: operands, result types and attributes, properties among them.
type view struct {
	code     spirv.Op
	syntax   *syntax
	operands []ir.Value
	results  []ir.Type
	attrs    attrList

	// op is the op that is being printed.
	op ir.Op
	// args and lits are those of the op that is being parsed.
	args []ir.Value
	lits []uint32
	// raw says that they are not made from operands and properties.
	raw bool
}

func (v *view) reset() {
	v.operands = v.operands[:0]
	v.results = v.results[:0]
	v.attrs = v.attrs[:0]
	v.args = v.args[:0]
	v.lits = v.lits[:0]
	v.raw = false
}

// setCode reports whether the text form has the op.
func (v *view) setCode(code spirv.Op) bool {
	v.code, v.syntax = code, syntaxOf(code)
	return v.syntax != nil
}

// attrList is attributes in any order.
type attrList []ir.NamedAttr

func (list attrList) get(name string) ir.Attr {
	for _, entry := range list {
		if entry.Name == name {
			return entry.Value
		}
	}
	return 0
}

// add appends an attribute, unless it is zero.
func (list *attrList) add(name string, value ir.Attr) {
	if value != 0 {
		*list = append(*list, ir.NamedAttr{Name: name, Value: value})
	}
}

func (list *attrList) set(name string, value ir.Attr) {
	list.take(name)
	list.add(name, value)
}

// take removes an attribute and returns it, or zero. The last one takes its place.
func (list *attrList) take(name string) ir.Attr {
	for i, entry := range *list {
		if last := len(*list) - 1; entry.Name == name {
			(*list)[i] = (*list)[last]
			*list = (*list)[:last]
			return entry.Value
		}
	}
	return 0
}
