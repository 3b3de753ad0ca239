package opname

import (
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/typename"
)

// Decoration returns the name of the attribute that stands for a decoration: "relaxed_precision".
func Decoration(d spirv.Decoration) string { return decorations().names[d] }

// DecorationNamed returns the decoration that an attribute stands for. Like MLIR's serializer, it also takes
// the name in camel case: "RelaxedPrecision".
func DecorationNamed(name string) (spirv.Decoration, bool) {
	d, ok := decorations().kinds[name]
	return d, ok
}

type decorationTable struct {
	names map[spirv.Decoration]string
	kinds map[string]spirv.Decoration
}

var decorations = sync.OnceValue(func() decorationTable {
	t := decorationTable{map[spirv.Decoration]string{}, map[string]spirv.Decoration{}}
	for _, e := range spirv.KindDecoration.Info().Enumerants {
		d, name := spirv.Decoration(e.Value), typename.SnakeCase(EnumOf(spirv.KindDecoration).Name(e.Value))
		t.names[d], t.kinds[name], t.kinds[e.Name] = name, d, d
	}
	return t
})
