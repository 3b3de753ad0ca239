package module

import (
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// uses finds the global variables below each entry point that it has to list, or that are push constants.
type uses struct {
	checker
	functions []functionUses // by the index of the function
}

// functionUses is a function's node in a call graph that leaves out the calls whose variables it has taken over.
// So many entry points can share a long chain of calls without each walking it.
type functionUses struct {
	variables   []*inst
	callees     []*functionUses
	begun, done bool
	visitor     *listing.Entry
}

// fewVariables is the most that a function takes over.
const fewVariables = 64

func (u uses) mustList(variable *inst) bool {
	return u.Version >= spirv.Version1_4 || isStageIO(variable)
}

func (u uses) of(f *listing.Function) *functionUses {
	node := &u.functions[f.Index]
	if node.begun {
		return node
	}
	node.begun = true
	for _, variable := range f.Globals {
		if variable.IsVariable() && (u.mustList(variable) || variable.Type.Class == spirv.StorageClassPushConstant) {
			node.variables = append(node.variables, variable)
		}
	}
	for _, callee := range f.Callees {
		below := u.of(callee)
		if u.Poller.Tick(); !below.done || below.callees != nil || len(node.variables)+len(below.variables) > fewVariables {
			node.callees = append(node.callees, below)
			continue
		}
		for _, variable := range below.variables {
			if !slices.Contains(node.variables, variable) {
				node.variables = append(node.variables, variable)
			}
		}
	}
	node.done = true
	return node
}

// check holds what an entry point uses against what it lists.
func (u uses) check(e *listing.Entry, listed map[*inst]bool) {
	if e.Function.Callee() == nil {
		return
	}
	pushConstants := listing.None
	for stack := []*functionUses{u.of(e.Function.Callee())}; len(stack) > 0; {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; node.visitor == e {
			continue
		}
		node.visitor, stack = e, append(stack, node.callees...)
		u.Spend(len(node.callees) + len(node.variables))
		for _, variable := range node.variables {
			if u.Check(e.Inst); u.mustList(variable) {
				u.Need(listed[variable], "it uses %s, but does not list it", variable)
			} else if !u.Has(spirv.CapabilityPushConstantBanksNV) {
				u.Vulkan("OpEntryPoint-06674", pushConstants == listing.None || pushConstants == variable, "it uses two blocks of push constants, %s and %s", pushConstants, variable)
				pushConstants = variable
			}
		}
	}
}
