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
	asMLIR   bool
	inKernel bool
	needs    []need
	seen     map[typeUse]bool
	cursor   spirv.Cursor
}

func newCollector(m *ir.Module, module ir.Op, asMLIR bool) *collector {
	inKernel := spirv.MemoryModel(m.Lit(module, 1)) == spirv.MemoryModelOpenCL
	return &collector{m: m, asMLIR: asMLIR, inKernel: inKernel, seen: map[typeUse]bool{}}
}

// all returns every need of op. The slice holds until the next call.
func (c *collector) all(op ir.Op) []need {
	c.needs = c.needs[:0]
	c.instruction(op)
	c.decorations(c.m.Decorations(op))
	c.attributes(op)
	c.addType(c.m.Type(op), nowhere)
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
		if info.Kind == ir.AttrEnum {
			c.enum(opname.EnumNamed(info.Text).Kind, uint32(info.Bits))
		}
	}
}

// byOperandTypes adds what an instruction needs only for some types, which the grammar cannot say.
func (c *collector) byOperandTypes(op ir.Op, code spirv.Op) {
	m := c.m
	first := m.Type(m.Arg(op, 0))
	switch image := m.Info(m.ImageType(first)).Image; {
	case code >= spirv.OpSDot && code <= spirv.OpSUDotAccSat:
		c.dotProductInput(first)
	case code == spirv.OpDot && m.Info(m.Type(op)).Encoding == ir.BFloat:
		c.needs = append(c.needs, extended(spirv.CapabilityBFloat16DotProductKHR, "SPV_KHR_bfloat16"))
	case code == spirv.OpSelect && first == ir.Bool && m.NumParts(m.Type(op)) > 0:
		c.needs = append(c.needs, need{Availability: spirv.Availability{Version: spirv.Version1_4}})
	case c.asMLIR:
	case code == spirv.OpAtomicFAddEXT && m.Type(op) == ir.F32:
		c.capability(spirv.CapabilityAtomicFloat32AddEXT)
	case code == spirv.OpAtomicFAddEXT && m.Info(m.Type(op)).Width == 64:
		c.capability(spirv.CapabilityAtomicFloat64AddEXT)
	case code.Info().Class == spirv.ClassAtomic && m.Kind(m.Elem(first)) == ir.KindInt && m.Info(m.Elem(first)).Width == 64:
		c.capability(spirv.CapabilityInt64Atomics)
	case image.Format != spirv.ImageFormatUnknown || image.Dim == spirv.DimSubpassData || c.inKernel:
	case ir.TraitsOf(code).Has(ir.StorageRead):
		c.capability(spirv.CapabilityStorageImageReadWithoutFormat)
	case ir.TraitsOf(code).Has(ir.StorageWrite):
		c.capability(spirv.CapabilityStorageImageWriteWithoutFormat)
	}
}

func (c *collector) dotProductInput(t ir.Type) {
	switch info := c.m.Info(t); {
	case info.Kind == ir.KindInt:
		c.capability(spirv.CapabilityDotProductInput4x8BitPacked)
	case info.Len == 4 && c.m.Info(info.Elem).Width == 8:
		c.capability(spirv.CapabilityDotProductInput4x8Bit)
	default:
		c.capability(spirv.CapabilityDotProductInputAll)
	}
}

// extended returns the need for a capability that only an extension has.
func extended(capability spirv.Capability, extension string) need {
	return need{Availability: spirv.Availability{Version: spirv.VersionNone, Capabilities: []spirv.Capability{capability}, Extensions: []string{extension}}}
}
