package pass

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

type pass struct {
	name, summary string
	// on is the op that the pass works on, or OpNone if it takes any.
	on  spirv.Op
	run func(m *ir.Module, root ir.Op) error
	// configure returns the pass with options. It is nil if the pass has none.
	configure func(options []option) (func(m *ir.Module, root ir.Op) error, error)
}

var passes = []pass{
	{name: "strip-debuginfo", summary: "Remove source locations and debug instructions", run: stripDebugInfo},
}

// Names returns the names of all passes.
func Names() []string {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.name
	}
	return names
}

// Summary says in one line what the pass with the given name does.
func Summary(name string) string {
	p, _ := passNamed(name)
	return p.summary
}

func passNamed(name string) (pass, bool) {
	for _, p := range passes {
		if p.name == name {
			return p, true
		}
	}
	return pass{}, false
}
