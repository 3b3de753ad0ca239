// Package debuginfo has the validator's rules for the instruction sets that describe a module to tools:
// two of debug information, and clspv's reflection. It also finds the source line of an instruction.
//
// It assumes a listing with its functions, in which the instructions that misuse an id are marked.
package debuginfo

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

type inst = listing.Inst

type checker struct {
	*rule.Checker
	sources *Sources
	// entryPoints has the entry points of each function, once reflection has asked for them.
	entryPoints map[*inst][]*listing.Entry
}

// Check applies the rules.
func Check(r *rule.Checker, sources *Sources) {
	c := checker{Checker: r, sources: sources}
	described := false
	for in := range c.All() {
		if c.Check(in); in.Op == spirv.OpExtInstImport {
			described = c.imported(in) || described
		} else if in.Op == spirv.OpMemoryModel && !described {
			return
		}
		switch set := in.Sub.Info().Set; {
		case in.Unsound:
		case set == spirv.SetOpenCLDebugInfo || set == spirv.SetShaderDebugInfo:
			c.Expect("the result", in.Type, is.Void, nil)
			c.debugInfo(in)
		case set == spirv.SetClspvReflection:
			c.Expect("the result", in.Type, is.Void, nil)
			c.reflection(in)
		}
	}
}

// version returns the number that ends the name of an imported set, or 0.
func version(imported *inst) int {
	name := imported.SetName()
	name = name[max(len(name)-len(".65535"), 0):]
	number, _ := strconv.ParseUint(name[strings.LastIndexByte(name, '.')+1:], 10, 16)
	return int(number)
}

// imported checks an import, and reports whether this package has rules for its set.
func (c checker) imported(in *inst) bool {
	set := spirv.ImportedSet(in.SetName())
	switch set {
	case spirv.SetShaderDebugInfo:
		c.Need(version(in) >= 100, "the name of the set must end in its version, from 100")
	case spirv.SetClspvReflection:
		c.Need(version(in) >= 1 && version(in) <= len(reflectionVersions), "the name of the set must end in its version, from 1 to %d", len(reflectionVersions))
	}
	return set == spirv.SetShaderDebugInfo || set == spirv.SetOpenCLDebugInfo || set == spirv.SetClspvReflection
}

// operands yields the grammar's name and the definition of each id that an extended instruction takes.
func (c checker) operands(in *inst) iter.Seq2[string, *inst] {
	return func(yield func(string, *inst) bool) {
		grammar := in.Sub.Info().Operands
		for i, def := range c.Refs(in) {
			if i < 2 || i-2 >= len(grammar) && (grammar == nil || grammar[len(grammar)-1].Quantifier != spirv.Variadic) {
				continue
			}
			if !yield(grammar[min(i-2, len(grammar)-1)].Name, def) {
				return
			}
		}
	}
}

// operand returns the operand of an extended instruction that has a name in the grammar, or None.
func operand(m *listing.Module, in *inst, name string) *inst {
	if i := operandIndex(in, name); i >= 0 && listing.IsID(m.Kinds(in)[i]) {
		return m.Ref(in, i)
	}
	return listing.None
}

// operandIndex returns where an extended instruction has the operand with a name in the grammar, or -1.
func operandIndex(in *inst, name string) int {
	if i := slices.IndexFunc(in.Sub.Info().Operands, func(o spirv.Operand) bool { return o.Name == name }); i >= 0 && i+2 < len(in.Args) {
		return i + 2
	}
	return -1
}

func isWord(in *inst) bool { return in.Op == spirv.OpConstant && in.Type.Is(is.Uint32) }
