package hostlayout

import (
	"cmp"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/sorting"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
	"github.com/spvkit/spvkit/layout"
)

func entryPoints(u *unit.Unit, usage *plan.Usage, names Names) []layout.EntryPoint {
	m := u.M
	slots := map[ir.Value]unit.Slot{}
	for _, bound := range usage.Bound {
		slots[bound.Global] = bound.Slot
	}
	var graph analysis.CallGraph
	graph.Reset(m)
	graph.Ignores = func(storage spirv.StorageClass) bool {
		return storage == spirv.StorageClassPrivate || storage == spirv.StorageClassWorkgroup
	}
	all := make([]layout.EntryPoint, len(u.Entries))
	for i, entry := range u.Entries {
		e := layout.EntryPoint{
			Name: names.Name(entry.Function), Source: entry.Name, Stage: entry.Stage.Name(),
			Inputs: []layout.Variable{}, Outputs: []layout.Variable{}, Bindings: []layout.BindingPoint{},
		}
		for _, param := range m.Params(entry.Function) {
			e.Inputs = appendVariable(e.Inputs, names.Name(param), m.Type(param), m.Decorations(param))
		}
		result := m.ReturnType(entry.Function)
		for j, member := range m.Members(result) {
			e.Outputs = appendVariable(e.Outputs, names.MemberName(result, j), member.Type, member.Decorations)
		}
		for _, list := range [...][]layout.Variable{e.Inputs, e.Outputs} {
			sorting.Stable(list, func(a, b layout.Variable) int {
				return cmp.Or(cmp.Compare(a.Location, b.Location), cmp.Compare(a.BlendSource, b.BlendSource))
			})
		}
		for axis, size := range entry.WorkgroupSize {
			if entry.Stage == webgpu.Compute {
				e.WorkgroupSize[axis] = uint32(u.DefaultOf(size))
			}
		}
		used := u.Globals
		if len(u.Entries) > 1 {
			used, _ = graph.AppendVariables(nil, entry.Function)
			sorting.Stable(used, func(a, b ir.Value) int { return slots[a].Compare(slots[b]) })
		}
		for _, global := range used {
			if slot, bound := slots[global]; bound {
				e.Bindings = append(e.Bindings, layout.BindingPoint{Group: slot.Set, Binding: slot.Binding})
			}
		}
		all[i] = e
	}
	return all
}

func appendVariable(list []layout.Variable, name string, t ir.Type, decorations ir.Decorations) []layout.Variable {
	location, located := decorations.Word(spirv.DecorationLocation)
	if !located {
		return list
	}
	index, _ := decorations.Word(spirv.DecorationIndex)
	return append(list, layout.Variable{Location: location, Name: name, Type: builtin.NumericTypeName(t), BlendSource: index})
}
