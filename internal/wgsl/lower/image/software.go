package image

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// This file does in the shader all that a sampler does, by Vulkan's chapter "Sampling Operations". Each pair of a
// texture and a sampler gets two functions: one gives a texel (texel.go), and one filters the texels of a level.
//
//	texture(shadow, p)        shadow_level(p, level)  →  mix(mix(shadow_texel(i), shadow_texel(i + vec2i(1, 0)), f.x), …)

// sampleInShader chooses the levels, and filters each.
func (a *imageAccess) sampleInShader() ir.Value {
	m, s := a.M, a.state
	if s.MaxLod <= 0 {
		a.setLod(m.ConstF32(0))
	}
	a.computeLod()
	a.clampLod()
	layer, offset := a.existingLayer(), a.offset()
	at := func(level ir.Value) ir.Value {
		return a.callOwn("level", (*imageAccess).filterLevel, arguments{place: a.place, layer: layer, level: level, offset: offset, dref: a.Dref})
	}
	if s.Mipmap == unit.Nearest || lanes.ConstantFloat(m, a.Lod) <= 0 {
		return at(a.existingLevel())
	}
	lod := a.existingLod()
	fine, coarse := a.Arithmetic(spirv.OpGLFloor, lod), a.Arithmetic(spirv.OpGLCeil, lod)
	return a.blend(at(a.toInteger(fine)), at(a.toInteger(coarse)), a.Arithmetic(spirv.OpFSub, lod, fine))
}

// filterLevel is the body of the function for a level.
func (a *imageAccess) filterLevel(in arguments) ir.Value {
	first, weights := a.footprint(&in, a.state.Filter)
	// along blends the texels that differ along the axes below count.
	var along func(count int, step [3]int32) ir.Value
	along = func(count int, step [3]int32) ir.Value {
		if count == 0 {
			return a.texelAt(in, first, step)
		}
		near := along(count-1, step)
		step[count-1] = 1
		return a.blend(near, along(count-1, step), a.Lane(weights, count-1))
	}
	if a.state.Filter == unit.Nearest {
		return along(0, [3]int32{})
	}
	return along(a.filteredAxes(), [3]int32{})
}

// gatherInShader gives one component of the four texels that a linear filter would take, in the order of a gather.
func (a *imageAccess) gatherInShader(component, offset ir.Value) ir.Value {
	in := arguments{place: a.place, layer: a.existingLayer(), level: a.M.ConstS32(0), offset: offset, dref: a.Dref}
	first, _ := a.footprint(&in, unit.Linear)
	index, _ := a.M.ScalarBits(component)
	var texels [4]ir.Value
	for i, step := range [...][3]int32{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		texels[i] = a.Lane(a.texelAt(in, first, step), int(index))
	}
	return a.Vector(texels[:]...)
}

// footprint returns the first texel that a filter takes, and the weights of those after it. For a cube it sets the face.
func (a *imageAccess) footprint(in *arguments, filter unit.Filter) (first, weights ir.Value) {
	m, u := a.M, in.place
	if a.target.Dim == spirv.DimCube {
		in.face = a.call(builtin.CubeFace, m.Matrix(m.Type(u), 3), u)
		u = a.call(builtin.OnCubeFace, m.Vector(ir.F32, 2), u, in.face)
	}
	if !a.state.Unnormalized {
		u = a.Arithmetic(spirv.OpFMul, u, a.ToFloat(a.size(in.level)))
	}
	if filter == unit.Linear {
		u = a.Arithmetic(spirv.OpFSub, u, a.like(u, 0.5))
	}
	whole := a.Arithmetic(spirv.OpGLFloor, u)
	if first = a.toInteger(whole); in.offset != 0 {
		first = a.Arithmetic(spirv.OpIAdd, first, in.offset)
	}
	if a.target.Dim == spirv.DimCube && filter == unit.Nearest {
		first = a.clampToEdge(first, in.level)
	}
	return first, a.Arithmetic(spirv.OpFSub, u, whole)
}

func (a *imageAccess) texelAt(in arguments, first ir.Value, step [3]int32) ir.Value {
	m := a.M
	if step != [3]int32{} {
		steps := []ir.Value{m.ConstS32(step[0]), m.ConstS32(step[1]), m.ConstS32(step[2])}
		first = a.Arithmetic(spirv.OpIAdd, first, a.Vector(steps[:m.Lanes(m.Type(first))]...))
	}
	in.place, in.offset = first, 0
	return a.callOwn("texel", (*imageAccess).readTexel, in)
}

// blend combines two texels, of which the second has a weight below 1. A minimum or a maximum leaves out one without weight.
func (a *imageAccess) blend(near, far, weight ir.Value) ir.Value {
	m := a.M
	if a.state.Reduction == unit.Average {
		return a.Arithmetic(spirv.OpGLFMix, near, far, a.Splat(weight, m.Lanes(m.Type(near))))
	}
	extreme := a.Arithmetic([...]spirv.Op{unit.Least: spirv.OpGLFMin, unit.Most: spirv.OpGLFMax}[a.state.Reduction], near, far)
	return a.choose(a.test(spirv.OpFOrdGreaterThan, weight, m.ConstF32(0)), extreme, near)
}

// filteredAxes returns along how many axes a level has neighbouring texels.
func (a *imageAccess) filteredAxes() int {
	if a.source.Dim == spirv.DimCube {
		return 2
	}
	return a.source.Axes()
}

// arguments is what the functions for a level and for a texel take. Those that are zero are left out.
type arguments struct{ place, face, layer, level, offset, dref ir.Value }

func (in *arguments) all() [6]*ir.Value {
	return [...]*ir.Value{&in.place, &in.face, &in.layer, &in.level, &in.offset, &in.dref}
}

var argumentNames = [...]string{"at", "face", "layer", "level", "offset", "reference"}

// An ownFunction is what tells such functions apart.
type ownFunction struct {
	job                 string
	texture, sampler    *handle
	hasOffset, compares bool
}

// callOwn calls a function of the instruction's texture and sampler. It is made from body if this is the first call.
func (a *imageAccess) callOwn(job string, body func(*imageAccess, arguments) ir.Value, in arguments) ir.Value {
	m, key := a.M, ownFunction{job, a.texture, a.samplers, in.offset != 0, in.dref != 0}
	var args []ir.Value
	for _, v := range in.all() {
		if *v != 0 {
			args = append(args, *v)
		}
	}
	if a.functions[key] == 0 {
		function := m.Before(a.u.Functions[0]).OpLits(spirv.OpFunction, 0, nil, 0)
		m.SetName(function, cmp.Or(m.Name(a.texture.global), "texture")+"_"+job)
		inner := *a
		inner.Builder.Builder = m.AtEnd(m.AddBlock(function), a.op)
		for i, v := range in.all() {
			if *v != 0 {
				*v = m.AddParam(function, m.Type(*v))
				m.SetName(*v, argumentNames[i])
			}
		}
		m.RetypeFunction(function, a.texelType())
		inner.Op(spirv.OpReturnValue, 0, body(&inner, in))
		a.functions[key] = function
	}
	return a.Op(spirv.OpFunctionCall, a.texelType(), slices.Insert(args, 0, a.functions[key])...)
}

// like returns a float in as many lanes as v has.
func (a *imageAccess) like(v ir.Value, x float32) ir.Value {
	return a.Splat(a.M.ConstF32(x), a.M.Lanes(a.M.Type(v)))
}

func (a *imageAccess) toInteger(v ir.Value) ir.Value {
	return a.Op(spirv.OpConvertFToS, a.M.WithScalar(a.M.Type(v), ir.S32), v)
}

func (a *imageAccess) test(code spirv.Op, x, y ir.Value) ir.Value {
	return a.Op(code, a.M.WithScalar(a.M.Type(x), ir.Bool), x, y)
}

func (a *imageAccess) choose(condition, yes, no ir.Value) ir.Value {
	return a.Op(spirv.OpSelect, a.M.Type(yes), condition, yes, no)
}
