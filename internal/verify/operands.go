package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// progress is how far the check of a type or a global has come.
type progress uint8

const (
	unseen progress = iota
	started
	finished
)

type valueFacts struct {
	// global is the place of a global variable or a function in Verifier.globals, once it has one.
	global   uint32
	progress progress
	// readOnly is set for a pointer into a uniform block.
	readOnly bool
}

// globalFacts is what is known of a global variable or a function.
type globalFacts struct {
	// mark is the entry point that last listed a variable.
	mark ir.Op
	// usedBy is the entry point whose code was last found to use a variable.
	usedBy ir.Op
	// index is the place of a function in Verifier.functions.
	index uint32
}

// globalOf returns the facts of a global variable or a function. They hold until the next call.
func (v *Verifier) globalOf(op ir.Op) *globalFacts {
	facts := &v.values[op]
	if facts.global == 0 {
		facts.global, v.globals = uint32(len(v.globals)), append(ir.Grow(v.globals, 1), globalFacts{})
	}
	return &v.globals[facts.global]
}

// use is an operand whose definition is not simply above it in an enclosing block.
type use struct {
	value ir.Value
	user  ir.Op
}

// useValue checks that an operand of the op in focus is a value, and is available there.
func (v *Verifier) useValue(arg ir.Value) {
	if !v.isAvailable(arg) {
		v.useDistantValue(arg)
	}
}

// isAvailable reports whether a value is defined above the op in focus in an enclosing block.
func (v *Verifier) isAvailable(arg ir.Value) bool { return v.open[v.homes[arg]] }

func (v *Verifier) useOperands(r *rule) {
	for i, arg := range v.args() {
		if !v.isAvailable(arg) {
			v.useOperand(r, i)
		}
	}
}

// useOperand checks an operand that is not defined above it in an enclosing block.
func (v *Verifier) useOperand(r *rule, i int) {
	switch arg := v.arg(i); {
	case r.takes == calleeAndValues && i == 0:
	case r.takes == anyIDsAhead && v.result == ir.Void:
		if v.m.BlockOf(arg) != v.body {
			v.useAnything(arg)
		}
	case r.takes >= anyIDs && !v.isValue(arg), i >= len(r.operands) && v.isAliasScopes(arg):
		v.useAnything(arg)
	default:
		v.useDistantValue(arg)
	}
}

// isAliasScopes reports whether an operand is a list of alias scopes among the memory operands of the op in focus.
func (v *Verifier) isAliasScopes(arg ir.Value) bool {
	return v.m.Code(arg) == spirv.OpAliasScopeListDeclINTEL && v.code.Info().Class == spirv.ClassMemory && v.hasLits
}

func (v *Verifier) useDistantValue(arg ir.Value) {
	if v.m.Code(arg) == spirv.OpGlobalVariable && v.values[arg].progress == finished && v.function != 0 {
		v.graph.Refer(v.function, arg)
		v.homes[arg] = v.body
		return
	}
	if !v.isValue(arg) {
		v.fail("expected a value as its operand, but found %s", v.describeNonValue(arg))
	}
	v.useAnything(arg)
}

// useAnything checks that an operand is available, be it a value or not.
func (v *Verifier) useAnything(arg ir.Value) {
	m := v.m
	switch code, block := m.Code(arg), m.BlockOf(arg); {
	case code == spirv.OpNone || code == spirv.OpUnresolved:
		v.fail("its operand %s is not defined", m.Label(arg))
	case code == spirv.OpTypeValue:
		v.useType(m.Type(arg))
	case block == 0 && code != spirv.OpArgument, block == v.body:
		v.useGlobal(arg)
	case v.function == 0:
		v.fail("its operand %s is defined inside a function", m.Label(arg))
	case !v.isAvailable(arg):
		if t := m.Type(arg); t != 0 {
			v.useType(t)
		}
		v.distant = append(ir.Grow(v.distant, 1), use{arg, v.op})
	}
}

// useGlobal checks a global out of turn: MLIR's symbols come in any order, and constants may be in no block.
func (v *Verifier) useGlobal(op ir.Op) {
	if v.values[op].progress != finished {
		user, function := v.instruction, v.function
		v.function = 0
		v.outOfTurn.Enter(v.m.Pos(op))
		v.global(op)
		v.outOfTurn.Leave()
		v.instruction, v.function = user, function
	}
}

func (v *Verifier) isValue(op ir.Op) bool {
	t, code := v.m.Type(op), v.m.Code(op)
	return t > ir.Void && code != spirv.OpNone && code != spirv.OpFunction && code != spirv.OpTypeValue && code != spirv.OpTypeDeclaration
}

func (v *Verifier) describeNonValue(op ir.Op) string {
	switch m := v.m; m.Code(op) {
	case spirv.OpTypeValue, spirv.OpTypeDeclaration:
		return "the type " + v.show(m.Type(op))
	case spirv.OpFunction:
		return "the function " + m.Label(op)
	case spirv.OpNone, spirv.OpUnresolved:
		return m.Label(op) + ", which is not defined"
	default:
		return m.Label(op) + " (" + m.Code(op).String() + "), which gives none"
	}
}

// distantUses checks the scope and the dominance of the function's distant operands.
func (v *Verifier) distantUses() {
	if len(v.distant) == 0 {
		return
	}
	m := v.m
	v.dominance.Compute(m, v.function)
	for _, u := range v.distant {
		region := &v.blocks[m.FirstBlock(m.Parent(u.value))]
		switch at := v.blocks[m.BlockOf(u.user)].order; {
		case region.order < v.blocks[m.FirstBlock(v.function)].order:
			v.failAt(u.user, "its operand %s belongs to another function", m.Label(u.value))
		case at < region.order || at >= region.regionEnd:
			v.failAt(u.user, "its operand %s is defined in a selection or loop that does not yield it", m.Label(u.value))
		case !v.dominance.Dominates(u.value, u.user):
			v.failAt(u.user, "its operand %s is not defined on every path that leads here", m.Label(u.value))
		}
	}
}
