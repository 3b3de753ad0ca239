package memory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/plan"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// TestEveryScalarKeepsItsByte loads each scalar of random blocks, and checks
// that WGSL's layout rules put the lowered load at the byte that SPIR-V's do.
func TestEveryScalarKeepsItsByte(t *testing.T) {
	spaces := []struct {
		storage    spirv.StorageClass
		immediates bool
	}{{spirv.StorageClassUniform, false}, {spirv.StorageClassStorageBuffer, false}, {spirv.StorageClassPushConstant, true}}
	for seed := range uint64(900) {
		space := spaces[seed%3]
		g := blockMaker{Rand: rand.New(rand.NewPCG(seed, 0)), m: ir.NewModule()}
		g.step = 4 << g.IntN(3)
		block := g.structure(2)
		if space.immediates && block.size > maxImmediateSize {
			continue
		}
		m := g.m
		m.Root = m.NewOp(spirv.OpModule, 0, nil, nil)
		top := m.AtEnd(m.AddBlock(m.Root), m.Root)
		buffer := top.Variable("buffer", block.t, space.storage)
		function := top.Op(spirv.OpFunction, m.FunctionType(nil, nil))
		b := m.AtEnd(m.AddBlock(function), function)
		var loads []ir.Value
		for _, leaf := range block.leaves {
			loads = append(loads, b.Load(b.Access(buffer, leaf.path...)))
		}
		m.Decorate(buffer, ir.Decoration{Kind: spirv.DecorationBinding})
		u := unit.Unit{M: m, Options: &unit.Options{Immediates: space.immediates}, Entries: []unit.Entry{{EntryPoint: ir.EntryPoint{Function: function}, Stage: webgpu.Compute}}}
		u.Compute(m, u.Entries)
		lowering := Lowering{Usage: new(plan.Usage)}
		lowering.Usage.Analyze(&u)
		new(plan.Plan).Merge(u.Options, lowering.Usage)
		lowering.Run(&u)
		if err := u.Diagnostics.Err(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}

		rules := wgslRules{m: m, uniform: space.storage == spirv.StorageClassUniform, noArrays: space.immediates}
		var footprints analysis.Footprints
		footprints.Reset(m, analysis.WGSLRule)
		if size, _ := rules.measure(m.Pointee(buffer)); uint64(size) != footprints.Of(m.Pointee(buffer)).Size {
			t.Errorf("seed %d: the size is %d, want %d", seed, footprints.Of(m.Pointee(buffer)).Size, size)
		}
		for i, load := range loads {
			if got, want := rules.byteOf(load), block.leaves[i].offset; got != want {
				t.Fatalf("seed %d: scalar %d is read at byte %d, want %d", seed, i, got, want)
			}
		}
		if len(rules.faults) > 0 {
			t.Fatalf("seed %d: %s", seed, rules.faults[0])
		}
	}
}

type randomType struct {
	t           ir.Type
	size        uint32
	decorations ir.Decorations
	leaves      []randomLeaf
}

type randomLeaf struct {
	path   []ir.Value
	offset uint32
}

type blockMaker struct {
	*rand.Rand
	m    *ir.Module
	step uint32 // composites start at multiples of it
}

// spaced rounds n up to the step, and sometimes further.
func (g blockMaker) spaced(n uint32) uint32 {
	return (n+g.step-1)/g.step*g.step + g.step*uint32(max(g.IntN(8)-5, 0))
}

func (g blockMaker) adopt(whole *randomType, part randomType, index int, offset uint32) {
	for _, leaf := range part.leaves {
		whole.leaves = append(whole.leaves, randomLeaf{append([]ir.Value{g.m.ConstU32(uint32(index))}, leaf.path...), offset + leaf.offset})
	}
	whole.size = max(whole.size, offset+part.size)
}

func (g blockMaker) repeated(t ir.Type, part randomType, n int, stride uint32) randomType {
	whole := randomType{t: t, decorations: part.decorations}
	for i := range n {
		g.adopt(&whole, part, i, uint32(i)*stride)
	}
	return whole
}

func (g blockMaker) anyType(depth int) randomType {
	scalar := randomType{t: ir.F32, size: 4, leaves: []randomLeaf{{}}}
	n, rows := 2+g.IntN(3), 2+g.IntN(3)
	column := g.m.Vector(ir.F32, rows)
	switch g.IntN(4 + 2*min(depth, 1)) {
	case 0:
		return scalar
	case 1:
		return g.repeated(column, scalar, rows, 4)
	case 2:
		stride := g.spaced(4 * uint32(rows))
		matrix := g.repeated(g.m.Matrix(column, n), g.repeated(column, scalar, rows, 4), n, stride)
		matrix.decorations = ir.Decorations{{Kind: spirv.DecorationMatrixStride, Word: stride}}
		return matrix
	case 3:
		stride := g.spaced(4 * uint32(n))
		matrix := g.repeated(g.m.Matrix(column, n), g.repeated(column, scalar, rows, stride), n, 4)
		matrix.decorations = ir.Decorations{{Kind: spirv.DecorationMatrixStride, Word: stride}, {Kind: spirv.DecorationRowMajor}}
		return matrix
	case 4:
		element := g.anyType(depth - 1)
		stride := g.spaced(element.size)
		return g.repeated(g.m.Array(element.t, uint32(n-1), stride), element, n-1, stride)
	}
	return g.structure(depth - 1)
}

func (g blockMaker) structure(depth int) randomType {
	whole, members := randomType{t: g.m.NewStruct()}, make([]ir.Member, 1+g.IntN(4))
	order := g.Perm(len(members))
	if g.IntN(4) > 0 {
		slices.Sort(order)
	}
	for _, i := range order {
		part, offset := g.anyType(depth), whole.size
		if part.t != ir.F32 {
			offset = g.spaced(offset)
		}
		members[i] = ir.Member{Type: part.t, Offset: offset, HasOffset: true, Decorations: part.decorations}
		g.adopt(&whole, part, i, offset)
	}
	g.m.SetStruct(whole.t, ir.Struct{Members: members})
	return whole
}

// wgslRules is the WGSL specification's "Memory Layout", for 32-bit scalars.
type wgslRules struct {
	m                 *ir.Module
	uniform, noArrays bool
	faults            []string
}

func (r *wgslRules) check(ok bool, format string, args ...any) {
	if !ok {
		r.faults = append(r.faults, fmt.Sprintf(format, args...))
	}
}

func (r *wgslRules) measure(t ir.Type) (size, align uint32) {
	switch info := r.m.Info(t); info.Kind {
	case ir.KindVector:
		return 4 * info.Len, 4 * (info.Len + info.Len%2)
	case ir.KindMatrix, ir.KindArray:
		_, align = r.measure(info.Elem)
		stride := r.stride(t)
		r.check(info.Kind == ir.KindMatrix || !r.noArrays && (!r.uniform || stride%16 == 0), "array with a stride of %d", stride)
		return info.Len * stride, align
	case ir.KindStruct:
		var free uint32
		for i, member := range r.m.Members(t) {
			offset := r.offset(t, uint32(i))
			memberSize, memberAlign := r.measure(member.Type)
			r.check(offset >= free && (i > 0 || offset == 0) && offset%memberAlign == 0, "member %d at %d", i, offset)
			size, align, free = offset+memberSize, max(align, memberAlign), offset+memberSize
			if r.uniform && r.m.Kind(member.Type) >= ir.KindArray {
				r.check(offset%16 == 0, "composite member %d at %d", i, offset)
				free = (free + 15) &^ 15
			}
		}
		return (size + align - 1) / align * align, align
	}
	return 4, 4
}

func (r *wgslRules) stride(t ir.Type) uint32 {
	size, align := r.measure(r.m.Elem(t))
	return (size + align - 1) / align * align
}

func (r *wgslRules) offset(t ir.Type, i uint32) uint32 {
	switch members := r.m.Members(t); {
	case members == nil:
		return i * r.stride(t)
	case members[i].HasOffset:
		return members[i].Offset
	}
	return 4 * i // words
}

func (r *wgslRules) byteOf(v ir.Value) (offset uint32) {
	m := r.m
	for m.Code(v) != spirv.OpAccessChain {
		v = m.Arg(v, 0)
	}
	t := m.Pointee(m.Arg(v, 0))
	for _, index := range m.Args(v)[1:] {
		offset += r.offset(t, uint32(m.Bits(index)))
		t = m.Part(t, uint32(m.Bits(index)))
	}
	return offset
}
