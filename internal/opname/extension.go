package opname

import (
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
)

// IsExtension reports whether name is a known extension. Others are written in quotes.
func IsExtension(name string) bool { return extensions()[name] }

// plainExtensions add no instruction or enumerant, so the core grammar does not name them.
const plainExtensions = `SPV_KHR_non_semantic_info SPV_AMD_gcn_shader SPV_AMD_gpu_shader_half_float
SPV_AMD_gpu_shader_int16 SPV_AMD_shader_trinary_minmax SPV_INTEL_long_constant_composite`

var extensions = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	add := func(names []string) {
		for _, name := range names {
			known[name] = true
		}
	}
	add(strings.Fields(plainExtensions))
	for code := range spirv.NumOps {
		add(code.Info().Extensions)
	}
	for _, e := range enums() {
		for _, enumerant := range e.Kind.Info().Enumerants {
			add(enumerant.Extensions)
		}
	}
	return known
})
