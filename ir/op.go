package ir

import (
	"iter"
	"slices"

	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// An Op is one instruction, or a whole selection, loop or function.
type Op struct {
	c  *content
	id core.Op
}

// Code returns which instruction op is. That of an erased op is OpNop.
func (op Op) Code() spirv.Op {
	c := op.c.orOrphan()
	switch code := c.Code(op.id); {
	case code == grammar.OpGlobalVariable:
		return spirv.OpVariable
	case code == grammar.OpSelection:
		return spirv.OpSelectionMerge
	case code == grammar.OpLoop:
		return spirv.OpLoopMerge
	case code.Info().Set > grammar.SetCore:
		return spirv.OpExtInst
	case (code == grammar.OpConstant || code == grammar.OpSpecConstant) && c.Type(op.id) == core.Bool: // True and False come just before
		return spirv.Op(code.Info().Code) - 1 - spirv.Op(c.Bits(op.id))
	default:
		return spirv.Op(code.Info().Code)
	}
}

// Extended returns the name of the set and the number of an OpExtInst. For any other op the name is empty.
func (op Op) Extended() (set string, number uint32) {
	c := op.c.orOrphan()
	if info := c.Code(op.id).Info(); info.Set > grammar.SetCore {
		return info.Set.ImportName(), uint32(info.Code)
	} else if c.Code(op.id) != grammar.OpExtInst {
		return "", 0
	}
	set, _ = grammar.DecodeString(c.Lits(c.Arg(op.id, 0)))
	return set, c.Lit(op.id, 0)
}

// hidden returns how many of the op's first operands, and of its first literals, only say which instruction it is.
func (op Op) hidden() int {
	if op.c.orOrphan().Code(op.id) == grammar.OpExtInst {
		return 1
	}
	return 0
}

// Module returns the module that op is in.
func (op Op) Module() *Module { return (*Module)(op.c.orOrphan().Holder) }

// Result returns the value that op gives. A selection or a loop has [Op.Results] instead.
func (op Op) Result() Value {
	if c := op.c.orOrphan(); c.Code(op.id) != grammar.OpNone && !c.Code(op.id).Info().HasResult {
		return Value{op.c, 0}
	}
	return Value(op)
}

// Results returns all the values that op gives.
func (op Op) Results() []Value {
	if c := op.c.orOrphan(); c.Type(op.id) <= core.Void {
		return c.values(c.Results(op.id))
	}
	return []Value{Value(op)}
}

// Operands returns those of its operands that are ids, in the grammar's order, but for the blocks that it branches to.
func (op Op) Operands() []Value {
	c := op.c.orOrphan()
	return c.values(c.Args(op.id)[op.hidden():])
}

// Literals returns the words of its other operands.
func (op Op) Literals() []uint32 { return slices.Clone(op.c.orOrphan().Lits(op.id)[op.hidden():]) }

// SetOperand replaces one of [Op.Operands].
func (op Op) SetOperand(index int, v Value) {
	switch c := op.c.orOrphan(); {
	case !c.canEdit(op.id, "SetOperand") || !c.takes(c.describe(op.id), v):
	case index < 0 || index >= c.NumArgs(op.id)-op.hidden():
		c.fail(c.describe(op.id), "it has no operand %d", index)
	case (c.Code(c.Arg(op.id, index+op.hidden())) == grammar.OpFunction) != (c.Code(v.id) == grammar.OpFunction):
		c.fail(c.describe(op.id), "a function and a value cannot take each other's place")
	default:
		c.SetArg(op.id, index+op.hidden(), v.id)
	}
}

// Erase removes op and all that it holds. Nothing may use its results any more, but for the list of an entry point.
func (op Op) Erase() {
	c := op.c.orOrphan()
	if !c.canEdit(op.id, "Erase") {
		return
	}
	subject := c.describe(op.id)
	if core.IsTerminator(c.Code(op.id)) {
		c.fail(subject, "it ends its block, so it cannot be erased; end the block otherwise, with Before")
		return
	}
	for _, v := range append([]core.Value{op.id}, c.Results(op.id)...) {
		for use := range c.Uses(v) {
			if c.Code(use.Op) == grammar.OpEntryPoint && c.ArgIndex(use) > 0 {
				c.SetArgs(use.Op, slices.DeleteFunc(slices.Clone(c.Args(use.Op)), func(listed core.Value) bool { return listed == v })...)
			} else if c.Function(use.Op) != op.id {
				c.fail(subject, "it cannot be erased while %s uses it", c.describe(use.Op))
				return
			}
		}
	}
	if c.isOnlyAnOperand(op.id, "erased") {
		c.erase(op.id)
	}
}

func (c *content) erase(op core.Op) {
	if c.Erased == nil {
		c.Erased = map[core.Op]string{}
	}
	c.Erased[op] = c.Describe(op)
	for inner := range c.Walk(op) {
		c.Erased[inner] = c.Describe(inner)
	}
	c.Erase(op)
}

// isOnlyAnOperand reports whether no type and no decoration refers to v, as one may to what is outside functions.
func (c *content) isOnlyAnOperand(v core.Value, action string) bool {
	if c.Function(v) != 0 {
		return true
	}
	refers := func(list core.Attr) bool {
		return slices.ContainsFunc(c.Elems(list), func(a core.Attr) bool { return c.AttrInfo(a).Kind == core.AttrValue && a == c.ValueAttr(v) })
	}
	for t := range c.DeclaredTypes() {
		if info := *c.Info(t); info.LenValue == v || refers(info.Params) {
			return c.fail(c.describe(v), "it cannot be %s, since the type %s depends on it", action, c.TypeString(t))
		}
	}
	if i := slices.IndexFunc(c.AllDecorations(), func(d core.Decoration) bool { return refers(d.Operands) }); i >= 0 {
		return c.fail(c.describe(v), "it cannot be %s, since a decoration %s refers to it", action, c.AllDecorations()[i].Kind)
	}
	return true
}

// Function returns the function that op is or is in, and whether there is one.
func (op Op) Function() (Function, bool) {
	c, function := op.c.orOrphan(), op.id
	if c.Code(function) != grammar.OpFunction {
		function = c.Function(function)
	}
	return Function{Op{op.c, function}}, function != 0
}

// Ops is [Module.Ops] for what a function, a selection or a loop holds.
func (op Op) Ops(codes ...spirv.Op) iter.Seq[Op] {
	c := op.c.orOrphan()
	return c.snapshot(c.Walk(op.id), codes)
}

// String describes op as messages do.
func (op Op) String() string { return op.c.orOrphan().describe(op.id) }

// A Block is ops that run one after the other.
type Block struct {
	c  *content
	id core.Block
}

// Block returns the block that op is in.
func (op Op) Block() Block { return Block{op.c, op.c.orOrphan().BlockOf(op.id)} }

// Blocks returns those of a function, a selection or a loop. The last of a selection or a loop is where its paths merge.
func (op Op) Blocks() (blocks []Block) {
	for b := range op.c.orOrphan().Blocks(op.id) {
		blocks = append(blocks, Block{op.c, b})
	}
	return blocks
}

// Successors returns the blocks that a branch or a switch leads to, in the order of its operands.
func (op Op) Successors() (blocks []Block) {
	for _, edge := range op.c.orOrphan().Successors(op.id) {
		blocks = append(blocks, Block{op.c, edge.Block})
	}
	return blocks
}

// Parent returns the function, selection or loop that holds b.
func (b Block) Parent() Op { return Op{b.c, b.c.orOrphan().Owner(b.id)} }

// Arguments returns the values that the branches to b give it.
func (b Block) Arguments() []Value {
	c := b.c.orOrphan()
	return c.values(c.BlockArgs(b.id))
}

// Ops yields the ops of b, without those inside them. The module may be changed meanwhile, as with [Module.Ops].
func (b Block) Ops() iter.Seq[Op] {
	c := b.c.orOrphan()
	return c.snapshot(c.Ops(b.id), nil)
}
