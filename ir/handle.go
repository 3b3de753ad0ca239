package ir

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/facade"
	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/spirv"
)

// content is the module that a handle points into.
type content facade.Content

// orphan stands for the module of a zero handle, so that every method has one to report to.
func orphan() *content {
	c := &content{Holder: new(facade.Holder), Fault: diag.Errorf(diag.Invalid, 0, "a zero handle is used; make a module with NewModule or spvkit.Parse")}
	c.Reset()
	c.Root = c.NewOp(grammar.OpModule, 0, nil, []uint32{0, 0})
	c.AddBlock(c.Root)
	c.Holder.Hold((*facade.Content)(c))
	return c
}

func (c *content) orOrphan() *content {
	if c == nil {
		return orphan()
	}
	return c
}

// fail records a misuse in the module that c belongs to, unless it has one. The subject is the op that is being made or changed.
func (c *content) fail(subject string, format string, args ...any) bool {
	if current := c.Holder.Content(); current.Fault == nil {
		current.Fault = diag.Errorf(diag.Invalid, 0, "%s: %s", subject, fmt.Sprintf(format, args...))
	}
	return false
}

// isEditable reports whether c may be changed.
func (c *content) isEditable(subject string) bool {
	if c.Holder.Content() != (*facade.Content)(c) {
		return c.fail(subject, "a built-in pass has run since this handle was taken; find it again in the module")
	}
	return c.Fault == nil
}

// owns reports whether a handle, which is called what, points into c.
func (c *content) owns(subject, what string, other *content, isZero bool) bool {
	switch {
	case other != nil && other.Holder != c.Holder && c.Fault != nil && c.Header(c.Root).Version == 0: // an orphan, whose error nobody would see
		return other.fail(subject, "it is made through a zero handle")
	case other == nil || isZero && other == c:
		return c.fail(subject, "%s is missing", what)
	case other.Holder != c.Holder:
		return c.fail(subject, "%s is of another module", what)
	case other != c:
		return c.fail(subject, "%s was taken before a built-in pass ran; find it again in the module", what)
	}
	return true
}

// takes reports whether c may be changed, and whether some values are sound operands in it.
func (c *content) takes(subject string, values ...Value) bool {
	for _, v := range values {
		if !c.owns(subject, "an operand", v.c, v.id == 0) {
			return false
		}
		if c.Code(v.id) == grammar.OpNone {
			return c.fail(subject, "an operand is the result of %s, which is erased", c.erasedName(v.id))
		}
	}
	return c.isEditable(subject)
}

// takesTypes is takes for types.
func (c *content) takesTypes(subject string, types ...Type) bool {
	return !slices.ContainsFunc(types, func(t Type) bool { return !c.owns(subject, "a type", t.c, t.id == 0) }) && c.isEditable(subject)
}

// describe names an op in a message.
func (c *content) describe(op core.Op) string {
	if c.Code(op) == grammar.OpNone {
		return c.erasedName(op)
	}
	return c.Describe(op)
}

func (c *content) erasedName(op core.Op) string { return cmp.Or(c.Erased[op], "an op") }

// canEdit reports whether an op is there to be changed. The action is a verb for the message.
func (c *content) canEdit(op core.Op, action string) bool {
	switch {
	case op == 0:
		return c.fail(action, "the op is missing")
	case c.Code(op) == grammar.OpNone:
		return c.fail(c.erasedName(op), "it is erased, so %s cannot take it", action)
	}
	return c.isEditable(action)
}

func (c *content) values(ids []core.Value) []Value {
	all := make([]Value, len(ids))
	for i, id := range ids {
		all[i] = Value{c, id}
	}
	return all
}

// snapshot yields those of some ops that are public, have one of the codes if any are given, and are not erased when their turn comes.
func (c *content) snapshot(walk iter.Seq[core.Op], codes []spirv.Op) iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for _, id := range slices.Collect(walk) {
			op := Op{c, id}
			if code := op.Code(); (code != spirv.OpNop || c.Code(id) == grammar.OpNop) && (len(codes) == 0 || slices.Contains(codes, code)) && !yield(op) {
				return
			}
		}
	}
}
