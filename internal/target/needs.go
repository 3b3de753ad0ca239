package target

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

type enumerant struct {
	kind  spirv.Kind
	value uint32
}

// A need is what one thing that an op uses asks of the module.
type need struct {
	spirv.Availability
	// The thing is an enumerant or a type, or else the op's instruction.
	enumerant
	typ ir.Type
}

// A collector gathers the needs of ops in either form. It gives those of a type
// only the first time, so that its work is linear in the module.
type collector struct {
	m *ir.Module
	// asMLIR gives needs as MLIR's dialect states them; see mlir.go.
	asMLIR bool
	model  spirv.MemoryModel
	// declared is the capabilities of a module that is being checked, with those that they imply.
	declared []spirv.Capability
	needs    []need
	seen     map[typeUse]bool
	cursor   spirv.Cursor
}

func newCollector(m *ir.Module, module ir.Op, asMLIR bool) *collector {
	return &collector{m: m, asMLIR: asMLIR, model: spirv.MemoryModel(m.Lit(module, 1)), seen: map[typeUse]bool{}}
}

// all returns every need of op. The slice holds until the next call.
func (c *collector) all(op ir.Op) []need {
	c.needs = c.needs[:0]
	c.instruction(op)
	c.decorations(c.m.Decorations(op))
	c.attributes(op)
	c.addType(c.m.Type(op), nowhere)
	c.entryInterface(op)
	c.variablePointer(op)
	for _, v := range c.m.Params(op) {
		c.decorations(c.m.Decorations(v))
	}
	return c.needs
}

func (c *collector) capability(anyOf ...spirv.Capability) {
	c.needs = append(c.needs, need{Availability: spirv.Availability{Capabilities: anyOf}})
}

// grammarOp returns the instruction that an op of the IR is written as.
func grammarOp(code spirv.Op) spirv.Op {
	switch code {
	case spirv.OpModule:
		return spirv.OpMemoryModel
	case spirv.OpGlobalVariable:
		return spirv.OpVariable
	case spirv.OpLoop:
		return spirv.OpLoopMerge
	case spirv.OpInlineReplicate:
		return spirv.OpConstantCompositeReplicateEXT
	}
	return code
}

// instruction adds the needs of op's instruction and of the enumerants among its operands.
func (c *collector) instruction(op ir.Op) {
	code := grammarOp(c.m.Code(op))
	own := code.Info().Availability
	if c.asMLIR {
		own = mlirOp(code)
	}
	c.needs = append(c.needs, need{Availability: own})
	c.byOperandTypes(op, code)
	if c.m.Code(op) != spirv.OpGlobalVariable { // its storage class comes with its type
		c.operands(op, code)
	}
}

func (c *collector) operands(op ir.Op, code spirv.Op) {
	m, args, lits := c.m, c.m.Args(op), c.m.Lits(op)
	if code == spirv.OpFunction || code == spirv.OpLoopMerge {
		// The IR keeps their other operands elsewhere.
		kind := spirv.KindFunctionControl
		if code == spirv.OpLoopMerge {
			kind = spirv.KindLoopControl
		}
		c.enum(kind, m.Lit(op, 0))
		return
	}
	c.cursor.Start(code.Info().Operands)
	for kind := c.cursor.Next(); kind != spirv.KindNone; kind = c.cursor.Next() {
		switch category := kind.Info().Category; {
		case category == spirv.CategoryId && len(args) > 0:
			c.idOperand(kind, args[0])
			args = args[1:]
		case category == spirv.CategoryId || len(lits) == 0 || kind == spirv.KindLiteralString:
			return // no enumerant follows a string
		default:
			if category != spirv.CategoryLiteral && (!c.asMLIR || mlirCounts(code, kind)) {
				c.enum(kind, lits[0])
			}
			c.cursor.Literal(kind, lits[0])
			lits = lits[1:]
		}
	}
}

func (c *collector) idOperand(kind spirv.Kind, v ir.Value) {
	switch bits, known := c.m.ScalarBits(v); {
	case known && kind == spirv.KindIdScope:
		c.enum(spirv.KindScope, uint32(bits))
		if spirv.Scope(bits) == spirv.ScopeDevice && c.model == spirv.MemoryModelVulkan && !c.asMLIR {
			c.capability(spirv.CapabilityVulkanMemoryModelDeviceScope)
		}
	case known && kind == spirv.KindIdMemorySemantics:
		c.enum(spirv.KindMemorySemantics, uint32(bits))
	}
}

// enum adds the need of an enumerant, or of each bit of a mask.
func (c *collector) enum(kind spirv.Kind, value uint32) {
	if low := value & -value; kind.Info().Category == spirv.CategoryBitEnum && low != value {
		c.enum(kind, low)
		c.enum(kind, value^low)
	} else if e := kind.Enumerant(value); e != nil {
		n := need{Availability: e.Availability, enumerant: enumerant{kind, value}}
		if c.asMLIR {
			n.Availability = mlirEnumerant(n.enumerant, e.Availability)
		}
		c.needs = append(c.needs, n)
	}
}

func (c *collector) decorations(list ir.Decorations) {
	for _, d := range list {
		c.decoration(d.Kind, d.Word)
	}
}

func (c *collector) decoration(kind spirv.Decoration, word uint32) {
	c.enum(spirv.KindDecoration, uint32(kind))
	if kind == spirv.DecorationBuiltIn {
		c.enum(spirv.KindBuiltIn, word)
	}
}

// attributes adds the needs of the decorations and memory accesses of an op in the text form.
func (c *collector) attributes(op ir.Op) {
	for _, a := range c.m.Attrs(op) {
		info := c.m.AttrInfo(a.Value)
		if d, ok := opname.DecorationNamed(a.Name); ok && d == spirv.DecorationBuiltIn {
			builtIn, _ := opname.EnumOf(spirv.KindBuiltIn).Value(info.Text)
			c.decoration(d, builtIn)
		} else if ok && (d != spirv.DecorationAlignment || c.m.Attr(op, "memory_access")|c.m.Attr(op, "memory_operand") == 0) {
			c.decoration(d, 0)
		}
		if enum := opname.EnumNamed(info.Text); info.Kind == ir.AttrEnum && enum != nil {
			c.enum(enum.Kind, uint32(info.Bits))
		}
		if a.Name == "spvkit.types" || a.Name == "spvkit.debug" {
			c.kept(a.Value)
		}
	}
}

// kept adds the needs of the unused types and debug instructions that a module keeps as attributes.
func (c *collector) kept(list ir.Attr) {
	for _, entry := range c.m.Elems(list) {
		for i, part := range c.m.Elems(entry) {
			if info := c.m.AttrInfo(part); info.Kind == ir.AttrType {
				c.addType(info.Type, nowhere)
			} else if i == 0 && info.Text == "ModuleProcessed" {
				c.version(spirv.OpModuleProcessed.Info().Version)
			}
		}
	}
}
