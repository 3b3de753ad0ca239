package normalize

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// LocateSubpassReads makes the coordinate of each read of a subpass input
// absolute, so that lower-images can treat the input as a texture.
//
//	read(input, offset)    read(input, ivec2(FragCoord.xy) + offset)
func LocateSubpassReads(u *unit.Unit) unit.Preserved {
	m := u.M
	var position ir.Value
	for op := range m.Each(spirv.OpImageRead) {
		if m.Info(m.Type(m.Arg(op, 0))).Image.Dim != spirv.DimSubpassData {
			continue
		}
		if u.Stages(m.Function(op)) != webgpu.Fragment {
			u.Refuse(op, "only a fragment shader can read a subpass input; fetch from a texture instead")
			continue
		}
		if position == 0 {
			position = sharedFragCoord(u, op)
		}
		b := lanes.Builder{Builder: m.Before(op)}
		pixel := b.Op(spirv.OpConvertFToS, m.Vector(ir.S32, 2), b.First(b.Load(position), 2))
		if offset := m.Arg(op, 1); !lanes.IsZero(m, offset) {
			pixel = b.Arithmetic(spirv.OpIAdd, pixel, b.Signed(b.First(offset, 2)))
		}
		m.SetArg(op, 1, pixel)
	}
	return unit.PreservedUnless(position != 0)
}

// sharedFragCoord returns a FragCoord variable, and makes it that of every fragment entry point.
func sharedFragCoord(u *unit.Unit, cause ir.Op) (position ir.Value) {
	m := u.M
	for _, v := range u.Globals {
		switch builtIn, ok := m.Decorations(v).BuiltIn(); {
		case !ok || builtIn != spirv.BuiltInFragCoord:
		case position == 0:
			position = v
		default:
			m.ReplaceUses(v, position)
		}
	}
	if position == 0 {
		position = unit.AddBuiltInInput(m, cause, spirv.BuiltInFragCoord, "frag_coord", m.Vector(ir.F32, 4))
	}
	for i := range u.Entries {
		if entry := &u.Entries[i]; entry.Stage == webgpu.Fragment {
			entry.List(m, position)
		}
	}
	return position
}
