package unit

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A Varying is a scalar or a vector that the shader declares at a location between the vertex and the fragment stage.
type Varying struct {
	Pos                 diag.Pos // of the variable that it is, or is a part of
	Label               string   // of that variable, which may be gone
	Location, Component uint32
	Type                ir.Type
}

// ReportVarying records an error or a warning about a varying.
func (u *Unit) ReportVarying(severity diag.Severity, v Varying, format string, args ...any) {
	u.record(diag.Diagnostic{Severity: severity, Cause: diag.Unsupported, Pos: v.Pos, Message: "OpVariable " + v.Label + ": " + fmt.Sprintf(format, args...)})
}

// A Side is the inputs or the outputs of a lowered entry function, as WebGPU's limits count them.
type Side struct {
	// Count is how many have a location, and End the location after the highest.
	Count, End uint64
	// BuiltIns is how many variables between the stages its built-ins take. Reserved is those of them that take locations too.
	BuiltIns, Reserved uint64
}

// Variables returns the maxInterStageShaderVariables that s needs.
func (s Side) Variables() uint64 { return max(s.Count+s.BuiltIns, s.End+s.Reserved) }

// InterfaceOf measures the two sides of a lowered entry function.
func InterfaceOf(m *ir.Module, function ir.Op) (inputs, outputs Side) {
	for _, param := range m.Params(function) {
		switch builtIn := inputs.add(m.Decorations(param)); builtIn {
		case spirv.BuiltInFrontFacing, spirv.BuiltInSampleId, spirv.BuiltInSampleMask, spirv.BuiltInPrimitiveId,
			spirv.BuiltInSubgroupLocalInvocationId, spirv.BuiltInSubgroupSize:
			inputs.BuiltIns++
		}
	}
	for _, member := range m.Members(m.ReturnType(function)) {
		if outputs.add(member.Decorations) == spirv.BuiltInClipDistance {
			outputs.Reserved = analysis.RoundUp(4, uint64(m.NumParts(member.Type))) / 4
			outputs.BuiltIns = outputs.Reserved
		}
	}
	return inputs, outputs
}

// add counts a location, or returns the built-in.
func (s *Side) add(list ir.Decorations) spirv.BuiltIn {
	if location, ok := list.Word(spirv.DecorationLocation); ok {
		s.Count, s.End = s.Count+1, max(s.End, uint64(location)+1)
	}
	builtIn, _ := list.BuiltIn()
	return builtIn
}

// DefaultOf returns the bits of a scalar constant, or of an override when the host sets none.
func (u *Unit) DefaultOf(v ir.Value) uint64 {
	m := u.M
	if bits, known := m.ScalarBits(v); known {
		return bits
	}
	switch code, args := m.Code(v), m.Args(v); {
	case len(args) == 0:
		return m.Bits(v)
	case code == spirv.OpSpecConstant:
		if _, known := u.defaults[v]; !known {
			u.defaults[v] = u.DefaultOf(args[0])
		}
		return u.defaults[v]
	case code == spirv.OpSelect:
		return u.DefaultOf(args[2-u.DefaultOf(args[0])])
	case code == spirv.OpBitcast || code == spirv.OpCopyObject:
		return u.DefaultOf(args[0])
	default:
		bits, _ := analysis.Fold(m, code, m.Type(v), m.Type(args[0]), u.DefaultOf(args[0]), u.DefaultOf(args[len(args)-1]))
		return bits
	}
}
