package ir

import (
	"slices"

	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// A Value is the result of an op, a parameter, or the argument of a block.
type Value struct {
	c  *content
	id core.Value
}

// Type returns the type of v.
func (v Value) Type() Type { return Type{v.c, v.c.orOrphan().Type(v.id)} }

// Op returns the op that gives v, and whether there is one. A parameter and the argument of a block have none.
func (v Value) Op() (Op, bool) {
	c := v.c.orOrphan()
	if v.id == 0 || c.Code(v.id) == grammar.OpArgument || c.Code(v.id) == grammar.OpTypeValue {
		return Op{v.c, 0}, false
	}
	return Op{v.c, c.Definer(v.id)}, true
}

// Constant returns the bits of v, and whether it is a scalar constant that specialization cannot change.
func (v Value) Constant() (bits uint64, ok bool) { return v.c.orOrphan().ScalarBits(v.id) }

// Name returns the shader's name for v, which may be empty.
func (v Value) Name() string { return v.c.orOrphan().Name(v.id) }

// SetName names v.
func (v Value) SetName(name string) {
	if c := v.c.orOrphan(); c.takes("OpName", v) && c.takesText("OpName", name) {
		c.SetName(v.id, name)
	}
}

// Decoration returns the operand of a decoration that has one word, such as Binding, and whether v has the decoration.
func (v Value) Decoration(kind spirv.Decoration) (operand uint32, ok bool) {
	return v.c.orOrphan().Decorations(v.id).Word(grammar.Decoration(kind))
}

// Decorate gives v a decoration, in the place of any of that kind, and returns v. It takes operands as [Builder.Op] does.
func (v Value) Decorate(kind spirv.Decoration, operands ...any) Value {
	c := v.c.orOrphan()
	if d, ok := c.decoration("OpDecorate", kind, operands); ok && c.takes("OpDecorate", v) {
		c.SetDecorations(v.id, append(c.Decorations(v.id).Without(d.Kind), d))
	}
	return v
}

// Bind gives a resource its descriptor set and its binding, and returns v.
func (v Value) Bind(set, binding uint32) Value {
	return v.Decorate(spirv.DecorationDescriptorSet, set).Decorate(spirv.DecorationBinding, binding)
}

// Users returns the ops that use v, each once. That includes a branch that passes it to a block, and a selection or a loop that it leaves as a result.
func (v Value) Users() (users []Op) {
	c, seen := v.c.orOrphan(), map[core.Op]bool{}
	for use := range c.Uses(v.id) {
		user := use.Op
		if c.Code(user) == grammar.OpMerge {
			user = c.Parent(user)
		}
		if !seen[user] {
			seen[user], users = true, append(users, Op{c, user})
		}
	}
	slices.Reverse(users)
	return users
}

// ReplaceAllUsesWith has every op that uses v use another value of the same type, but for the op that gives that value.
func (v Value) ReplaceAllUsesWith(with Value) {
	switch c := v.c.orOrphan(); {
	case !c.canEdit(v.id, "ReplaceAllUsesWith") || !c.takes(c.describe(v.id), with):
	case c.Type(v.id) != c.Type(with.id):
		c.fail(c.describe(v.id), "it is a %s, and cannot be replaced by a %s", v.Type(), with.Type())
	case v != with && c.isOnlyAnOperand(v.id, "replaced"):
		for use := range c.Uses(v.id) {
			if isListed := c.Code(use.Op) == grammar.OpEntryPoint && c.ArgIndex(use) > 0; use.Op != with.id && !isListed {
				c.SetUse(use, with.id)
			}
		}
	}
}

// String describes v as messages do.
func (v Value) String() string { return Op(v).String() }
