package module

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// availability checks that each instruction and enumerant has the capability, and the version or extension, that the grammar gives.
func (c checker) availability() {
	// These have the instructions and the first enumerants of each kind that have been found available.
	var fine [spirv.NumOps]bool
	var fineValues [256]uint64
	for in := range c.All() {
		if c.Check(in); !fine[in.Op] {
			c.instructionIsAvailable(in)
			fine[in.Op] = !c.Failed()
		}
		for i, kinds := int(in.LeadingIDs), c.Kinds(in); i < len(kinds); i++ {
			kind := kinds[i]
			if kind == spirv.KindNone || listing.IsID(kind) || fineValues[kind]>>in.Args[i]&1 != 0 {
				continue
			}
			switch value := in.Args[i]; kind.Info().Category {
			case spirv.CategoryValueEnum:
				c.enumerantIsAvailable(kind, value)
			case spirv.CategoryBitEnum:
				for ; value != 0; value &= value - 1 {
					c.enumerantIsAvailable(kind, value&-value)
				}
			}
			if !c.Failed() {
				fineValues[kind] |= 1 << in.Args[i]
			}
		}
	}
}

func (c checker) instructionIsAvailable(in *inst) {
	needs := in.Op.Info().Availability
	c.Need(!strings.HasPrefix(in.Op.String(), "OpImageSparseSampleProj"), "the instruction is reserved")
	if !c.HasExtension("SPV_AMD_shader_ballot") || !strings.HasSuffix(in.Op.String(), "NonUniformAMD") {
		c.NeedCapability("it", needs.Capabilities...)
	}
	// A capability brings its instructions along, whatever the version.
	if len(needs.Capabilities) > 0 && in.Op != spirv.OpTerminateInvocation {
		needs.Version = 0
	}
	if !c.provides(&needs) {
		c.lacks("it", &needs)
	}
}

func (c checker) enumerantIsAvailable(kind spirv.Kind, value uint32) {
	e := kind.Enumerant(value)
	capabilities := e.Capabilities
	switch kind {
	case spirv.KindCapability:
		capabilities = nil // those are implied
	case spirv.KindBuiltIn:
		// These three need their capabilities only if they are used.
		if b := spirv.BuiltIn(value); b == spirv.BuiltInPointSize || b == spirv.BuiltInClipDistance || b == spirv.BuiltInCullDistance {
			return
		}
	case spirv.KindGroupOperation:
		if spirv.GroupOperation(value) <= spirv.GroupOperationExclusiveScan && c.HasExtension("SPV_AMD_shader_ballot") {
			return
		}
	case spirv.KindDecoration:
		if spirv.Decoration(value) == spirv.DecorationFPRoundingMode && c.IsVulkan() {
			capabilities = []spirv.Capability{spirv.CapabilityStorageBuffer16BitAccess, spirv.CapabilityStoragePushConstant16, spirv.CapabilityStorageInputOutput16}
		}
	}
	if len(capabilities) > 0 && !c.HasAny(capabilities...) {
		c.NeedCapability(kind.String()+" "+e.Name, capabilities...)
	}
	// An enumerant that is in no version and no extension comes with its capability.
	if !c.provides(&e.Availability) && (e.Version != spirv.VersionNone || len(e.Extensions) > 0) {
		c.lacks(kind.String()+" "+e.Name, &e.Availability)
	}
}

func (c checker) provides(needs *spirv.Availability) bool {
	return (needs.LastVersion == 0 || c.Version <= needs.LastVersion) && (c.Version >= needs.Version || c.HasExtension(needs.Extensions...))
}

func (c checker) lacks(what string, needs *spirv.Availability) {
	c.Need(needs.LastVersion == 0 || c.Version <= needs.LastVersion, "%s was removed after SPIR-V %v", what, needs.LastVersion)
	ways := slices.Clone(needs.Extensions)
	if needs.Version != spirv.VersionNone || ways == nil {
		ways = append(ways, "SPIR-V "+needs.Version.String())
	}
	c.Need(false, "%s needs %s", what, strings.Join(ways, " or "))
}
