// Package spirv has the opcodes and the enums of SPIR-V, with the specification's names and numbers.
package spirv

import (
	"fmt"

	grammar "github.com/spvkit/spvkit/internal/spirv"
)

// Op is the opcode of an instruction.
type Op uint32

// String returns its name, such as "OpFAdd".
func (op Op) String() string { return nameOf(grammar.CoreOp(uint32(op)), "opcode", uint32(op)) }

// GLSL is an instruction of the extended set GLSL.std.450.
type GLSL uint32

// String returns its name, such as "Sin".
func (g GLSL) String() string {
	return nameOf(grammar.SetGLSL.Op(uint32(g)), "GLSL instruction", uint32(g))
}

func nameOf(op grammar.Op, kind string, number uint32) string {
	if op == grammar.OpNone {
		return fmt.Sprint(kind, " ", number)
	}
	return op.String()
}
