package reflection

import (
	"encoding/json"
	"testing"
)

// The numbers are those of vulkan_core.h.
func TestVulkanNumbers(t *testing.T) {
	for value, want := range map[interface{ Vulkan() uint32 }]uint32{
		StageVertex: 0x1, StageFragment: 0x10, StageCompute: 0x20, StageMesh: 0x80, StageMiss: 0x800, StageCallable: 0x2000, StageKernel: 0,
		DescriptorSampler: 0, DescriptorStorageTexelBuffer: 5, DescriptorStorageBuffer: 7, DescriptorInputAttachment: 10,
		DescriptorAccelerationStructure: 1000150000,
		Format("R16_UINT"):              74, Format("R16G16B16A16_SFLOAT"): 97, Format("R32G32_SINT"): 102, Format("R32G32B32_SFLOAT"): 106,
		Format("R64G64B64A64_SFLOAT"): 121, Format(""): 0,
	} {
		if got := value.Vulkan(); got != want {
			t.Errorf("%v: got %d, want %d", value, got, want)
		}
	}
}

func TestLiteralsInJSON(t *testing.T) {
	const want = `[true,-3,1e+21,"NaN","-Inf"]`
	if got, err := json.Marshal([]Literal{"true", "-3", "1e+21", "NaN", "-Inf"}); string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
