// Package check holds a module that is being lowered to the rules of the lowered form. Each pass
// says which rules hold from there on, and the writer relies on them all. A fault is a bug in
// a pass, never in the input.
//
// It assumes nothing of the ops in functions. It is for tests, fuzzing and --verify-each,
// so it is written to be plain rather than quick.
package check

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Rules is a set of rules.
type Rules uint32

// The rules.
const (
	// Blocks: every block ends in its one terminator, and an edge passes what its block takes.
	Blocks Rules = 1 << iota
	// Definitions: every operand exists, and is defined where its user can see it.
	Definitions
	// Reached: Unit.Reachability has all that the entry points reach, and callees before their callers.
	Reached
	// Types: loads, stores, calls and returns agree with what they work on. Types that
	// differ only in stride count as one, since WGSL spells them alike.
	Types
	// Signatures: an OpWGSLCall fits the signature of its function.
	Signatures

	// Overrides: a specialization constant that a function uses is in Unit.Overrides.
	Overrides
	// References: a pointer parameter is to a whole Function variable that no other argument
	// aliases. No pointer or handle is stored, selected, returned or passed to a block.
	References
	// SingleResources: no resource is an array.
	SingleResources
	// StageIO: there are no Input or Output variables. An entry function takes its inputs as
	// parameters, and returns nothing or a struct. Each has a location, or a built-in of that stage.
	StageIO
	// Textures: there are no image instructions. A handle is an OpLoad of a global that is an
	// argument of an OpWGSLCall, and a texture's type says which WGSL type it is: IsDepth
	// for texture_depth_*, NoSampler with a Format and Access for texture_storage_*.
	Textures
	// Layout: in a buffer, strides are WGSL's own, and each Offset is one that @size on the member
	// before can give. A storage buffer that is NonWritable is not written.
	Layout
	// Atomics: there are no atomic instructions, and no load or store touches an atomic.
	Atomics
	// Barriers: there are no barrier instructions, and only compute shaders call a barrier.
	Barriers
	// Arithmetic: there are none of the instructions on values that WGSL lacks and spvkit knows.
	Arithmetic
	// Subgroups: there are no subgroup instructions, and their functions have their feature.
	Subgroups
	// Initializers: that of a global is a finite constant, or an override.
	Initializers
	// Kills: there is no OpKill and no OpTerminateInvocation.
	Kills
	// Flow: control flow is what if, switch, loop, break and continue can say.
	//
	//   - A merge block yields its own arguments. A continue construct is one block.
	//   - The other blocks of a region form a tree. They have no arguments, unless
	//     they head a loop, and an OpBranch never leads to one.
	//   - An OpSwitch is all there is to the header of a selection.
	//   - An edge that leaves its region goes to the merge block of the innermost
	//     switch or loop, or to the continue target of the innermost loop.
	Flow
	// Bindings: each resource has a binding of its own that WebGPU has, unless it is a
	// buffer of another entry point, and Unit.Globals lists them in order.
	Bindings

	// WellFormed is the rules that hold for any module whose types WGSL has.
	WellFormed = Blocks | Definitions | Reached | Types | Signatures
)

// A rule looks at the unit, at each global variable, at each function, or at each op in a function.
type rule struct {
	bit                  Rules
	unit                 func(*checker)
	global, function, op func(*checker, ir.Op)
}

// rules is in an order in which each may rely on those before it.
var rules = [...]rule{
	{bit: Blocks, function: (*checker).blocks},
	{bit: Definitions, function: (*checker).definitions},
	{bit: Reached, unit: (*checker).reached},
	{bit: Types, op: (*checker).types},
	{bit: Signatures, op: (*checker).signature},
	{bit: Overrides, op: (*checker).overrides},
	{bit: References, op: (*checker).references},
	{bit: SingleResources, global: (*checker).singleResource},
	{bit: StageIO, unit: (*checker).entryFunctions, global: (*checker).noStageVariable},
	{bit: Textures, global: (*checker).textureType, op: (*checker).handles},
	{bit: Layout, global: (*checker).bufferLayout, op: (*checker).write},
	{bit: Atomics, op: (*checker).atomics},
	{bit: Barriers, op: (*checker).barrier},
	{bit: Arithmetic, op: (*checker).arithmetic},
	{bit: Subgroups, op: (*checker).subgroup},
	{bit: Initializers, global: (*checker).initializer},
	{bit: Kills, op: (*checker).kill},
	{bit: Flow, function: (*checker).flow},
	{bit: Bindings, unit: (*checker).bindings},
}

// A Fault is a broken rule.
type Fault struct {
	Rule    Rules
	Op      ir.Op
	Message string
}

type checker struct {
	u     *unit.Unit
	m     *ir.Module
	rule  Rules
	fault *Fault

	dominance  analysis.Dominance
	footprints analysis.Footprints
	seenTypes  map[ir.Type]bool // by the current rule
	seenValues map[ir.Value]bool
}

// Check returns the first fault of a unit against some rules, or nil.
func Check(u *unit.Unit, which Rules) *Fault {
	c := &checker{u: u, m: u.M}
	c.footprints.Reset(u.M, analysis.WGSLRule)
	for _, r := range rules {
		if which&r.bit != 0 && c.fault == nil {
			c.apply(r)
		}
	}
	return c.fault
}

func (c *checker) apply(r rule) {
	c.rule, c.seenTypes, c.seenValues = r.bit, map[ir.Type]bool{}, map[ir.Value]bool{}
	if r.unit != nil {
		r.unit(c)
	}
	for _, global := range c.u.Globals {
		if r.global != nil {
			r.global(c, global)
		}
	}
	for _, function := range c.u.Functions {
		if r.function != nil {
			r.function(c, function)
		}
		if r.op != nil {
			for op := range c.m.Walk(function) {
				r.op(c, op)
			}
		}
	}
}

// require records a fault unless a condition holds, and returns the condition.
func (c *checker) require(holds bool, op ir.Op, format string, args ...any) bool {
	if !holds && c.fault == nil {
		c.fault = &Fault{c.rule, op, fmt.Sprintf(format, args...)}
	}
	return holds
}

// lowered requires that op is not one of the instructions that a pass should have removed.
func (c *checker) lowered(op ir.Op, isOne bool) {
	c.require(!isOne, op, "it is still there, and WGSL has no such instruction")
}

// firstVisit reports whether the current rule meets a type for the first time.
func (c *checker) firstVisit(t ir.Type) bool {
	first := !c.seenTypes[t]
	c.seenTypes[t] = true
	return first
}
