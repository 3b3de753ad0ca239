// Package module has the validator's rules about a module as a whole: the order of its parts, its ids,
// what it declares, its entry points, decorations, layouts, interfaces and control flow.
//
// It assumes a listing that follows the grammar, and Check that Outline has found no fault.
package module

import (
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

type inst = listing.Inst

// checker adds the methods of this package to a rule.Checker.
type checker struct{ *rule.Checker }

// Memory is what the rules keep between modules. The zero Memory is ready.
type Memory struct{ structure structure }

// Check applies the rules. It marks the instructions that are unsound, so it runs before their own rules.
func Check(r *rule.Checker, memory *Memory) {
	c := checker{r}
	c.ids()
	c.declarations()
	c.availability()
	c.entryPoints()
	c.executionModes()
	c.annotations()
	c.decorations()
	c.resources()
	c.layouts()
	c.interfaces()
	c.builtIns()
	c.logicalPointers()
	c.controlFlow(&memory.structure)
}
