// Package repair mends the harmless flaws that real producers leave in a module. It assumes
// the direct form, and a module that the verifier has just refused.
package repair

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/verify"
)

// A repair changes the module if that may cure the verifier's last fault, and then says what it did.
type repair func(*ir.Module, *verify.Verifier) (done string)

var repairs = [...]repair{declareExtension, dropDeadFunctions}

// Run repairs one fault after another. It returns a warning for each, and the fault that is left, if any.
func Run(m *ir.Module, v *verify.Verifier, fault diag.List) (warnings, left diag.List) {
	for fault != nil && fault[0].Cause == diag.Invalid {
		done := ""
		for i := 0; i < len(repairs) && done == ""; i++ {
			done = repairs[i](m, v)
		}
		if done == "" {
			break
		}
		warnings = append(warnings, diag.Diagnostic{Severity: diag.Warning, Pos: fault[0].Pos, Message: fault[0].Message + "; " + done})
		fault = v.Verify(m)
	}
	return warnings, fault
}

func declareExtension(m *ir.Module, v *verify.Verifier) string {
	if v.MissingExtension == "" {
		return ""
	}
	header := m.Header(m.Root)
	header.Extensions = append(slices.Clip(header.Extensions), v.MissingExtension)
	return "it is declared now"
}

// dropDeadFunctions erases the functions that no entry point calls, and the constants and types that nothing then uses.
func dropDeadFunctions(m *ir.Module, _ *verify.Verifier) string {
	if !m.MayHave(spirv.OpEntryPoint) || slices.Contains(m.Header(m.Root).Capabilities, spirv.CapabilityLinkage) {
		return ""
	}
	var graph analysis.CallGraph
	graph.Reset(m)
	live := map[ir.Op]bool{}
	for entry := range m.Each(spirv.OpEntryPoint) {
		for _, function := range graph.Reach(m.Arg(entry, 0)) {
			live[function] = true
		}
	}
	var dead []ir.Op
	for function := range m.Each(spirv.OpFunction) {
		if !live[function] {
			dead = append(dead, function)
		}
	}
	for _, function := range dead {
		for use := range m.Uses(function) {
			if m.Function(use.Op) == 0 || live[m.Function(use.Op)] {
				return "" // something else names it, such as debug information
			}
		}
	}
	if dead == nil {
		return ""
	}
	for _, function := range dead {
		m.Erase(function)
	}
	for _, op := range slices.Backward(slices.Collect(m.Ops(m.Body()))) {
		code := m.Code(op)
		if code == spirv.OpTypeDeclaration || (m.Traits(op).Has(ir.Constant) || code == spirv.OpUndef) && m.Kind(m.Type(op)) > ir.KindMatrix && !m.IsUsed(op) {
			m.Erase(op)
		}
	}
	return "the functions that nothing calls are dropped"
}
