// Package link makes the outputs of a vertex shader the very inputs of a fragment shader, as WebGPU wants
// them. It assumes that both are lowered to parameters and a result, and have all their built-ins.
package link

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// A stage is one entry point of a pipeline.
type stage struct {
	*unit.Unit
	Entry *unit.Entry
}

func stagesOf(units []*unit.Unit, kind webgpu.Stages) (stages []stage) {
	for _, u := range units {
		for i := range u.Entries {
			if u.Entries[i].Stage == kind {
				stages = append(stages, stage{u, &u.Entries[i]})
			}
		}
	}
	return stages
}

// Count refuses a second vertex or fragment stage. It needs only the list of entry points.
func Count(units []*unit.Unit) {
	for _, kind := range [...]webgpu.Stages{webgpu.Vertex, webgpu.Fragment} {
		if all := stagesOf(units, kind); len(all) > 1 {
			all[1].Refuse(all[1].Entry.Op, "a pipeline has one %s stage, and %q%s is one too; leave one out, or choose with --entry",
				kind.Name(), all[0].Entry.Name, all[0].Whereabouts())
		}
	}
}

// Stages links the vertex and the fragment stage of a pipeline, if it has both.
func Stages(units []*unit.Unit) {
	vertex, fragment := stagesOf(units, webgpu.Vertex), stagesOf(units, webgpu.Fragment)
	if len(vertex) != 1 || len(fragment) != 1 {
		return
	}
	if match(vertex[0], fragment[0]); vertex[0].Diagnostics.Err() == nil && fragment[0].Diagnostics.Err() == nil {
		linkVaryings(vertex[0], fragment[0])
	}
}

// A slot is one location between the stages, as it will be.
type slot struct {
	name        string
	scalar      ir.Type // which is the same in every module
	decorations ir.Decorations
	lanes       []lane
	param       ir.Value // the fragment shader's, if it stays as it is
}

// A lane is one component of a location, as the shaders have it.
type lane struct{ location, component uint32 }

// linkVaryings gives the vertex shader exactly the outputs that the fragment shader reads, with the fragment
// shader's types and interpolation, which is what counts in Vulkan. Only if WebGPU's default limit
// is too low for them are they moved and packed.
//
//	out vec4 a; out float b; out vec2 c      struct Output { @location(0) @interpolate(flat) a: vec2f, ... }
//	flat in vec2 a                           fn main(@location(0) @interpolate(flat) a: vec2f)
func linkVaryings(vertex, fragment stage) {
	vertex.Linked, fragment.Linked = true, true
	m := fragment.M
	var slots []slot
	for _, param := range m.Params(fragment.Entry.Function) {
		if location, ok := m.Decorations(param).Word(spirv.DecorationLocation); ok {
			s := slot{name: m.Name(param), scalar: m.Scalar(m.Type(param)), decorations: slices.Clone(m.Decorations(param)), param: param}
			for component := range uint32(m.Lanes(m.Type(param))) {
				s.lanes = append(s.lanes, lane{location, component})
			}
			slots = append(slots, s)
		}
	}
	inputs, _ := unit.InterfaceOf(m, fragment.Entry.Function)
	_, outputs := unit.InterfaceOf(vertex.M, vertex.Entry.Function)
	outputs.Count, outputs.End = inputs.Count, inputs.End
	if vertex.Entry.DrawsPoints {
		outputs.BuiltIns++ // a list of points has one less
	}
	if max(inputs.Variables(), outputs.Variables()) > webgpu.Limits[webgpu.InterStageVariables].Default {
		packed := pack(slots, fragment.Entry.Varyings, m)
		receive(fragment, slots, packed)
		slots = packed
	}
	send(vertex, slots)
}

// covers reports whether a varying has a lane.
func covers(m *ir.Module, v unit.Varying, l lane) bool {
	return v.Location == l.location && l.component-v.Component < uint32(m.Lanes(v.Type))
}

// match refuses each input that has another kind of number than the output that feeds it, or more components, and that output.
func match(vertex, fragment stage) {
	m := fragment.M // the types of varyings are the same in every module
	for _, input := range fragment.Entry.Varyings {
		size, scalar, fed := m.Lanes(input.Type), m.Scalar(input.Type), false
		for _, output := range vertex.Entry.Varyings {
			shared := min(int(input.Component)+size, int(output.Component)+m.Lanes(output.Type)) - int(max(input.Component, output.Component))
			if output.Location != input.Location || shared <= 0 {
				continue
			}
			other := m.Scalar(output.Type)
			if fed = true; shared == size && (other == scalar || m.Kind(other) == ir.KindInt && m.Kind(scalar) == ir.KindInt) {
				continue
			}
			const mismatch = "it is %s at location %d, component %d, but the %s %s%s is %s at component %d; declare them alike"
			in, out := builtin.NumericTypeName(input.Type), builtin.NumericTypeName(output.Type)
			vertex.ReportVarying(diag.Error, output, mismatch, out, input.Location, output.Component, "input", input.Label, fragment.Whereabouts(), in, input.Component)
			fragment.ReportVarying(diag.Error, input, mismatch, in, input.Location, input.Component, "output", output.Label, vertex.Whereabouts(), out, output.Component)
		}
		if !fed {
			fragment.ReportVarying(diag.Warning, input, "the vertex stage%s has no output for it at location %d; Vulkan leaves it undefined, and here it is zero",
				vertex.Whereabouts(), input.Location)
		}
	}
}

// pack fills locations from 0 on with the lanes that are read. Lanes share one if they are interpolated alike; flat ones travel as bits.
func pack(slots []slot, read []unit.Varying, m *ir.Module) (packed []slot) {
	for _, s := range slots {
		kind := slot{name: "packed", scalar: s.scalar, decorations: s.decorations.Without(spirv.DecorationLocation)}
		if kind.decorations.Has(spirv.DecorationFlat) {
			if kind.decorations = (ir.Decorations{{Kind: spirv.DecorationFlat}}); s.scalar != ir.F16 {
				kind.scalar = ir.U32
			}
		}
		for _, l := range s.lanes {
			if !slices.ContainsFunc(read, func(v unit.Varying) bool { return covers(m, v, l) }) {
				continue
			}
			i := slices.IndexFunc(packed, func(p slot) bool {
				return len(p.lanes) < 4 && p.scalar == kind.scalar && slices.Equal(p.decorations, kind.decorations)
			})
			if i < 0 {
				i, packed = len(packed), append(packed, kind)
			}
			packed[i].lanes = append(packed[i].lanes, l)
		}
	}
	for i := range packed {
		packed[i].decorations = slices.Concat(ir.Decorations{{Kind: spirv.DecorationLocation, Word: uint32(i)}}, packed[i].decorations)
	}
	return packed
}

// receive gives the fragment shader the packed parameters, and puts the old ones together from those.
func receive(fragment stage, old, packed []slot) {
	m, function := fragment.M, fragment.Entry.Function
	b := lanes.Builder{Builder: m.AtStart(m.FirstBlock(function), function)}
	values := map[lane]ir.Value{}
	for _, s := range packed {
		param := m.AddParam(function, m.Vector(s.scalar, len(s.lanes)))
		m.Annotate(param, s.name, s.decorations)
		for i, l := range s.lanes {
			values[l] = b.Lane(param, i)
		}
	}
	for _, s := range old {
		m.ReplaceUses(s.param, s.gather(b, func(l lane) ir.Value { return values[l] }))
		m.RemoveBlockArg(m.FirstBlock(function), m.Index(s.param))
	}
	m.RetypeFunction(function, m.ReturnType(function))
}

// gather builds the value of a slot from its lanes. One that find does not give is zero.
func (s *slot) gather(b lanes.Builder, find func(lane) ir.Value) ir.Value {
	parts := make([]ir.Value, len(s.lanes))
	for i, l := range s.lanes {
		// A lane that is of another width is one that nothing reads.
		if parts[i] = b.M.Null(s.scalar); find(l) != 0 && (b.M.Type(find(l)) == ir.F16) == (s.scalar == ir.F16) {
			parts[i] = b.Bitcast(s.scalar, find(l))
		}
	}
	return b.Vector(parts...)
}

// send has the vertex shader return the slots, and its built-ins.
func send(vertex stage, slots []slot) {
	m, function := vertex.M, vertex.Entry.Function
	old, t := *m.Struct(m.ReturnType(function)), m.NewStruct()
	for op := range m.Walk(function) {
		if m.Code(op) == spirv.OpReturnValue {
			sendAt(m, op, slots, old, t)
		}
	}
	m.RetypeFunction(function, t)
}

// sendAt has one return give the struct t in the place of the old one.
func sendAt(m *ir.Module, exit ir.Op, slots []slot, old ir.Struct, t ir.Type) {
	b := lanes.Builder{Builder: m.Before(exit)}
	type output struct {
		name  string
		value ir.Value
	}
	outputs := map[uint32]output{}
	var members, builtIns []ir.Member
	var values, builtInValues []ir.Value
	for i, member := range old.Members {
		value := m.Arg(m.Arg(exit, 0), i)
		if location, ok := member.Decorations.Word(spirv.DecorationLocation); ok {
			outputs[location] = output{member.Name, value}
		} else {
			builtIns, builtInValues = append(builtIns, member), append(builtInValues, value)
		}
	}
	for _, s := range slots {
		t, whole := m.Vector(s.scalar, len(s.lanes)), outputs[s.lanes[0].location]
		if s.param != 0 && m.Scalar(m.Type(whole.value)) == s.scalar && m.Lanes(m.Type(whole.value)) >= len(s.lanes) {
			s.name, values = whole.name, append(values, b.First(whole.value, len(s.lanes)))
		} else {
			values = append(values, s.gather(b, func(l lane) ir.Value {
				if v := outputs[l.location].value; v != 0 && int(l.component) < m.Lanes(m.Type(v)) {
					return b.Lane(v, int(l.component))
				}
				return 0
			}))
		}
		members = append(members, ir.Member{Name: s.name, Type: t, Decorations: s.decorations})
	}
	m.SetStruct(t, ir.Struct{Name: old.Name, Members: append(members, builtIns...)})
	m.SetArg(exit, 0, b.Construct(t, append(values, builtInValues...)...))
}
