package legalize

import "github.com/spvkit/spvkit/internal/ir"

// Footprint returns the size and the alignment that WGSL gives a legal type.
func Footprint(m *ir.Module, t ir.Type) (size, align uint32) {
	f := (&wgslSizes{m: m}).of(t, 0)
	return uint32(f.size), uint32(f.align)
}
