package ir

import (
	"maps"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Module is one input: its ops, blocks, types and attributes.
// It is not safe for concurrent use.
type Module struct {
	// Root is an OpModule, or in the text form also an OpBuiltinModule.
	Root Op
	// Form is set by whatever reads or converts the module.
	Form Form
	// InputSize is the length in bytes of what the module was read from.
	InputSize int
	// Carried is set only in the text form.
	Carried Carried
	// Poller stops the work on the module when its context ends. Making ops and
	// attributes ticks it, and so do the iterators. Reset keeps it, and Clone copies it.
	diag.Poller

	nodes      []node
	details    []detail // parallel to nodes
	roomUntil  int      // the length of nodes at which Make next calls growAndMake
	extras     []extra
	structures []structure
	blocks     []block
	headers    []*Header

	operands    []Value
	values      []Value
	literals    []uint32
	successors  []Successor
	decorations []Decoration
	namedAttrs  []NamedAttr

	types     []TypeInfo
	pointers  []pointerLinks // by type
	structs   []Struct
	members   []Member
	typeLists []Type
	attrs     []AttrInfo
	attrLists []Attr

	typeIndex     Index[Type]
	structIndex   map[string]Type
	attrIndex     Index[Attr]
	constantIndex Index[Value]
	key           []byte

	uses    useLists
	opcodes opcodeIndex // last, as it is large
}

// span is a range of one of the module's pools.
type span struct{ start, size uint32 }

func view[T any](pool []T, s span) []T {
	start := int(s.start)
	end := start + int(s.size)
	return pool[start:end:end]
}

// store copies items to the end of a pool.
func store[T any](pool *[]T, items []T) span {
	s := span{uint32(len(*pool)), uint32(len(items))}
	*pool = append(Grow(*pool, len(items)), items...)
	return s
}

// storeFew is store for one or two items, for which a loop is quicker than a copy. The pool must already
// have room for them.
func storeFew[T any](pool *[]T, items []T) span {
	start := len(*pool)
	*pool = (*pool)[:start+len(items)]
	room := *pool
	for i, item := range items {
		room[start+i] = item
	}
	return span{uint32(start), uint32(len(items))}
}

// extend adds an item to a range, first moving the range to the end of the pool if need be.
func extend[T any](pool *[]T, s span, item T) span {
	if int(s.start+s.size) != len(*pool) {
		s = store(pool, view(*pool, s))
	}
	*pool = append(Grow(*pool, 1), item)
	s.size++
	return s
}

// NewModule returns an empty module.
func NewModule() *Module {
	m := new(Module)
	m.Reset()
	return m
}

// Reset empties m and keeps its memory.
func (m *Module) Reset() {
	m.Root, m.Form, m.InputSize, m.uses.built = 0, DirectForm, 0, false
	m.opcodes.reset()
	m.roomUntil, m.Carried = 0, Carried{}
	// Strings are slices of the input's text, all of which one that is left behind would keep alive.
	clear(m.extras)
	clear(m.namedAttrs)
	clear(m.attrs)
	clear(m.structs)
	clear(m.members)
	m.nodes, m.details = append(m.nodes[:0], node{}), append(m.details[:0], detail{})
	m.extras = append(m.extras[:0], extra{})
	m.structures = append(m.structures[:0], structure{})
	m.blocks = append(m.blocks[:0], block{})
	m.operands, m.literals = append(m.operands[:0], 0), append(m.literals[:0], 0)
	if len(m.types) == 0 {
		m.types = append(Grow(m.types, 64), predeclared[:]...)
	}
	m.types, m.pointers = m.types[:FirstDeclared], Zeroed(m.pointers, int(FirstDeclared))
	m.attrs = append(m.attrs[:0], AttrInfo{})

	m.headers, m.values, m.successors = m.headers[:0], m.values[:0], m.successors[:0]
	m.decorations, m.namedAttrs, m.attrLists = m.decorations[:0], m.namedAttrs[:0], m.attrLists[:0]
	m.structs, m.members, m.typeLists = m.structs[:0], m.members[:0], m.typeLists[:0]

	m.typeIndex.Reset()
	m.constantIndex.Reset()
	m.attrIndex.Reset()
	m.structIndex = EmptyMap(m.structIndex)
}

// Clone returns a copy of m in which all handles mean the same.
func (m *Module) Clone() *Module {
	c := &Module{
		Root: m.Root, Form: m.Form, InputSize: m.InputSize, Carried: m.Carried, Poller: m.Poller,
		nodes: clonePool(m, m.nodes), details: clonePool(m, m.details), extras: clonePool(m, m.extras),
		structures: clonePool(m, m.structures), blocks: clonePool(m, m.blocks),
		operands: clonePool(m, m.operands), values: clonePool(m, m.values),
		literals: clonePool(m, m.literals), successors: clonePool(m, m.successors),
		decorations: clonePool(m, m.decorations), namedAttrs: clonePool(m, m.namedAttrs),
		types: clonePool(m, m.types), pointers: clonePool(m, m.pointers), structs: clonePool(m, m.structs),
		members: clonePool(m, m.members), typeLists: clonePool(m, m.typeLists),
		attrs: clonePool(m, m.attrs), attrLists: clonePool(m, m.attrLists),
		typeIndex: m.typeIndex.clone(), structIndex: maps.Clone(m.structIndex),
		attrIndex: m.attrIndex.clone(), constantIndex: m.constantIndex.clone(),
	}
	c.opcodes.copyFrom(&m.opcodes)
	for _, h := range m.headers {
		copied := *h
		copied.Capabilities, copied.Extensions = slices.Clone(h.Capabilities), slices.Clone(h.Extensions)
		c.headers = append(c.headers, &copied)
	}
	return c
}

func clonePool[T any](m *Module, pool []T) []T {
	m.Ticks(len(pool))
	return slices.Clone(pool)
}

// Header is what an OpModule declares about itself.
type Header struct {
	Version      spirv.Version // 0 if MLIR text gave no requirements
	Generator    uint32
	Capabilities []spirv.Capability
	Extensions   []string
}

// Header returns the header of an OpModule, to read or to change.
func (m *Module) Header(module Op) *Header {
	s := m.structureOf(module)
	if s.header == 0 {
		m.headers = Grow(m.headers, 1)[:len(m.headers)+1]
		if last := &m.headers[len(m.headers)-1]; *last == nil {
			*last = new(Header)
		} else { // that of an earlier module
			**last = Header{Capabilities: (*last).Capabilities[:0]}
		}
		s.header = uint32(len(m.headers))
	}
	return m.headers[s.header-1]
}

// Body returns the block of the root, which holds its globals and functions.
func (m *Module) Body() Block { return m.FirstBlock(m.Root) }
