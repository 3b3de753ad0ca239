// Package image turns image instructions into WGSL's texture functions (docs/images.md).
// It assumes a plan: every texture has its type, and every instruction its resources.
package image

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Lowering is the pass lower-images. It declares the textures and samplers of the plan, and rewrites the instructions.
//
//	uniform sampler2DArrayShadow t    var t: texture_depth_2d_array;
//	                                  var t_sampler: sampler_comparison;
//	texture(t, p)                     textureSampleCompare(t, t_sampler, p.xy, i32(round(p.z)), p.w)
type Lowering struct {
	Usage *plan.Usage

	u              *unit.Unit
	m              *ir.Module
	handles        []handle // by resource
	textures       map[*plan.Binding]ir.Value
	functions      map[ownFunction]ir.Op
	plumbing       []ir.Op // what only carries handles from globals to their uses
	pointsToHandle []bool  // by type
}

// handle is the global variables that stand for a texture or a sampler in WGSL.
type handle struct {
	global   ir.Value                    // of a texture
	samplers [plan.NumModes + 1]ir.Value // by mode
}

// Run runs the pass.
func (l *Lowering) Run(u *unit.Unit) unit.Preserved {
	m := u.M
	l.u, l.m = u, m
	isHandle := func(global ir.Value) bool { return m.IsHandle(m.Pointee(global)) }
	if !slices.ContainsFunc(u.Globals, isHandle) {
		return unit.PreservedReachability
	}
	l.findPlumbing()
	for _, global := range u.Globals {
		if isHandle(global) {
			u.SetStages(global, 0) // until it is declared again
		}
	}
	l.handles, l.textures = ir.Zeroed(l.handles, len(l.Usage.Resources)), ir.EmptyMap(l.textures)
	l.functions = ir.EmptyMap(l.functions)
	for id := range l.Usage.Resources {
		switch r := &l.Usage.Resources[id]; {
		case r.Kind == plan.Sampler:
			l.handles[id] = l.declareSampler(r)
		case r.Kind == plan.Texture && r.Binding != nil:
			l.handles[id].global = l.declareTexture(r)
		}
	}
	for _, access := range l.Usage.Accesses {
		l.lower(access)
	}
	for _, op := range l.plumbing {
		m.Erase(op)
	}
	u.Globals = slices.DeleteFunc(u.Globals, func(global ir.Value) bool {
		unused := u.Stages(global) == 0
		if unused {
			m.Erase(global)
		}
		return unused
	})
	return unit.PreservedUnless(len(l.functions) > 0)
}

func (l *Lowering) findPlumbing() {
	m := l.m
	l.plumbing = slices.AppendSeq(slices.AppendSeq(l.plumbing[:0], m.Each(spirv.OpSampledImage)), m.Each(spirv.OpImage))
	l.pointsToHandle = ir.Zeroed(l.pointsToHandle, m.NumTypes())
	for t := range m.DeclaredTypes() {
		l.pointsToHandle[t] = m.IsHandle(m.Elem(t))
	}
	l.plumbing = m.AppendByFirstType(l.plumbing, spirv.OpLoad, l.pointsToHandle)
}

// declareTexture gives the shader's variable its type, unless another stands for the binding already.
func (l *Lowering) declareTexture(r *plan.Resource) ir.Value {
	if global := l.textures[r.Binding]; global != 0 {
		l.u.SetStages(global, l.u.Stages(global)|r.Stages)
		return global
	}
	l.textures[r.Binding] = r.Global
	l.u.Features |= r.Binding.Features
	return l.bind(r.Global, l.m.Intern(r.Binding.Texture), r.Binding, r.Stages)
}

// declareSampler makes a variable for each mode in which a sampler is used. The shader's own serves for the first, unless it is an image too.
func (l *Lowering) declareSampler(r *plan.Resource) (h handle) {
	first := true
	for mode, use := range r.Modes {
		if use.Stages == 0 {
			continue
		}
		global, t := r.Global, ir.Sampler
		if plan.Mode(mode) == plan.Comparing {
			t = builtin.ComparisonSampler(l.m)
		}
		if !first {
			global = l.addGlobal(r.Global, [...]string{plan.NonFiltering: "_nearest", plan.Comparing: "_comparison"}[mode])
		} else if r.Combined {
			global = l.addGlobal(r.Global, "_sampler")
		}
		h.samplers[mode], first = l.bind(global, t, use.Binding, use.Stages), false
	}
	return h
}

// addGlobal declares another handle for the same source.
func (l *Lowering) addGlobal(like ir.Value, suffix string) ir.Value {
	m := l.m
	global := m.After(like).Variable("", ir.Sampler, spirv.StorageClassUniformConstant)
	m.CopyNotes(global, like)
	if name := m.Name(like); name != "" {
		m.SetName(global, name+suffix)
	}
	l.u.Globals = append(l.u.Globals, global)
	return global
}

func (l *Lowering) bind(global ir.Value, t ir.Type, binding *plan.Binding, stages webgpu.Stages) ir.Value {
	l.m.SetType(global, l.m.Pointer(t, spirv.StorageClassUniformConstant))
	l.u.SetStages(global, stages)
	l.Usage.Bound = append(l.Usage.Bound, plan.BoundGlobal{Global: global, Binding: binding})
	return global
}
