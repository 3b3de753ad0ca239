package ir

import (
	"math"
	"slices"

	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// A Builder adds ops at one place in a function, in the order of its calls.
type Builder struct {
	c      *content
	before core.Op
}

// Before returns a builder that adds ops just before one.
func Before(op Op) Builder {
	if c := op.c.orOrphan(); c.canEdit(op.id, "Before") && c.Function(op.id) == 0 {
		c.fail(c.describe(op.id), "it is in no function, so no op can be put beside it")
	}
	return Builder{op.c, op.id}
}

// After returns a builder that adds ops just after one, which must not end its block.
func After(op Op) Builder {
	b, c := Before(op), op.c.orOrphan()
	if core.IsTerminator(c.Code(op.id)) {
		c.fail(c.describe(op.id), "it ends its block, so no op can be put after it")
	}
	b.before = c.Next(op.id)
	return b
}

// Module returns the module that b adds to.
func (b Builder) Module() *Module { return (*Module)(b.c.orOrphan().Holder) }

// ready returns the module, with a fault in it if b has lost its place.
func (b Builder) ready(subject string) *content {
	c := b.c.orOrphan()
	if c.Code(b.before) == grammar.OpNone {
		c.fail(subject, "the builder's place is gone: its block has ended, or %s, which it adds before, is erased", c.erasedName(b.before))
	}
	return c
}

func (b Builder) at() core.Builder { return b.c.Before(b.before) }

// Float returns a 32-bit constant.
func (b Builder) Float(x float32) Value { return b.constant(core.F32, uint64(math.Float32bits(x))) }

// Int returns a signed 32-bit constant.
func (b Builder) Int(n int32) Value { return b.constant(core.S32, uint64(n)) }

// Uint returns an unsigned 32-bit constant.
func (b Builder) Uint(n uint32) Value { return b.constant(core.U32, uint64(n)) }

// Bool returns true or false.
func (b Builder) Bool(truth bool) Value {
	c := b.c.orOrphan()
	return Value{c, c.ConstBool(truth)}
}

func (b Builder) constant(t core.Type, bits uint64) Value {
	c := b.c.orOrphan()
	return Value{c, c.Constant(t, bits)}
}

// Op adds any instruction of the grammar that may be in a function, and returns its result. Give the zero Type if it has none.
//
// The operands are in the grammar's order. An id is a [Value], a [Type] or a [Function]. A literal is an integer, a string or a
// constant of package spirv. A Scope or MemorySemantics becomes a constant, and an [ImageOperand] stands for its bit and its values.
//
// An instruction that ends a block, such as OpKill, must come last. Control flow has methods of its own.
func (b Builder) Op(code spirv.Op, result Type, operands ...any) Value {
	c, own := b.ready(code.String()), grammar.CoreOp(uint32(code))
	switch {
	case own == grammar.OpNone:
		c.fail(code.String(), "there is no such instruction")
	case code == spirv.OpFunctionCall && len(operands) > 0 && !isFunction(operands[0]):
		c.fail(code.String(), "its first operand must be a Function")
	case slices.Contains(notInFunctions, own.Info().Class) && code != spirv.OpFunctionCall, slices.Contains(hasMethod, code):
		c.fail(code.String(), "Builder.Op does not make it; use the method for it")
	case core.IsTerminator(own) && !b.isAtEnd(code.String()):
	}
	v := c.insert(b.at, own, result, operands)
	if core.IsTerminator(own) && v.id != 0 {
		c.erase(b.before)
	}
	return v
}

func isFunction(operand any) bool {
	f, ok := operand.(Function)
	return ok && f.Code() == spirv.OpFunction
}

var (
	notInFunctions = []grammar.Class{
		grammar.ClassDebug, grammar.ClassAnnotation, grammar.ClassExtension, grammar.ClassModeSetting, grammar.ClassTypeDeclaration, grammar.ClassConstantCreation, grammar.ClassFunction,
	}
	hasMethod = []spirv.Op{spirv.OpVariable, spirv.OpPhi, spirv.OpLoopMerge, spirv.OpSelectionMerge, spirv.OpLabel, spirv.OpBranch, spirv.OpBranchConditional, spirv.OpSwitch}
)

// GLSL adds an instruction of GLSL.std.450.
func (b Builder) GLSL(code spirv.GLSL, result Type, operands ...Value) Value {
	return b.Extended(grammar.SetGLSL.ImportName(), uint32(code), result, anyOf(operands)...)
}

// Extended adds an OpExtInst, and imports its set if need be.
func (b Builder) Extended(set string, number uint32, result Type, operands ...any) Value {
	c, known := b.ready("OpExtInst"), grammar.ImportedSet(set)
	switch {
	case known == grammar.SetGLSL || known == grammar.SetOpenCL:
		if known.Op(number) == grammar.OpNone {
			c.fail("OpExtInst", "%s has no instruction %d", set, number)
		}
		return c.insert(b.at, known.Op(number), result, operands)
	case !c.takesText("OpExtInst", set):
		return Value{c, 0}
	}
	name, imported := grammar.AppendString(nil, set), core.Op(0)
	for op := range c.Each(grammar.OpExtInstImport) {
		if slices.Equal(c.Lits(op), name) {
			imported = op
		}
	}
	if imported == 0 {
		imported = c.atModuleLevel().OpLits(grammar.OpExtInstImport, 0, nil, name...)
	}
	return c.insert(b.at, grammar.OpExtInst, result, append([]any{Value{c, imported}, number}, operands...))
}

func anyOf[T any](items []T) (all []any) {
	for _, item := range items {
		all = append(all, item)
	}
	return all
}

// Local declares a variable of the function, and returns the pointer to it.
func (b Builder) Local(name string, t Type) Value {
	c := b.ready("OpVariable")
	if !c.takesTypes("OpVariable", t) || !c.takesText("OpVariable", name) {
		return Value{c, 0}
	}
	return Value{c, c.AtStart(c.FirstBlock(c.Function(b.before)), b.before).Variable(name, t.id, grammar.StorageClassFunction)}
}

// Load adds an OpLoad.
func (b Builder) Load(pointer Value) Value {
	if c := b.ready("OpLoad"); c.takes("OpLoad", pointer) && pointer.Type().Code() != spirv.OpTypePointer {
		c.fail("OpLoad", "its operand is a %s, and no pointer", pointer.Type())
	}
	return b.Op(spirv.OpLoad, pointer.Type().Element(), pointer)
}

// Store adds an OpStore.
func (b Builder) Store(pointer, v Value) { b.Op(spirv.OpStore, Type{}, pointer, v) }

// Access adds an OpAccessChain. The index of a member must be a constant.
func (b Builder) Access(pointer Value, indexes ...Value) Value {
	const subject = "OpAccessChain"
	c, t := b.ready(subject), pointer.Type().Element()
	if !c.takes(subject, append([]Value{pointer}, indexes...)...) {
		return Value{c, 0}
	}
	for _, index := range indexes {
		i, _ := index.Constant()
		if t.Code() != spirv.OpTypeStruct {
			i = 0
		}
		t = c.partOf(subject, t, i)
	}
	return b.Op(spirv.OpAccessChain, b.Module().PointerType(pointer.Type().Storage(), t), append([]any{pointer}, anyOf(indexes)...)...)
}

// Extract adds an OpCompositeExtract.
func (b Builder) Extract(composite Value, indexes ...uint32) Value {
	const subject = "OpCompositeExtract"
	c, t := b.ready(subject), composite.Type()
	if !c.takes(subject, composite) {
		return Value{c, 0}
	}
	for _, i := range indexes {
		t = c.partOf(subject, t, uint64(i))
	}
	return b.Op(spirv.OpCompositeExtract, t, append([]any{composite}, anyOf(indexes)...)...)
}

func (c *content) partOf(subject string, t Type, index uint64) Type {
	part := c.Part(t.id, uint32(min(index, math.MaxUint32)))
	if part == 0 {
		c.fail(subject, "%s has no part %d", t, index)
	}
	return Type{c, part}
}

// Construct adds an OpCompositeConstruct.
func (b Builder) Construct(t Type, parts ...Value) Value {
	return b.Op(spirv.OpCompositeConstruct, t, anyOf(parts)...)
}

// Call adds an OpFunctionCall.
func (b Builder) Call(f Function, arguments ...Value) Value {
	return b.Op(spirv.OpFunctionCall, Type{f.c, f.c.orOrphan().ReturnType(f.id)}, append([]any{f}, anyOf(arguments)...)...)
}
