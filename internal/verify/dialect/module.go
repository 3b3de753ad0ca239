package dialect

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

func oneBlockAtMost(c *checker) {
	if c.m.FirstBlock(c.op) != c.m.LastBlock(c.op) {
		c.opErrorf("expects region #0 to have 0 or 1 blocks")
	}
}

func moduleBlock(c *checker) {
	if len(c.m.BlockArgs(c.m.FirstBlock(c.op))) > 0 {
		c.opErrorf("region should have no arguments")
	}
	oneBlockAtMost(c)
	if c.m.Name(c.op) != "" {
		symbol(c)
	}
}

func builtinModule(c *checker) {
	if c.m.FirstBlock(c.op) == 0 {
		c.opErrorf("region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks")
	}
	for _, a := range c.m.Attrs(c.op) {
		if !strings.Contains(a.Name, ".") && a.Name != "sym_visibility" {
			c.opErrorf("can only contain attributes with dialect-prefixed names, found: '%v'", a.Name)
		}
	}
}

func symbol(c *checker) {
	visibility(c)
	if parent := c.m.Parent(c.op); parent != 0 && !ir.IsModule(c.m.Code(parent)) && !mlir.IsForeign(c.m, parent) {
		c.opErrorf("symbol's parent must have the SymbolTable trait")
	}
}

func visibility(c *checker) {
	a := c.m.Attr(c.op, "sym_visibility")
	switch info := c.m.AttrInfo(a); {
	case a == 0:
	case info.Kind != ir.AttrString:
		c.opErrorf("requires visibility attribute 'sym_visibility' to be a string attribute, but got %v", a)
	case info.Text != "public" && info.Text != "private" && info.Text != "nested":
		c.opErrorf(`visibility expected to be one of ["public", "private", "nested"], but got %v`, a)
	}
}

func (c *checker) isUnresolved(v ir.Value) bool { return c.m.Code(v) == spirv.OpUnresolved }

// symbolTable checks the names in a module, and then its calls, which start at the given index of c.calls.
func (c *checker) symbolTable(module ir.Op, calls int) {
	m := c.m
	c.symbols = ir.EmptyMap(c.symbols)
	for op := range m.Ops(m.FirstBlock(module)) {
		if name := m.Name(op); name != "" {
			if earlier := c.symbols[name]; earlier != 0 {
				c.abort(c.message(op, "redefinition of symbol named '%v'", name), c.message(earlier, "see existing symbol definition here"))
			}
			c.symbols[name] = op
		}
	}
	for _, call := range c.calls[calls:] {
		if c.focus(call); m.Code(call) == spirv.OpFunctionCall {
			c.spirvCall(m.Arg(call, 0))
		} else {
			c.funcCall(m.Arg(call, 0))
		}
	}
	c.calls = c.calls[:calls]
}

func isForeignOp(code spirv.Op) bool {
	return code == spirv.OpBuiltinModule || code == spirv.OpFuncFunc || code == spirv.OpFuncCall || code == spirv.OpFuncReturn || code == spirv.OpForeign
}

type entryPoint struct {
	function ir.Op
	model    spirv.ExecutionModel
	name     string
}

func moduleContent(c *checker) {
	m := c.m
	entries := map[entryPoint]bool{}
	for op := range m.Ops(m.FirstBlock(c.op)) {
		c.op = op
		switch code := m.Code(op); {
		case isForeignOp(code):
			c.errorf("'spirv.module' can only contain spirv.* ops")
		case code == spirv.OpFunction:
			c.moduleFunction()
		case code == spirv.OpEntryPoint:
			e := m.EntryPoint(op)
			c.entryPoint(e)
			key := entryPoint{e.Function, e.Model, e.Name}
			if entries[key] {
				c.errorf("duplicate of a previous EntryPointOp")
			}
			entries[key] = true
		}
	}
}

func (c *checker) entryPoint(e ir.EntryPoint) {
	m := c.m
	if m.Code(e.Function) != spirv.OpFunction {
		c.errorf("function '%v' not found in 'spirv.module'", m.Name(e.Function))
	}
	for _, v := range e.Interface {
		if code := m.Code(v); code != spirv.OpGlobalVariable && code != spirv.OpUntypedVariableKHR {
			c.errorf("expected spirv.GlobalVariable symbol reference instead of'%v'", m.InternAttr(ir.AttrInfo{Kind: ir.AttrSymbol, Text: m.Name(v)}))
		}
	}
}

func executionModeID(c *checker) {
	mode := spirv.KindExecutionMode.Enumerant(c.m.Lit(c.op, 0))
	switch values := c.m.Args(c.op)[1:]; {
	case len(mode.Parameters) == 0 || !mlir.IsID(mode.Parameters[0].Kind):
		c.opErrorf("expected ExecutionMode that takes extra operands that are <id> operands, got: %v", mode.Name)
	case len(values) == 0:
		c.opErrorf("expected at least one value operand")
	}
	followsGrammar(c)
}

func (c *checker) moduleFunction() {
	m := c.m
	linkage := mlir.Field(m, m.Attr(c.op, "linkage_attributes"), "linkage_type")
	if m.FirstBlock(c.op) == 0 && spirv.LinkageType(m.AttrInfo(linkage).Bits) != spirv.LinkageTypeImport {
		c.errorf("'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)")
	}
	for b := range m.Blocks(c.op) {
		for op := range m.Ops(b) {
			if isForeignOp(m.Code(op)) {
				c.abort(c.message(op, "functions in 'spirv.module' can only contain spirv.* ops"))
			}
		}
	}
}

func globalVariable(c *checker) {
	m := c.m
	symbol(c)
	switch info := m.Info(c.out); {
	case info.Kind != ir.KindPointer:
		c.opErrorf("result must be of a !spv.ptr type")
	case info.Storage == spirv.StorageClassGeneric || info.Storage == spirv.StorageClassFunction:
		c.opErrorf("storage class cannot be '%v'", info.Storage)
	}
	// A variable may start as the address of another.
	initial := m.Arg(c.op, 0)
	if initial != 0 && !c.isConstant(initial) && (m.Code(initial) != spirv.OpGlobalVariable || m.Type(initial) != m.Elem(c.out)) {
		c.opErrorf("initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op")
	}
}

func addressOf(c *checker) {
	switch global := c.m.Arg(c.op, 0); {
	case c.m.Code(global) != spirv.OpGlobalVariable && c.m.Code(global) != spirv.OpUntypedVariableKHR:
		c.opErrorf("expected spirv.GlobalVariable symbol")
	case c.m.Type(global) != c.out:
		c.opErrorf("result type mismatch with the referenced global variable's type")
	}
}

func referenceOf(c *checker) {
	target := c.m.Arg(c.op, 0)
	switch code := c.m.Code(target); {
	case code == spirv.OpGlobalVariable || code == spirv.OpUnresolved || isIsolated(code):
		c.opErrorf("expected spirv.SpecConstant or spirv.SpecConstantComposite symbol")
	case c.m.Type(target) != c.out && c.m.Attr(target, "default_value") == 0:
		c.opErrorf("result type mismatch with the referenced specialization constant's type")
	}
}
