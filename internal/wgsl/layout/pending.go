package layout

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

type File struct{}

func Of(*legalize.Unit, func(ir.Value) string) File { return File{} }
