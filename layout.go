package spvkit

import "github.com/spvkit/spvkit/internal/wgsl/layout"

// Layout tells a host how to bind a translated shader. As JSON it is the layout file.
type Layout = layout.File
