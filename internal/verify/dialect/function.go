package dialect

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

func spirvFunction(c *checker) {
	symbol(c)
	inputs, results := c.m.Signature(c.out)
	if len(results) > 1 {
		c.opErrorf("cannot have more than one result")
	}
	for i, t := range inputs {
		c.parameterAliasing(i, t)
	}
	c.signature("function")
	c.returns(c.op, results)
}

func funcFunction(c *checker) {
	visibility(c)
	if text := c.m.AttrInfo(c.m.Attr(c.op, "sym_visibility")).Text; c.m.FirstBlock(c.op) == 0 && (text == "" || text == "public") {
		c.opErrorf("symbol declaration cannot have public visibility")
	}
	symbol(c)
	c.signature("function")
}

func graph(c *checker) {
	symbol(c)
	inputs, results := c.m.Signature(c.out)
	if len(results) == 0 {
		c.opErrorf("there should be at least one result")
	}
	c.tensors("argument", inputs)
	c.tensors("result", results)
	c.signature("graph")
	c.returns(c.op, results)
}

// givesArrays widens the end of a graph, whose outputs may be arrays of tensors in a binary.
func givesArrays(c *checker) *rule {
	if c.defers() {
		return &rule{rest: &composite, place: inGraph}
	}
	return nil
}

func (c *checker) tensors(role string, types []ir.Type) {
	for i, t := range types {
		if !c.is(t, isTensor) && !c.defers() {
			c.opErrorf("type of %v #%d must be a TensorArmType, but got %v", role, i, t)
		}
	}
}

// noMore is the region rule of an op that asks nothing of its blocks.
func noMore(*checker) {}

// signature checks the attributes of a function's arguments and results, and its entry block.
func (c *checker) signature(kind string) {
	m := c.m
	inputs, results := m.Signature(c.out)
	c.signatureAttributes("argument", m.Attr(c.op, "arg_attrs"), inputs)
	c.signatureAttributes("result", m.Attr(c.op, "res_attrs"), results)
	if m.FirstBlock(c.op) == 0 {
		return
	}
	params := m.Params(c.op)
	if len(params) != len(inputs) {
		c.opErrorf("entry block must have %d arguments to match %v signature", len(inputs), kind)
	}
	for i, v := range params {
		if m.Type(v) != inputs[i] {
			c.opErrorf("type of entry block argument #%d(%v) must match the type of the corresponding argument in %v signature(%v)", i, m.Type(v), kind, inputs[i])
		}
	}
}

// parameterAliasing checks that a parameter that leads to a physical buffer says whether it is aliased.
func (c *checker) parameterAliasing(i int, t ir.Type) {
	m := c.m
	if m.Kind(t) != ir.KindPointer || !c.isPhysical(t) && !c.isPhysical(m.Innermost(m.Elem(t))) || c.module() != 0 {
		return
	}
	var decoration spirv.Decoration
	if dicts := m.Elems(m.Attr(c.op, "arg_attrs")); i < len(dicts) {
		decoration = spirv.Decoration(m.AttrInfo(c.entry(dicts[i], "spirv.decoration")).Bits)
	}
	switch {
	case c.isPhysical(m.Elem(t)):
		if decoration != spirv.DecorationAliasedPointer && decoration != spirv.DecorationRestrictPointer {
			c.opErrorf("with a pointer points to a physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'")
		}
	case decoration != spirv.DecorationAliased && decoration != spirv.DecorationRestrict:
		c.opErrorf("with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'")
	}
}

// returns checks what leaves a spirv.func or a graph. MLIR does so before it looks at any op inside.
func (c *checker) returns(region ir.Op, results []ir.Type) {
	m := c.m
	inGraph := m.Code(c.op) == spirv.OpGraphARM
	for op := range m.Walk(region) {
		switch code := m.Code(op); {
		case inGraph && code == spirv.OpGraphEndARM:
			c.focus(op)
			c.graphOutputs(results)
		case inGraph:
		case code == spirv.OpReturn && len(results) > 0:
			c.focus(op)
			c.opErrorf("cannot be used in functions returning value")
		case code == spirv.OpReturnValue && len(results) != 1:
			c.focus(op)
			c.opErrorf("returns 1 value but enclosing function requires %d results", len(results))
		case code == spirv.OpReturnValue && len(m.Args(op)) > 0 && m.Type(m.Arg(op, 0)) != results[0]:
			c.focus(op)
			c.opErrorf(" return value's type (%v) mismatch with function's result type (%v)", c.in(0), results[0])
		}
	}
	c.focus(region)
}

func (c *checker) graphOutputs(results []ir.Type) {
	if len(c.operands) != len(results) {
		c.opErrorf("is returning %d value(s) but enclosing spirv.ARM.Graph requires %d result(s)", len(c.operands), len(results))
	}
	for i, t := range results {
		if c.in(i) != t {
			c.errorf("type of return operand %d (%v) doesn't match graph result type (%v)", i, c.in(i), t)
		}
	}
}

func funcReturn(c *checker) {
	function := c.m.Parent(c.op)
	_, results := c.m.Signature(c.m.Type(function))
	if len(c.operands) != len(results) {
		c.opErrorf("has %d operands, but enclosing function (@%v) returns %d", len(c.operands), c.m.Name(function), len(results))
	}
	for i, t := range results {
		if c.in(i) != t {
			c.errorf("type of return operand %d (%v) doesn't match function result type (%v) in function @%v", i, c.in(i), t, c.m.Name(function))
		}
	}
}

// deferCall leaves a call to be compared with its callee once every function of the module is checked.
func deferCall(c *checker) { c.calls = append(c.calls, c.op) }

func (c *checker) spirvCall(callee ir.Op) {
	m := c.m
	if m.Code(callee) != spirv.OpFunction {
		c.opErrorf("callee function '%v' not found in nearest symbol table", m.Name(callee))
	}
	inputs, results := m.Signature(m.Type(callee))
	if len(inputs) != len(c.operands) {
		c.opErrorf("has incorrect number of operands for callee: expected %d, but provided %d", len(inputs), len(c.operands))
	}
	c.arguments(inputs)
	provided := 1
	if c.out == ir.Void {
		provided = 0
	}
	switch {
	case m.ReturnType(callee) == c.out:
	case len(results) != provided:
		c.opErrorf("has incorrect number of results has for callee: expected %d, but provided %d", len(results), provided)
	default:
		c.opErrorf("result type mismatch: expected %v, but provided %v", results[0], c.out)
	}
}

func (c *checker) funcCall(callee ir.Op) {
	m := c.m
	if m.Code(callee) != spirv.OpFuncFunc {
		c.opErrorf("'%v' does not reference a valid function", m.Name(callee))
	}
	inputs, results := m.Signature(m.Type(callee))
	if len(inputs) != len(c.operands) {
		c.opErrorf("incorrect number of operands for callee")
	}
	c.arguments(inputs)
	if len(results) != len(m.Results(c.op)) {
		c.opErrorf("incorrect number of results for callee")
	}
	for i, v := range m.Results(c.op) {
		if m.Type(v) == results[i] {
			continue
		}
		var given []ir.Type
		for _, v := range m.Results(c.op) {
			given = append(given, m.Type(v))
		}
		c.abort(c.opMessage("result type mismatch at index %d", i),
			c.message(c.op, "      op result types: %v", c.typeList(given, ", ")),
			c.message(c.op, "function result types: %v", c.typeList(results, ", ")))
	}
}

func (c *checker) arguments(inputs []ir.Type) {
	for i, t := range inputs {
		if c.in(i) != t {
			c.opErrorf("operand type mismatch: expected operand type %v, but provided %v for operand number %d", t, c.in(i), i)
		}
	}
}

func (c *checker) typeList(types []ir.Type, separator string) string {
	texts := make([]string, len(types))
	for i, t := range types {
		texts[i] = "'" + spell.Type(c.m, t) + "'"
	}
	return strings.Join(texts, separator)
}
