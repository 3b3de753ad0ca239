package ir

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Builder inserts ops at one place, and gives them the position of the op that caused them.
type Builder struct {
	M      *Module
	block  Block
	before Op
	pos    diag.Pos
	loc    Attr
}

// Before returns a builder that inserts before op.
func (m *Module) Before(op Op) Builder {
	return Builder{m, m.BlockOf(op), op, m.Pos(op), m.Loc(op)}
}

// After returns a builder that inserts after op.
func (m *Module) After(op Op) Builder {
	return Builder{m, m.BlockOf(op), m.Next(op), m.Pos(op), m.Loc(op)}
}

// AtStart returns a builder that inserts before the ops that b has now.
func (m *Module) AtStart(b Block, cause Op) Builder {
	return Builder{m, b, m.FirstOp(b), m.Pos(cause), m.Loc(cause)}
}

// AtEnd returns a builder that appends to b.
func (m *Module) AtEnd(b Block, cause Op) Builder {
	return Builder{m, b, 0, m.Pos(cause), m.Loc(cause)}
}

// Insert moves an op here and leaves its position as it is.
func (b Builder) Insert(op Op) { b.M.Place(op, b.block, b.before) }

// Op inserts an op that has only id operands.
func (b Builder) Op(code spirv.Op, t Type, args ...Value) Op { return b.OpLits(code, t, args) }

// OpLits inserts an op.
func (b Builder) OpLits(code spirv.Op, t Type, args []Value, lits ...uint32) Op {
	op := b.M.NewOp(code, t, args, lits)
	b.M.SetPlace(op, b.pos, b.loc)
	b.Insert(op)
	return op
}

// Variable inserts an OpVariable, or an OpGlobalVariable for any storage but Function.
func (b Builder) Variable(name string, pointee Type, storage spirv.StorageClass) Value {
	code := spirv.OpGlobalVariable
	if storage == spirv.StorageClassFunction {
		code = spirv.OpVariable
	}
	v := b.OpLits(code, b.M.Pointer(pointee, storage), nil, uint32(storage))
	b.M.SetName(v, name)
	return v
}

// Load inserts an OpLoad.
func (b Builder) Load(pointer Value) Value { return b.Op(spirv.OpLoad, b.M.Pointee(pointer), pointer) }

// Store inserts an OpStore.
func (b Builder) Store(pointer, v Value) { b.Op(spirv.OpStore, 0, pointer, v) }

// Access inserts an OpAccessChain, or returns base if there are no indexes.
func (b Builder) Access(base Value, indexes ...Value) Value {
	if len(indexes) == 0 {
		return base
	}
	t := b.M.Pointee(base)
	for _, index := range indexes {
		member, _ := b.M.ScalarBits(index)
		t = b.M.Part(t, uint32(member))
	}
	args := append(append(make([]Value, 0, 8), base), indexes...)
	return b.Op(spirv.OpAccessChain, b.M.Pointer(t, b.M.Storage(base)), args...)
}

// Extract inserts an OpCompositeExtract, or returns v if there are no indexes.
func (b Builder) Extract(v Value, indexes ...uint32) Value {
	if len(indexes) == 0 {
		return v
	}
	t := b.M.Type(v)
	for _, index := range indexes {
		t = b.M.Part(t, index)
	}
	return b.OpLits(spirv.OpCompositeExtract, t, []Value{v}, indexes...)
}

// Construct inserts an OpCompositeConstruct.
func (b Builder) Construct(t Type, parts ...Value) Value {
	return b.Op(spirv.OpCompositeConstruct, t, parts...)
}

// Swizzle returns the given lanes of a vector: a scalar if there is one.
func (b Builder) Swizzle(v Value, lanes ...uint32) Value {
	if len(lanes) == 1 {
		return b.Extract(v, lanes[0])
	}
	return b.OpLits(spirv.OpVectorShuffle, b.M.Vector(b.M.Elem(b.M.Type(v)), len(lanes)), []Value{v, v}, lanes...)
}

// Bitcast returns v as type t, inserting an OpBitcast unless it has that type.
func (b Builder) Bitcast(t Type, v Value) Value {
	if b.M.Type(v) == t {
		return v
	}
	return b.Op(spirv.OpBitcast, t, v)
}

// Branch inserts an OpBranch.
func (b Builder) Branch(to Block, args ...Value) Op {
	op := b.Op(spirv.OpBranch, 0)
	b.M.AddSuccessor(op, to, args...)
	return op
}

// Construction is a new selection or loop, whose blocks the caller fills.
type Construction struct {
	Op     Op
	Header Block
	Merge  Block // takes one argument for each result, and yields them
}

// Selection inserts an OpSelection with an empty header and a finished merge block.
func (b Builder) Selection(results ...Type) Construction { return b.region(spirv.OpSelection, results) }

func (b Builder) region(code spirv.Op, results []Type) Construction {
	m, op := b.M, b.OpLits(code, 0, nil, 0)
	c := Construction{op, m.AddBlock(op), m.AddBlock(op)}
	for _, t := range results {
		m.AddBlockArg(c.Merge, t)
	}
	for _, t := range results {
		m.AddResult(op, t)
	}
	m.AtEnd(c.Merge, op).Op(spirv.OpMerge, 0, m.BlockArgs(c.Merge)...)
	return c
}

// AddBlock adds an empty block before the merge block.
func (c Construction) AddBlock(m *Module) Block {
	block := m.NewBlock()
	m.PlaceBlock(block, c.Op, c.Merge)
	return block
}

// If inserts a selection on a condition, and returns it with builders for its
// two arms. The caller ends each arm, as a rule with a branch to c.Merge.
func (b Builder) If(condition Value, results ...Type) (c Construction, then, otherwise Builder) {
	m := b.M
	c = b.Selection(results...)
	branch := m.AtEnd(c.Header, c.Op).Op(spirv.OpBranchConditional, 0, condition)
	then, otherwise = m.AtEnd(c.AddBlock(m), c.Op), m.AtEnd(c.AddBlock(m), c.Op)
	m.AddSuccessor(branch, then.block)
	m.AddSuccessor(branch, otherwise.block)
	return c, then, otherwise
}

// IfThen inserts a selection with one arm, and returns a builder for that. The caller ends it.
func (b Builder) IfThen(condition Value) Builder {
	c, then, otherwise := b.If(condition)
	otherwise.Branch(c.Merge)
	return then
}

// Repeat inserts a loop that counts a U32 from zero up to count. It returns the
// counter and a builder for the body, which needs no terminator.
func (b Builder) Repeat(count Value) (index Value, body Builder) {
	m := b.M
	c := b.region(spirv.OpLoop, nil)
	header, inside, latch := c.AddBlock(m), c.AddBlock(m), c.AddBlock(m)
	index = m.AddBlockArg(header, U32)
	m.AtEnd(c.Header, c.Op).Branch(header, m.ConstU32(0))

	test := m.AtEnd(header, c.Op)
	branch := test.Op(spirv.OpBranchConditional, 0, test.Op(spirv.OpULessThan, Bool, index, count))
	m.AddSuccessor(branch, inside)
	m.AddSuccessor(branch, c.Merge)

	step := m.AtEnd(latch, c.Op)
	step.Branch(header, step.Op(spirv.OpIAdd, U32, index, m.ConstU32(1)))
	return index, m.Before(m.AtEnd(inside, c.Op).Branch(latch))
}
