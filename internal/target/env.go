// Package target says what a module needs (a version, capabilities and
// extensions) and whether an environment provides that. The facts come from the
// grammar; this package adds what the specification says only in prose.
//
// It assumes a module, in either form, that its verifier has passed.
package target

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// API is the client API that runs a module.
type API uint8

// The APIs.
const (
	Universal API = iota // any: only the version is bounded
	Vulkan
	WebGPU // what it runs is what the WGSL back end translates
)

// Env is an environment in which a module is to run.
type Env struct {
	Name    string
	API     API
	Version spirv.Version // the newest that it reads
}

var envs = [...]Env{
	{"vulkan1.0", Vulkan, spirv.Version1_0},
	{"vulkan1.1", Vulkan, spirv.Version1_3},
	{"vulkan1.1spv1.4", Vulkan, spirv.Version1_4},
	{"vulkan1.2", Vulkan, spirv.Version1_5},
	{"vulkan1.3", Vulkan, spirv.Version1_6},
	{"vulkan1.4", Vulkan, spirv.Version1_6},
	{"spv1.0", Universal, spirv.Version1_0},
	{"spv1.1", Universal, spirv.Version1_1},
	{"spv1.2", Universal, spirv.Version1_2},
	{"spv1.3", Universal, spirv.Version1_3},
	{"spv1.4", Universal, spirv.Version1_4},
	{"spv1.5", Universal, spirv.Version1_5},
	{"spv1.6", Universal, spirv.Version1_6},
	{"webgpu", WebGPU, spirv.Version1_6},
}

// Parse returns the environment with the given name.
func Parse(name string) (Env, bool) {
	for _, env := range envs {
		if env.Name == name {
			return env, true
		}
	}
	return Env{}, false
}

// hasCapability reports whether some device of env's API can have c.
func (env Env) hasCapability(c spirv.Capability) bool {
	return env.API != Vulkan || !slices.ContainsFunc(withImplied([]spirv.Capability{c}, implied), vulkanLacks)
}

// vulkanLacks follows the table of capabilities in Vulkan's appendix "Vulkan
// Environment for SPIR-V". What implies Kernel or Addresses needs no row.
func vulkanLacks(c spirv.Capability) bool {
	switch c {
	case spirv.CapabilityKernel, spirv.CapabilityAddresses, spirv.CapabilityLinkage,
		spirv.CapabilityAtomicStorage, spirv.CapabilitySampledRect:
		return true
	case spirv.CapabilityIntegerFunctions2INTEL:
		return false
	}
	name := c.String()
	return strings.HasSuffix(name, "INTEL") || strings.HasSuffix(name, "ALTERA")
}

// forbids reports whether env rules out an enumerant that no capability guards.
func (env Env) forbids(e enumerant) bool {
	return env.API == Vulkan && slices.Contains(notInVulkan[:], e)
}

var notInVulkan = [...]enumerant{
	{spirv.KindExecutionMode, uint32(spirv.ExecutionModeOriginLowerLeft)},
	{spirv.KindExecutionMode, uint32(spirv.ExecutionModePixelCenterInteger)},
	{spirv.KindDecoration, uint32(spirv.DecorationGLSLShared)},
	{spirv.KindDecoration, uint32(spirv.DecorationGLSLPacked)},
	{spirv.KindBuiltIn, uint32(spirv.BuiltInVertexId)},
	{spirv.KindStorageClass, uint32(spirv.StorageClassCrossWorkgroup)},
	{spirv.KindScope, uint32(spirv.ScopeCrossDevice)},
}

// capabilityInfo returns the grammar's row for c, which is empty if it has none.
func capabilityInfo(c spirv.Capability) spirv.Availability {
	if e := spirv.KindCapability.Enumerant(uint32(c)); e != nil {
		return e.Availability
	}
	return spirv.Availability{}
}

func implied(c spirv.Capability) []spirv.Capability { return capabilityInfo(c).Capabilities }

// withImplied returns list followed by all that its members imply, each once.
func withImplied(list []spirv.Capability, implies func(spirv.Capability) []spirv.Capability) []spirv.Capability {
	var all []spirv.Capability
	for _, c := range list {
		all = appendNew(all, c)
	}
	for _, c := range all {
		for queue := slices.Clone(implies(c)); len(queue) > 0; queue = queue[1:] {
			all = appendNew(all, queue[0])
			queue = append(queue, implies(queue[0])...)
		}
	}
	return all
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
