package memory

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A place is what a logical pointer points to, in terms of the physical
// variable. Places share the memory of their paths: finish with one part before stepping to the next.
type place struct {
	root   ir.Value
	path   []ir.Value // the indexes from root to the physical object
	shape  shapeID    // zero below an object that is held as it is
	layout analysis.Layout

	// column is set for a column of an asTransposed matrix, whose shape and path it keeps.
	column ir.Value
	// firstMember is where the lanes of an asMembers vector start, and lane the one chosen at run time.
	firstMember uint32
	lane        ir.Value
	// In asWords, the place is offset plus dynamic bytes from the first word. Known is what dynamic is made of.
	offset  uint32
	dynamic ir.Value
	known   address
}

// maxUnrolledParts is the longest array that is copied without a loop.
const maxUnrolledParts = 4

func (l *Lowering) kindOf(p place) shapeKind { return l.shapes[p.shape].kind }

// step returns the part of p at an index.
func (l *Lowering) step(b ir.Builder, p place, index ir.Value) place {
	m, sh := l.m, l.shapes[p.shape]
	bits, constant := m.ScalarBits(index)
	switch {
	case sh.kind == asWrapped:
		return l.step(b, l.unwrap(p), index)
	case sh.kind == asTransposed && p.column != 0:
		rows := place{root: p.root, path: p.path, shape: sh.inner, layout: p.layout}
		return l.step(b, l.step(b, rows, index), p.column)
	case sh.kind == asTransposed:
		p.column, p.layout = index, transposedLayout(m, p.layout)
		return p
	}

	var offset, stride uint32
	if members := m.Members(p.layout.Type); members != nil {
		p.layout, offset = analysis.MemberLayout(m, &members[bits]), members[bits].Offset
	} else {
		if sh.kind == asMembers {
			bits = min(bits, uint64(m.Lanes(p.layout.Type)-1))
		}
		if sh.kind != asMembers || constant {
			p.layout, stride = p.layout.Element(m)
		}
	}
	switch sh.kind {
	case asWords:
		p.offset += offset
		return l.advance(b, p, index, stride)
	case asStruct:
		f := l.fields[sh.fields+int(bits)]
		p.shape, p.firstMember, p.offset = f.shape, f.index, f.offset-uint32(f.start)
		if l.kindOf(p) == asMembers {
			return p
		}
		index = m.ConstU32(f.index)
	case asBare:
		p.shape = sh.inner
		return p
	case asMembers:
		if !constant {
			p.lane = index
			return p
		}
		p.shape, index = 0, m.ConstU32(p.firstMember+uint32(bits))
	case asElements:
		p.shape = sh.inner
	default:
		p.shape = 0
	}
	p.path = append(p.path, index)
	return p
}

// unwrap returns the value in an asWrapped place.
func (l *Lowering) unwrap(p place) place {
	p.shape, p.path = l.shapes[p.shape].inner, append(p.path, l.m.ConstU32(0))
	return p
}

// typeOf returns the logical type of what p holds.
func (l *Lowering) typeOf(p place) ir.Type {
	switch m := l.m; {
	case p.column != 0:
		return m.Vector(m.Scalar(p.layout.Type), m.NumParts(p.layout.Type))
	case p.lane != 0:
		return m.Elem(p.layout.Type)
	}
	return p.layout.Type
}

// rowsOf returns the transposed matrix that holds an asTransposed one.
func (l *Lowering) rowsOf(p place) place {
	p.shape, p.layout = l.shapes[p.shape].inner, transposedLayout(l.m, p.layout)
	return p
}

// load inserts ops that read the logical value at p.
func (l *Lowering) load(b ir.Builder, p place) ir.Value {
	m, t := l.m, l.typeOf(p)
	switch kind := l.kindOf(p); {
	case kind == asIs:
		return b.Load(b.Access(p.root, p.path...))
	case kind == asWrapped:
		return l.load(b, l.unwrap(p))
	case kind == asWider && m.Kind(t) != ir.KindVector:
		return b.Load(b.Access(p.root, append(p.path, m.ConstU32(0))...))
	case kind == asWider:
		return b.Swizzle(b.Load(b.Access(p.root, p.path...)), []uint32{0, 1, 2}[:m.Lanes(t)]...)
	case kind == asTransposed && p.column == 0:
		return b.Op(spirv.OpTranspose, t, l.load(b, l.rowsOf(p)))
	case kind == asColumns:
		matrix, columns := b.Load(b.Access(p.root, p.path...)), make([]ir.Value, 0, maxUnrolledParts)
		for i := range uint32(m.NumParts(t)) {
			columns = append(columns, b.Extract(matrix, i))
		}
		return b.Construct(t, columns...)
	case kind == asAtomic:
		return b.Bitcast(t, l.atomicLoad(b, b.Access(p.root, p.path...)))
	case l.unitSize(p) != 0:
		return l.loadUnit(b, p, l.unitSize(p))
	case p.lane != 0:
		lane := p.lane
		p.lane = 0
		return b.Op(spirv.OpVectorExtractDynamic, t, l.load(b, p), lane)
	}
	n := m.NumParts(t)
	if !l.mayCopy(t) {
		return m.Undef(t)
	}
	if n > maxUnrolledParts && m.Kind(t) == ir.KindArray {
		copied := l.temporary(t)
		index, body := b.Repeat(m.ConstU32(uint32(n)))
		element := l.load(body, l.step(body, p, index))
		body.Store(body.Access(copied, index), element)
		return b.Load(copied)
	}
	parts := make([]ir.Value, 0, maxUnrolledParts)
	for i := range uint32(n) {
		parts = append(parts, l.load(b, l.step(b, p, m.ConstU32(i))))
	}
	return b.Construct(t, parts...)
}

// store inserts ops that write a logical value to p, and leave all padding alone.
func (l *Lowering) store(b ir.Builder, p place, v ir.Value) {
	m, t := l.m, l.typeOf(p)
	switch kind := l.kindOf(p); {
	case kind == asIs:
		b.Store(b.Access(p.root, p.path...), v)
	case kind == asWrapped:
		l.store(b, l.unwrap(p), v)
	case kind == asWider && m.Kind(t) != ir.KindVector:
		b.Store(b.Access(p.root, append(p.path, m.ConstU32(0))...), v)
	case kind == asTransposed && p.column == 0:
		rows := l.rowsOf(p)
		l.store(b, rows, b.Op(spirv.OpTranspose, rows.layout.Type, v))
	case kind == asAtomic:
		l.atomicStore(b, b.Access(p.root, p.path...), v)
	case l.unitSize(p) != 0:
		l.storeUnit(b, p, v, l.unitSize(p))
	case !l.mayCopy(t):
	case m.NumParts(t) > maxUnrolledParts && m.Kind(t) == ir.KindArray:
		copied := l.temporary(t)
		b.Store(copied, v)
		index, body := b.Repeat(m.ConstU32(uint32(m.NumParts(t))))
		l.store(body, l.step(body, p, index), body.Load(body.Access(copied, index)))
	default:
		for i := range uint32(m.NumParts(t)) {
			l.store(b, l.step(b, p, m.ConstU32(i)), b.Extract(v, i))
		}
	}
}

func isComposite(m *ir.Module, t ir.Type) bool {
	return m.Kind(t) >= ir.KindVector && m.Kind(t) <= ir.KindStruct
}

// mayCopy reports whether a composite can be read or written part by part, and refuses if not.
func (l *Lowering) mayCopy(t ir.Type) bool {
	switch {
	case l.overLimit:
	case l.m.Kind(t) != ir.KindStruct && l.m.NumParts(t) == 0:
		l.u.Refuse(l.current, "WGSL cannot copy an array whose length is not fixed; copy its elements, or give --spec")
	default:
		l.overLimit = !l.u.WithinLimit(l.current, maxUnrolledParts)
		return !l.overLimit
	}
	return false
}

// temporary returns a new variable in the function of the op being lowered.
func (l *Lowering) temporary(t ir.Type) ir.Value {
	return l.m.AtStart(l.m.FirstBlock(l.m.Function(l.current)), l.current).Variable("", t, spirv.StorageClassFunction)
}
