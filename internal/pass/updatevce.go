package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/target"
)

// updateVCE makes a module require just what it uses, out of what its target environment allows.
//
//	spirv.module Logical GLSL450 attributes {spirv.target_env = ...<v1.3, [Shader, Int64, Float64], []>...} {
//	  ... spirv.IAdd %a, %b : i64 ...
//
// becomes
//
//	spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Int64, Shader, Matrix], []> ...
func updateVCE(m *ir.Module, module ir.Op) error {
	found, err := target.Deduce(m, module)
	if err == nil {
		header := m.Header(module)
		header.Version, header.Capabilities, header.Extensions = found.Version, found.Capabilities, found.Extensions
	}
	return err
}
