// Package verify checks, in a module in the direct form, the rules of the SPIR-V specification
// on which the consumers of the IR rely. Everything after it may take those for granted.
// Package validate has all the rules, and works on a binary.
//
// It stops at the first fault, so each rule relies on those before it: an op's
// types and operands are sound by the time its own rule sees them. A valid
// module costs one walk and no allocation.
package verify

import (
	"errors"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Level says which rules apply.
type Level uint8

// The levels, from the strictest down.
const (
	// Graphics adds to Universal the rules of the graphics APIs, and those of the specification that spirv-val does not
	// enforce. The translation to WGSL relies on them.
	Graphics Level = iota
	// Universal refuses only what is invalid in every environment.
	Universal
	// Dialect is MLIR's rules in MLIR's words, for the text form. Only ImageOp has this level.
	Dialect
)

// Verifier checks modules. The zero Verifier is ready, and keeps its memory between modules.
type Verifier struct {
	// Level is Graphics or Universal.
	Level Level
	// MissingExtension is the extension whose declaration would cure the last fault, or "".
	MissingExtension string

	m    *ir.Module
	body ir.Block
	instruction
	environment

	modules   uint64     // how many it has seen, this one included
	outOfTurn diag.Chain // see useGlobal
	work      int        // see spend
	cursor    spirv.Cursor
	types     []typeFacts
	seeds     []typeFacts // see seedTypes
	values    []valueFacts
	// homes has the block that defines a value, once the walk has passed it. That of a
	// global variable is zero until the current function uses it, so that the use is noted.
	homes   []ir.Block
	globals []globalFacts
	blocks  []blockFacts
	// open is set for a block while the walk is inside it, at any depth, or in one that it is
	// known to dominate. What it has defined so far is available.
	open       []bool
	blockCount uint32
	// decorationWords has the operands met so far in a list of decorations, by kind.
	decorationWords [64]uint32
	extents         analysis.Extents
	ranges          []memberRange
	// pointees are the types that physical pointers lead to, yet to be checked.
	pointees []ir.Type

	// Of the function that is being checked.
	function   ir.Op
	constructs []construct
	edges      []edge
	path       []ir.Block
	distant    []use
	cases      []uint64
	dominance  analysis.Dominance

	// What entry points are checked against.
	functions []functionFacts
	graph     analysis.CallGraph
	variables []ir.Value // of the entry point in focus
	limits    []stageLimit
	entries   []ir.Op
	modes     []ir.Op
	stageIO   []ir.Value
	slots     []slot
	// hasSizeConstant says that a constant is the built-in WorkgroupSize, which overrides LocalSize.
	hasSizeConstant bool

	digests [spirv.NumOps]digest
}

// instruction is the op that the rules are looking at.
type instruction struct {
	op     ir.Op
	code   spirv.Op // of an OpSpecConstantOp, the operation
	result ir.Type
	// leading is the types of its first two id operands, or zero. Most rules need no more of them.
	leading [2]ir.Type
	numArgs int
	hasLits bool
}

// args returns the id operands of the op in focus.
func (v *Verifier) args() []ir.Value { return v.m.Args(v.op) }

// arg returns the id operand at index i.
func (v *Verifier) arg(i int) ir.Value { return v.m.Arg(v.op, i) }

// lits returns the operands of the op in focus that are no ids.
func (v *Verifier) lits() []uint32 {
	lits := v.m.Lits(v.op)
	if v.code != v.m.Code(v.op) {
		return lits[1:] // past the operation of an OpSpecConstantOp
	}
	return lits
}

// Verify returns the first fault of m, or nothing if it is valid.
func (v *Verifier) Verify(m *ir.Module) diag.List {
	err := v.run(m)
	if v.m = nil; err == nil {
		return nil
	}
	var faults diag.List
	errors.As(err, &faults)
	return faults
}

// CallGraph returns the call graph of the last module, if that was valid.
func (v *Verifier) CallGraph() *analysis.CallGraph { return &v.graph }

func (v *Verifier) run(m *ir.Module) (err error) {
	defer diag.Catch(&err)
	v.reset(m)
	if m.Code(m.Root) != spirv.OpModule || v.body == 0 {
		v.fail("expected a SPIR-V module")
	}
	specOps := 0
	for op := range m.Each(spirv.OpSpecConstantOp) {
		if specOps++; specOps > diag.MaxSpecOps {
			diag.Abort(diag.Errorf(diag.Limit, m.Pos(op), "the module has more than %d OpSpecConstantOp; compute those values in a function", diag.MaxSpecOps))
		}
	}
	v.header()
	v.seedTypes()
	v.open[v.body] = true
	for op := m.FirstOp(v.body); op != 0; op = m.Next(op) {
		m.TickAt(uint32(op))
		v.global(op)
	}
	for _, f := range v.functions[1:] {
		v.functionBody(f.op)
	}
	v.entryPoints()
	return nil
}

func (v *Verifier) reset(m *ir.Module) {
	v.m, v.body, v.function, v.blockCount = m, m.Body(), 0, 0
	v.MissingExtension, v.outOfTurn = "", diag.Chain{}
	v.focus(m.Root)
	v.modules, v.work, v.hasSizeConstant = v.modules+1, 0, false
	v.types = ir.Zeroed(v.types, m.NumTypes())
	v.types[0].is = noType
	v.values, v.globals = ir.Zeroed(v.values, m.NumOps()), append(v.globals[:0], globalFacts{})
	v.homes = ir.Zeroed(v.homes, m.NumOps())
	v.blocks, v.open = ir.Zeroed(v.blocks, m.NumBlocks()), ir.Zeroed(v.open, m.NumBlocks())
	v.functions, v.edges = ir.Zeroed(v.functions, 1), ir.Grow(v.edges[:0], m.NumEdges()+1)
	v.pointees, v.limits = v.pointees[:0], v.limits[:0]
	v.graph.Reset(m)
	v.extents.Reset(m)
	v.entries, v.modes = v.entries[:0], v.modes[:0]
}

// global checks an op outside functions, unless a use of it has done so.
func (v *Verifier) global(op ir.Op) {
	facts := &v.values[op]
	switch facts.progress {
	case finished:
		return
	case started:
		v.failAt(op, "it is defined in terms of itself")
	}
	facts.progress = started
	switch code := v.m.Code(op); {
	case code == spirv.OpGlobalVariable:
		v.ordinary(op, v.m.Next(op), 0, elsewhere)
	case code == spirv.OpConstant || mayBeGlobal(code):
		v.ordinary(op, v.m.Next(op), v.body, elsewhere)
	default:
		v.declaration(op)
	}
	facts.progress = finished
}

// declaration checks a global that is no ordinary instruction.
func (v *Verifier) declaration(op ir.Op) {
	switch v.focus(op); v.code {
	case spirv.OpEntryPoint:
		v.entries = append(v.entries, op)
		v.shape()
	case spirv.OpExecutionMode, spirv.OpExecutionModeId:
		v.modes = append(v.modes, op)
		v.shape()
	case spirv.OpFunction:
		v.functionDeclaration()
	case spirv.OpTypeDeclaration:
		v.useType(v.result)
		v.decorations(op)
	case spirv.OpDecorationGroup:
	default:
		v.fail("it must be inside a function")
	}
}

func mayBeGlobal(code spirv.Op) bool {
	switch code.Info().Class {
	case spirv.ClassDebug, spirv.ClassExtension, spirv.ClassConstantCreation, spirv.ClassGraph:
		return true
	case spirv.ClassModeSetting:
		return code != spirv.OpEntryPoint && code != spirv.OpExecutionMode && code != spirv.OpExecutionModeId
	case spirv.ClassReserved, spirv.ClassExclude, spirv.ClassPipe:
		return rules[code] == nil
	}
	return code == spirv.OpUndef || code == spirv.OpUntypedVariableKHR || code == spirv.OpPoisonKHR
}

func (v *Verifier) focus(op ir.Op) {
	m := v.m
	v.op, v.code, v.result, v.numArgs, v.hasLits = op, m.Code(op), m.Type(op), m.NumArgs(op), m.HasLits(op)
	v.leading[0], v.leading[1] = m.Type(m.Arg(op, 0)), m.Type(m.Arg(op, 1))
}

// ordinary checks the ops from op on, short of end, which have no successors. The last is left in focus if it is an
// instruction. Their results are then available wherever home is open.
func (v *Verifier) ordinary(op, end ir.Op, home ir.Block, at places) {
	for op != end {
		v.m.TickAt(uint32(op))
		m := v.m
		n := m.Node(op)
		count, areAvailable := n.NumArgs(), true
		v.op, v.code, v.result, v.leading, v.numArgs, v.hasLits = op, n.Code(), n.Type(), [2]ir.Type{}, count, n.HasLits()
		if count > 0 {
			v.leading[0], areAvailable = m.Type(n.First()), v.isAvailable(n.First())
		}
		if count > 1 {
			second := m.ArgOf(n, 1)
			v.leading[1], areAvailable = m.Type(second), areAvailable && count == 2 && v.isAvailable(second)
		}
		f := &v.digests[v.code]
		r := f.rule
		if !f.hasShape(v.modules, v.numArgs, v.hasLits) || f.places&at == 0 || !f.result.fits(v.types[v.result].is) {
			if ir.IsConstruct(v.code) {
				v.nested(home)
				op = v.m.Next(op)
				continue
			}
			r = v.shapeAndResult(at)
		}
		if !areAvailable {
			v.useOperands(r)
		}
		if len(r.operands) > 0 {
			v.expectOperands(0, r.operands)
		}
		if r.stages != 0 {
			v.limitStages(r.stages)
		}
		if r.more != nil {
			r.more(v)
		}
		if v.result > ir.Void {
			v.homes[op] = home
		}
		if op = n.Next(); n.MayBeNamed() {
			v.decorations(v.op)
		}
	}
}

// shapeAndResult checks the shape, the place and the result of the op in focus, and returns the rule for its operands.
func (v *Verifier) shapeAndResult(at places) *rule {
	if v.shape(); v.digests[v.code].places&at == 0 {
		v.fail("it cannot be in the middle of a block")
	}
	if f := &v.digests[v.code]; f.result.fits(v.types[v.result].is) {
		return f.rule
	}
	return v.resultAndRule(&v.digests[v.code])
}

// resultAndRule checks the result of the op in focus, and returns the rule for its operands.
func (v *Verifier) resultAndRule(f *digest) *rule {
	switch hasType := v.code.Info().HasType; {
	case hasType && v.result == 0:
		v.fail("it must have a result type")
	case !hasType:
		v.fail("it has no result, but found one of type %s", v.show(v.result))
	}
	v.useType(v.result)
	r := f.rule
	if v.code == spirv.OpSpecConstantOp {
		v.enterSpecOperation()
		if r = ruleOf(v.code); v.code.Info().Class == spirv.ClassMemory { // nothing evaluates an access chain of constants
			r = &plain
		}
	}
	v.expectResult(r.result)
	return r
}

// fail reports a fault of the op in focus, and does not return.
// It is small enough to be inlined, so that the compiler knows that.
func (v *Verifier) fail(format string, args ...any) { diag.Abort(v.fault(v.op, format, args)) }

func (v *Verifier) failAt(op ir.Op, format string, args ...any) {
	diag.Abort(v.fault(op, format, args))
}

func (v *Verifier) fault(op ir.Op, format string, args []any) diag.List {
	return diag.List{v.m.Diagnose(diag.Error, diag.Invalid, op, format, args...)}
}

// exceed reports that the op in focus is beyond a stated limit, and does not return.
func (v *Verifier) exceed(what string, limit int) {
	diag.Abort(diag.List{v.m.Diagnose(diag.Error, diag.Limit, v.op, "%s more than %d deep, which is the limit", what, limit)})
}

// spend counts steps of the few rules that are not linear in the module, and stops if they get out of hand.
func (v *Verifier) spend(steps int) {
	v.m.Ticks(steps)
	if v.work += steps; v.work > diag.MaxOutput(v.m.InputSize) {
		diag.Abort(diag.List{v.m.Diagnose(diag.Error, diag.Limit, v.op, "checking it takes too many steps for a module of this size")})
	}
}

// strict reports whether the rules of the level Graphics apply.
func (v *Verifier) strict() bool { return v.Level == Graphics }

// show spells a type for a message.
func (v *Verifier) show(t ir.Type) string { return v.m.TypeString(t) }
