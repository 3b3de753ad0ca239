package spvkit_test

import (
	"fmt"
	"log"
	"os"

	"github.com/spvkit/spvkit"
)

func ExampleReflect() {
	shader, err := os.ReadFile("examples/shade.frag.spv")
	if err != nil {
		log.Fatal(err)
	}
	module, err := spvkit.Reflect(shader, spvkit.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range module.Sets {
		for _, b := range set.Bindings {
			fmt.Println(set.Set, b.Binding, b.Name, b.DescriptorType, b.Count)
		}
	}
	for _, block := range module.PushConstants {
		fmt.Println(block.Name, "takes", block.Size, "bytes at", block.Offset)
	}
	// Output:
	// 0 0 albedo combinedImageSampler 1
	// material takes 20 bytes at 0
}
