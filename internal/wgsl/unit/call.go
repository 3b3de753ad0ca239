package unit

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// The Lits of an OpWGSLCall. Those that it lacks are zero.
const (
	functionLit = iota
	helperLit   // of a helper, its index in Unit.Helpers
	fenceLit    // of a barrier, 1 if the shader asked only to order memory, and not to wait
)

// A Helper is a function that spvkit adds to the WGSL.
type Helper struct {
	Name, Text string

	function builtin.Function
	first    ir.Type // of its first argument
}

// Call inserts an OpWGSLCall, whose arguments and result must fit the function's signature.
// A pointer is written as &place, and a constant as a const-expression.
func (u *Unit) Call(b ir.Builder, function builtin.Function, result ir.Type, args ...ir.Value) ir.Value {
	if function.IsHelper() {
		return b.OpLits(spirv.OpWGSLCall, result, args, uint32(function), uint32(u.declare(function, u.M.Type(args[0]))))
	}
	return b.OpLits(spirv.OpWGSLCall, result, args, uint32(function))
}

// declare makes sure that the output has a helper for a type, and returns its index.
func (u *Unit) declare(function builtin.Function, t ir.Type) int {
	if !function.IsGeneric() {
		t = ir.U32
	}
	i := slices.IndexFunc(u.Helpers, func(h Helper) bool { return h.function == function && h.first == t })
	if i >= 0 {
		return i
	}
	for _, callee := range function.Calls() {
		u.declare(callee, t)
	}
	name, text := function.Instantiate(u.M, t)
	if u.M.Scalar(t) == ir.F16 {
		u.Features |= webgpu.ShaderF16
	}
	u.Helpers = append(u.Helpers, Helper{name, text, function, t})
	return len(u.Helpers) - 1
}

// Callee returns the function that op calls, or builtin.None if it is no OpWGSLCall.
func Callee(m *ir.Module, op ir.Op) builtin.Function {
	if m.Code(op) != spirv.OpWGSLCall {
		return builtin.None
	}
	return builtin.Function(m.Lit(op, functionLit))
}

// CallEffects returns the effects of an OpWGSLCall.
func CallEffects(m *ir.Module, call ir.Op) builtin.Effects { return Callee(m, call).Info().Effects }

// CalleeName returns what the WGSL calls the function of an OpWGSLCall.
func (u *Unit) CalleeName(call ir.Op) string {
	function := Callee(u.M, call)
	if function.IsHelper() {
		return u.Helpers[u.M.Lit(call, helperLit)].Name
	}
	return function.Info().Name
}

// Barrier inserts a call of a barrier. A fence is one that need only order memory.
func Barrier(b ir.Builder, function builtin.Function, isFence bool) {
	lits := [...]uint32{functionLit: uint32(function), fenceLit: 0}
	if isFence {
		lits[fenceLit] = 1
	}
	b.OpLits(spirv.OpWGSLCall, ir.Void, nil, lits[:]...)
}

// IsFence reports whether a barrier need only order memory.
func IsFence(m *ir.Module, barrier ir.Op) bool { return m.Lit(barrier, fenceLit) != 0 }

// BuiltInParameter returns the parameter of a lowered entry function that is a built-in, adding it if need be.
func BuiltInParameter(m *ir.Module, entry ir.Op, builtIn spirv.BuiltIn, name string) ir.Value {
	for _, v := range m.Params(entry) {
		if has, ok := m.Decorations(v).BuiltIn(); ok && has == builtIn {
			return v
		}
	}
	row := builtin.ValueOf(builtIn)
	v := m.AddParam(entry, m.Vector(row.Scalar, row.Lanes))
	m.SetName(v, name)
	m.Decorate(v, ir.Decoration{Kind: spirv.DecorationBuiltIn, Word: uint32(builtIn)})
	m.RetypeFunction(entry, m.ReturnType(entry))
	return v
}
