package reflector

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/reflection"
)

// An origin is where an image or a sampler may come from: a resource, or a parameter of the function in hand.
// A parameter can be a sampled image, so isSampler says which half is meant.
type origin struct {
	value     ir.Value
	isSampler bool
}

// A pair is an image and a sampler that meet.
type pair struct {
	image, sampler origin
	compares       bool
}

// pairing keeps what is known of each function, in terms of its parameters, so that each call gives its own pairs.
type pairing struct {
	pairs   map[ir.Op][]pair
	origins map[origin][]origin // of any value; of a function, those of its result
}

func (r *reflector) samplerPairs(entry ir.Op) []reflection.SamplerPair {
	m, all := r.m, []reflection.SamplerPair{}
	if r.pairing.pairs == nil {
		r.pairing = pairing{map[ir.Op][]pair{}, map[origin][]origin{}}
	}
	describe := func(o origin) (resource reflection.Resource) {
		resource.Set, _ = m.Decorations(o.value).Word(spirv.DecorationDescriptorSet)
		resource.Binding, _ = m.Decorations(o.value).Word(spirv.DecorationBinding)
		resource.Name = m.Name(o.value)
		r.spend(len(resource.Name))
		return resource
	}
	for _, p := range r.pairsIn(entry) {
		if m.Code(p.image.value) == spirv.OpGlobalVariable && m.Code(p.sampler.value) == spirv.OpGlobalVariable {
			all = append(all, reflection.SamplerPair{Image: describe(p.image), Sampler: describe(p.sampler), Comparison: p.compares})
		}
	}
	slices.SortStableFunc(all, func(a, b reflection.SamplerPair) int {
		return slices.Compare([]uint32{a.Image.Set, a.Image.Binding, a.Sampler.Set, a.Sampler.Binding}, []uint32{b.Image.Set, b.Image.Binding, b.Sampler.Set, b.Sampler.Binding})
	})
	return all
}

// pairsIn returns the pairs of a function and its callees.
func (r *reflector) pairsIn(function ir.Op) []pair {
	m := r.m
	pairs, known := r.pairing.pairs[function]
	if known {
		return pairs
	}
	r.pairing.pairs[function] = nil // for one that calls itself
	seen := map[pair]bool{}
	add := func(images, samplers []origin, compares bool) {
		r.work(len(images) * len(samplers))
		for _, image := range images {
			for _, sampler := range samplers {
				if p := (pair{image, sampler, compares}); !seen[p] {
					seen[p], pairs = true, append(pairs, p)
				}
			}
		}
	}
	for op := range m.Walk(function) {
		switch code := m.Code(op); {
		case code == spirv.OpFunctionCall:
			for _, p := range r.pairsIn(m.Arg(op, 0)) {
				add(r.inCaller(op, p.image), r.inCaller(op, p.sampler), p.compares)
			}
		case m.Traits(op).Has(ir.Sampling|ir.Gather) || code == spirv.OpImageQueryLod:
			add(r.originsOf(origin{m.Arg(op, 0), false}), r.originsOf(origin{m.Arg(op, 0), true}), m.Traits(op).Has(ir.Dref))
		}
	}
	r.pairing.pairs[function] = pairs
	return pairs
}

// inCaller returns what an origin in a callee is at one call.
func (r *reflector) inCaller(call ir.Op, o origin) []origin {
	if r.m.Code(o.value) == spirv.OpArgument && r.m.Function(o.value) == r.m.Arg(call, 0) {
		return r.originsOf(origin{r.m.Arg(call, 1+r.m.Index(o.value)), o.isSampler})
	}
	return []origin{o}
}

// originsOf follows a handle, or a pointer to one, back through all that may have carried it.
func (r *reflector) originsOf(start origin) []origin {
	m := r.m
	found, known := r.pairing.origins[start]
	if known {
		return found
	}
	r.pairing.origins[start] = nil
	todo, seen := []origin{start}, map[origin]bool{start: true}
	visit := func(o origin) {
		if r.work(1); !seen[o] {
			seen[o], todo = true, append(todo, o)
		}
	}
	for i := 0; i < len(todo); i++ {
		v, isSampler := todo[i].value, todo[i].isSampler
		switch code := m.Code(v); {
		case code == spirv.OpGlobalVariable && m.Storage(v) == spirv.StorageClassUniformConstant:
			found = append(found, todo[i])
		case code == spirv.OpArgument && m.IsParameter(v) && m.Function(v) == cmp.Or(m.Function(start.value), start.value):
			found = append(found, todo[i])
		case code == spirv.OpFunctionCall:
			for _, result := range r.originsOf(origin{m.Arg(v, 0), isSampler}) {
				for _, o := range r.inCaller(v, result) {
					visit(o)
				}
			}
		case code == spirv.OpSampledImage && isSampler:
			visit(origin{m.Arg(v, 1), true})
		default:
			for _, source := range r.sourcesOf(v) {
				visit(origin{source, isSampler})
			}
		}
	}
	r.pairing.origins[start] = found
	return found
}

// sourcesOf returns the values that v may be a copy or a part of. For a function it returns its results.
func (r *reflector) sourcesOf(v ir.Value) (sources []ir.Value) {
	m := r.m
	switch code := m.Code(v); {
	case code == spirv.OpVariable, code == spirv.OpGlobalVariable:
		return r.storedIn(v)
	case code == spirv.OpResult:
		return []ir.Value{m.Arg(m.LastOp(m.LastBlock(m.Definer(v))), m.Index(v))}
	case code == spirv.OpFunction:
		for op := range m.Walk(v) {
			if m.Code(op) == spirv.OpReturnValue {
				sources = append(sources, m.Arg(op, 0))
			}
		}
	case code == spirv.OpArgument && m.IsParameter(v): // of another function, which has stored it
		for use := range m.Uses(m.Function(v)) {
			if m.Code(use.Op) == spirv.OpFunctionCall {
				sources = append(sources, m.Arg(use.Op, 1+m.Index(v)))
			}
		}
	case code == spirv.OpArgument:
		for op := range m.Walk(m.Owner(m.BlockOf(v))) {
			r.work(1)
			for _, edge := range m.Successors(op) {
				if edge.Block == m.BlockOf(v) {
					sources = append(sources, m.Passed(edge)[m.Index(v)])
				}
			}
		}
	case code == spirv.OpSelect:
		return m.Args(v)[1:]
	case code == spirv.OpCompositeConstruct, code == spirv.OpCompositeInsert:
		return m.Args(v)
	case m.NumArgs(v) > 0 && m.Type(v) >= ir.FirstDeclared || m.Type(v) == ir.Sampler:
		return []ir.Value{m.Arg(v, 0)}
	}
	return sources
}

// storedIn returns what is stored through a pointer, by callees too.
func (r *reflector) storedIn(pointer ir.Value) (values []ir.Value) {
	m := r.m
	for todo, seen := []ir.Value{pointer}, map[ir.Value]bool{}; len(todo) > 0; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		for use := range m.Uses(todo[0]) {
			r.work(1)
			switch code, arg := m.Code(use.Op), m.ArgIndex(use); {
			case (code == spirv.OpStore || code == spirv.OpCopyMemory) && arg == 0:
				values = append(values, m.Arg(use.Op, 1))
			case ir.IsAccessChain(code):
				todo = append(todo, use.Op)
			case code == spirv.OpFunctionCall && arg <= len(m.Params(m.Arg(use.Op, 0))):
				todo = append(todo, m.Params(m.Arg(use.Op, 0))[arg-1])
			}
		}
	}
	return values
}
