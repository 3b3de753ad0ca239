package target

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Declare adds to the header of a module in the direct form what its ops need and it lacks. An
// extension is taken before a higher version. Nothing is dropped, since not all that is declared shows in an op.
func Declare(m *ir.Module) {
	header, c := m.Header(m.Root), newCollector(m, m.Root, false)
	needs := slices.Clone(c.all(m.Root))
	for op := range m.All() { // a constant may be in no block
		if op != m.Root {
			needs = append(needs, c.all(op)...)
		}
	}
	needs = append(needs, ofWholeModule(m)...)
	// What leaves no choice comes first, since it may settle one.
	slices.SortStableFunc(needs, func(a, b need) int { return min(len(a.Capabilities), 2) - min(len(b.Capabilities), 2) })

	declared := withImplied(header.Capabilities, implied)
	var open []spirv.Availability
	for _, n := range needs {
		if len(n.Capabilities) > 0 && !slices.ContainsFunc(n.Capabilities, func(c spirv.Capability) bool { return slices.Contains(declared, c) }) {
			choice := n.Capabilities[max(slices.IndexFunc(n.Capabilities, func(choice spirv.Capability) bool { return suits(choice, c.model) }), 0)]
			header.Capabilities = append(header.Capabilities, choice)
			declared = withImplied(header.Capabilities, implied)
		}
		// What comes with a capability needs only what that needs.
		if n.Version > header.Version && (n.Extensions != nil || n.Capabilities == nil || n.Version != spirv.VersionNone && len(extensionsFor(&n)) == 0) {
			open = append(open, n.Availability)
		}
	}
	for _, capability := range declared {
		open = append(open, capabilityInfo(capability))
	}
	for _, a := range open {
		if len(a.Extensions) == 0 && a.Version != spirv.VersionNone {
			header.Version = max(header.Version, a.Version)
		}
	}
	for _, a := range slices.Backward(open) { // those of the capabilities first, which are more particular
		if a.Version > header.Version && len(a.Extensions) > 0 && !slices.ContainsFunc(a.Extensions, func(name string) bool { return slices.Contains(header.Extensions, name) }) {
			header.Extensions = append(header.Extensions, a.Extensions[max(slices.IndexFunc(a.Extensions, isMultiVendor), 0)])
		}
	}
}

// ofWholeModule returns the needs that no row of the grammar states.
func ofWholeModule(m *ir.Module) (needs []need) {
	isLibrary := true
	for op := range m.All() {
		switch m.Code(op) {
		case spirv.OpEntryPoint, spirv.OpGraphEntryPointARM:
			isLibrary = false
		case spirv.OpExtInstImport:
			if name, _ := spirv.DecodeString(m.Lits(op)); spirv.IsNonSemantic(name) {
				needs = append(needs, need{Availability: spirv.Availability{Version: spirv.Version1_6, Extensions: []string{"SPV_KHR_non_semantic_info"}}})
			}
		}
	}
	if isLibrary {
		needs = append(needs, need{Availability: spirv.Availability{Capabilities: []spirv.Capability{spirv.CapabilityLinkage}}})
	}
	return needs
}

// suits reports whether a capability is one for shaders, or with OpenCL's memory model for kernels. It prefers none of a single vendor.
func suits(c spirv.Capability, model spirv.MemoryModel) bool {
	extensions := capabilityInfo(c).Extensions
	forKernels := slices.Contains(withImplied([]spirv.Capability{c}, implied), spirv.CapabilityKernel)
	return forKernels == (model == spirv.MemoryModelOpenCL) && (len(extensions) == 0 || slices.ContainsFunc(extensions, isMultiVendor))
}

func isMultiVendor(extension string) bool {
	return strings.HasPrefix(extension, "SPV_KHR_") || strings.HasPrefix(extension, "SPV_EXT_")
}
