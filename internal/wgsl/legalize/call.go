package legalize

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Effects says what an OpWGSLCall does besides giving a result. With none, it is pure.
type Effects uint32

// The effects.
const (
	Reads        Effects = 1 << iota // reads memory that the shader may write
	Writes                           // writes memory or is a barrier: it stays in order, used or not
	Derives                          // reads neighbouring fragments: it stays in its block
	NeedsUniform                     // WGSL rejects it in control flow that may not be uniform
	GivesUniform                     // its result is uniform, whatever its arguments are
	Varies                           // its result is not uniform, whatever its arguments are
	Fence                            // a barrier that the shader asked only to order memory, and not to wait
)

// Call inserts a call of a WGSL built-in function. The arguments must have the
// very types that it takes, and the result the type that it gives (ir.Void for
// none). A pointer is written as &place, and a constant as a const-expression.
//
// The function's name is kept in Lits, after the effects, so that the result can have a name of its own.
func (u *Unit) Call(b ir.Builder, function string, effects Effects, result ir.Type, args ...ir.Value) ir.Value {
	var buffer [12]uint32
	return b.OpLits(spirv.OpWGSLCall, result, args, spirv.AppendString(append(buffer[:0], uint32(effects)), function)...)
}

// CallEffects returns the effects of an OpWGSLCall.
func CallEffects(m *ir.Module, call ir.Op) Effects { return Effects(m.Lit(call, 0)) }

// HelperPrefix starts the name of every helper. No name from the shader is written with it.
const HelperPrefix = "spv_"

// Helper makes sure that the output holds a function written in WGSL, which
// Call can then name. The name starts with HelperPrefix; source gives the whole
// declaration, and is called only the first time.
func (u *Unit) Helper(name string, source func() string) {
	m := u.M
	if slices.ContainsFunc(u.Helpers, func(op ir.Op) bool { return m.Name(op) == name }) {
		return
	}
	op := m.NewOp(spirv.OpWGSLHelper, 0, nil, spirv.AppendString(nil, source()))
	m.SetName(op, name)
	m.Append(m.Body(), op)
	u.Helpers = append(u.Helpers, op)
}

// IsHelperCall reports whether an OpWGSLCall calls a helper and not a built-in function.
func IsHelperCall(m *ir.Module, call ir.Op) bool {
	return strings.HasPrefix(calledName(m, call), HelperPrefix)
}
