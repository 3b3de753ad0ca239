// Package dialect applies the rules of MLIR's SPIR-V dialect to a module in the
// text form. Users' tests match on MLIR's diagnostics, so it gives the same
// words at the same ops, and checks in the same order. It differs in accepting
// all that the SPIR-V specification allows.
//
// What each op must look like is a row of the table in rules.go.
//
// It assumes what the parser checks, and nothing more.
package dialect

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Verifier checks modules. The zero Verifier is ready, and keeps its memory between modules.
type Verifier struct {
	// Spell, if set, prints an op for the messages that quote a whole one.
	Spell func(m *ir.Module, op ir.Op) string

	c checker
}

// Verify returns the faults of m. As in MLIR, the first fault ends the work on
// its function or module, but the functions beside that are still checked.
func (v *Verifier) Verify(m *ir.Module) diag.List { return v.verify(m, false) }

// VerifyStructure is Verify without the rules on operands and decorations for which package verify has its own. It
// leaves those out only in a module that states what it requires, as one from a binary does.
func (v *Verifier) VerifyStructure(m *ir.Module) diag.List { return v.verify(m, true) }

func (v *Verifier) verify(m *ir.Module, onlyStructure bool) diag.List {
	c := &v.c
	c.onlyStructure = onlyStructure
	c.m, c.spell, c.faults, c.calls = m, v.Spell, nil, c.calls[:0]
	c.otherRanks = hasOtherRanks(m)
	c.classes.Reset(m.NumTypes())
	c.lists = ir.EmptyMap(c.lists)
	c.open.Reset(m.NumOps())
	c.isolated(m.Root)
	c.m = nil
	return c.faults
}

type checker struct {
	m      *ir.Module
	spell  func(m *ir.Module, op ir.Op) string
	faults diag.List

	onlyStructure bool // see VerifyStructure
	otherRanks    bool // some vector type does not have one fixed dimension

	// The op at hand.
	op       ir.Op
	operands []ir.Value // those that MLIR counts, with the values passed to successors
	out      ir.Type

	calls     []ir.Op // those whose module has yet to be finished
	symbols   map[string]ir.Op
	lists     map[typedList]bool // those found valid, since aliases can repeat one without end
	classes   ir.Table[ir.Type, class]
	open      ir.Table[ir.Op, bool] // whether the walk over uses is in an op's region
	dominance analysis.Dominance
}

// isolated checks an op whose region takes no values from outside.
func (c *checker) isolated(op ir.Op) {
	var err error
	func() {
		defer diag.Catch(&err)
		c.visit(op)
		c.uses(op)
	}()
	if list, ok := err.(diag.List); ok { //nolint:errorlint // Catch gives the list itself.
		c.faults = append(c.faults, list...)
	}
}

func isIsolated(code spirv.Op) bool { return ir.IsFunction(code) || ir.IsModule(code) }

func isTerminator(code spirv.Op) bool {
	return ir.TraitsOf(code).Has(ir.Terminator) || code == spirv.OpGraphEndARM
}

func (c *checker) visit(op ir.Op) {
	r := rules[c.m.Code(op)]
	if r == nil {
		r = &anyInstruction
	}
	c.focus(op)
	c.dialectAttributes()
	if c.m.Code(op) == spirv.OpForeign {
		c.foreign()
		return
	}
	if c.apply(r); c.otherRanks {
		c.ranks(r)
	}
	if r.region == nil {
		return
	}
	calls := len(c.calls)
	c.region(op)
	if ir.IsModule(c.m.Code(op)) {
		c.symbolTable(op, calls)
	}
	c.focus(op)
	r.region(c)
}

// focus makes op the one at hand.
func (c *checker) focus(op ir.Op) {
	m := c.m
	m.Tick()
	c.op, c.out, c.operands = op, m.Type(op), c.operands[:0]
	for _, v := range m.Args(op) {
		if mlir.IsOperand(m, v) || m.Code(v) == spirv.OpInlineConstant {
			c.operands = append(c.operands, v)
		}
	}
	for _, s := range m.Successors(op) {
		c.operands = append(c.operands, m.Passed(s)...)
	}
}

// in returns the type of the operand at index i, or zero if there are fewer.
func (c *checker) in(i int) ir.Type {
	if i < len(c.operands) {
		return c.m.Type(c.operands[i])
	}
	return 0
}

func (c *checker) class(t ir.Type) class {
	known := c.classes.At(t)
	if *known == 0 {
		*known = classify(c.m, t)
	}
	return *known
}

// is reports whether t has one of the given scalars or shapes.
func (c *checker) is(t ir.Type, some class) bool { return c.class(t)&some != 0 }

// module returns the spirv.module around the op at hand, or zero.
func (c *checker) module() ir.Op {
	op := c.m.Parent(c.op)
	for op != 0 && c.m.Code(op) != spirv.OpModule {
		op = c.m.Parent(op)
	}
	return op
}

// errorf reports a fault of the op at hand and abandons its function or module.
// Types and attributes among args are spelled as MLIR spells them in messages.
func (c *checker) errorf(format string, args ...any) { c.abort(c.message(c.op, format, args...)) }

// opErrorf is errorf for the messages that start with the op's name.
func (c *checker) opErrorf(format string, args ...any) { c.abort(c.opMessage(format, args...)) }

func (c *checker) abort(fault diag.Diagnostic, notes ...diag.Diagnostic) {
	for _, note := range notes {
		note.Severity = diag.Note
		fault.Notes = append(fault.Notes, note)
	}
	diag.Abort(diag.List{fault})
}

func (c *checker) opMessage(format string, args ...any) diag.Diagnostic {
	return c.message(c.op, "'"+c.name(c.op)+"' op "+format, args...)
}

func (c *checker) message(at ir.Op, format string, args ...any) diag.Diagnostic {
	for i, arg := range args {
		switch arg := arg.(type) {
		case ir.Type:
			args[i] = "'" + spell.Type(c.m, arg) + "'"
		case ir.Attr:
			args[i] = spell.Attr(c.m, arg)
		}
	}
	return diag.Diagnostic{Pos: c.m.Pos(at), Message: fmt.Sprintf(format, args...)}
}

func (c *checker) name(op ir.Op) string { return mlir.OpName(c.m, op) }
