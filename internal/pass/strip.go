package pass

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// stripDebugInfo drops locations, source text and the instructions that
// describe the source to a debugger. Names stay.
//
//	%0 = IAdd %x, %y loc("sky.frag":14:2)  =>  %0 = IAdd %x, %y loc(unknown)
func stripDebugInfo(m *ir.Module, root ir.Op) error {
	forget := func(op ir.Op) {
		if m.SetPlace(op, m.Pos(op), 0); m.Code(op) == spirv.OpModule {
			m.SetAttr(op, mlir.OwnPrefix+"debug", 0) // where the text form has the source
		}
		for b := range m.Blocks(op) {
			for _, arg := range m.BlockArgs(b) {
				m.SetPlace(arg, m.Pos(arg), 0)
			}
		}
	}
	forget(root)
	var debug []ir.Op
	for op := range m.Walk(root) {
		forget(op)
		if isDebugInfo(m, op) {
			debug = append(debug, op)
		}
	}
	for _, op := range debug {
		m.Erase(op)
	}
	return nil
}

// isDebugInfo reports whether op only tells a debugger about the source.
func isDebugInfo(m *ir.Module, op ir.Op) bool {
	switch m.Code(op) {
	case spirv.OpSource, spirv.OpSourceContinued, spirv.OpSourceExtension, spirv.OpModuleProcessed:
		return true
	case spirv.OpReferenceOf:
		op = m.Arg(op, 0)
	}
	if m.Code(op) == spirv.OpExtInst || m.Code(op) == spirv.OpExtInstWithForwardRefsKHR {
		op = m.Arg(op, 0)
	}
	if m.Code(op) != spirv.OpExtInstImport {
		return false
	}
	set, _ := spirv.DecodeString(m.Lits(op))
	return set == "DebugInfo" || set == "OpenCL.DebugInfo.100" || strings.HasPrefix(set, "NonSemantic.Shader.DebugInfo.")
}
