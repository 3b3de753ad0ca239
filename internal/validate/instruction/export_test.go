package instruction

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// Demand is one type that a row asks for: that of the result at index -1, or else that of an operand.
type Demand struct {
	Ops   []spirv.Op
	Index int
}

func Demands() (all []Demand) {
	for _, family := range families {
		for _, r := range *family {
			for i, w := range r.types {
				if w != is.Any {
					all = append(all, Demand{rule.Ops(r.ops), i - 1})
				}
			}
		}
	}
	return all
}
