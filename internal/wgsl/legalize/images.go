package legalize

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// lowerImages turns image instructions into WGSL's texture functions. It first
// learns how each image and sampler is used, since WGSL has that in the type,
// then declares them, and then rewrites the instructions (docs/images.md).
//
//	uniform sampler2DArrayShadow t    var t: texture_depth_2d_array;
//	                                  var t_sampler: sampler_comparison;
//	texture(t, p)                     textureSampleCompare(t, t_sampler, p.xy, i32(round(p.z)), p.w)
func lowerImages(u *Unit) {
	m := u.M
	if !u.hasHandles {
		return
	}
	l := scratch[imageLowering](u)
	*l = imageLowering{
		u: u, m: m, origins: l.origins, index: ir.EmptyMap(l.index), names: l.names,
		handles: append(l.handles[:0], handle{}), uses: l.uses[:0], plumbing: l.plumbing[:0],
	}
	l.origins.Reset(0)
	for _, code := range m.Codes() {
		if code.Info().Class == spirv.ClassImage {
			for op := range m.Each(code) {
				l.scan(op)
			}
		}
	}
	for op := range m.Each(spirv.OpLoad) {
		if m.IsHandle(m.Type(op)) {
			l.plumbing = append(l.plumbing, op)
		}
	}
	slices.SortFunc(l.uses, func(a, b imageUse) int { return int(a.op) - int(b.op) })
	for i := range l.handles[1:] {
		l.declare(&l.handles[1+i])
	}
	if u.refused {
		return
	}
	for _, use := range l.uses {
		l.lower(use)
	}
	for _, op := range l.plumbing {
		m.Erase(op)
	}
	l.updateGlobals()
}

func hasHandles(u *Unit) bool {
	m := u.M
	for t := range m.DeclaredTypes() {
		if info := m.Info(t); info.Kind == ir.KindImage || info.Kind == ir.KindPointer && info.Elem == ir.Sampler {
			return true
		}
	}
	return false
}

type imageLowering struct {
	u *Unit
	m *ir.Module

	handles  []handle // the first is none
	index    map[handleKey]handleID
	origins  ir.Table[ir.Value, origin]
	uses     []imageUse
	plumbing []ir.Op // what only carries handles from globals to their uses
	names    *strings.Builder
}

// handleID is an index of imageLowering.handles.
type handleID uint32

// origin is the texture and the sampler that a value holds or points to; either may be none.
type origin struct{ texture, sampler handleID }

// imageUse is one image instruction.
type imageUse struct {
	op ir.Op
	origin
}

// scan sorts an image instruction: plumbing or a use.
func (l *imageLowering) scan(op ir.Op) {
	if code := l.m.Code(op); code == spirv.OpSampledImage || code == spirv.OpImage {
		l.plumbing = append(l.plumbing, op)
	} else {
		l.scanUse(op)
	}
}

func (l *imageLowering) scanUse(op ir.Op) {
	m, traits := l.m, l.m.Traits(op)
	if code := m.Code(op); !traits.Has(ir.ImageAccess|ir.Query) || code == spirv.OpImageQueryFormat || code == spirv.OpImageQueryOrder {
		l.u.Refuse(op, "WGSL has no such operation on textures; remove it")
		return
	}
	use := imageUse{op, l.originOf(m.Arg(op, 0))}
	samples := traits.Has(ir.Sampling | ir.Gather)
	if use.texture == 0 || samples && use.sampler == 0 {
		l.u.Refuse(op, untraceable)
		return
	}
	stages := l.u.Stages(m.Function(op))
	texture := &l.handles[use.texture]
	texture.traits |= traits
	texture.stages |= stages
	if traits.Has(ir.ImageAccess) {
		texture.operands |= spirv.ImageOperands(m.Lit(op, 0))
	}
	switch sampler := &l.handles[use.sampler]; {
	case !samples:
		use.sampler = 0
	case traits.Has(ir.Dref):
		sampler.comparingStages |= stages
	default:
		sampler.stages |= stages
	}
	l.uses = append(l.uses, use)
}

// originOf follows a handle back to its globals.
func (l *imageLowering) originOf(v ir.Value) origin {
	m, o := l.m, l.origins.Get(v)
	if o != (origin{}) {
		return o
	}
	switch m.Code(v) {
	case spirv.OpGlobalVariable:
		o = l.originOfResource(v)
	case spirv.OpLoad:
		o = l.originOf(m.Arg(v, 0))
	case spirv.OpImage:
		o.texture = l.originOf(m.Arg(v, 0)).texture
	case spirv.OpSampledImage:
		o = origin{l.originOf(m.Arg(v, 0)).texture, l.originOf(m.Arg(v, 1)).sampler}
	}
	l.origins.Set(v, o)
	return o
}

// updateGlobals drops the handles that nothing uses, and lists the added ones. It spares a Rescan.
func (l *imageLowering) updateGlobals() {
	m, u := l.m, l.u
	isHandle := func(v ir.Value) bool { return m.IsHandle(m.Pointee(v)) }
	for _, v := range u.Globals {
		if isHandle(v) {
			u.stages.Set(v, 0)
		}
	}
	for i := range l.handles[1:] {
		h := &l.handles[1+i]
		for _, part := range [...]struct {
			global ir.Value
			stages Stages
		}{{h.global, h.stages}, {h.comparing, h.comparingStages}} {
			if part.global == 0 {
				continue
			}
			u.stages.Set(part.global, part.stages)
			if part.global != h.declared {
				u.Globals = append(u.Globals, part.global)
			}
		}
	}
	u.Globals = slices.DeleteFunc(u.Globals, func(v ir.Value) bool {
		unused := isHandle(v) && u.Stages(v) == 0
		if unused {
			m.Erase(v)
		}
		return unused
	})
}
