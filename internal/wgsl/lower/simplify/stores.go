package simplify

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Forwarder is the pass forward-stores. It removes each temporary variable all of whose loads read a
// known store. The author's own variables stay, unless the text is to be minified.
//
//	param = x;  f(param)                          f(x)
//	if c { t = a } else { t = b };  f(t)          f(the result of the selection)
//	out.uv = a * b;  return Output(out.uv)        let uv = a * b;  return Output(uv)
//	indexable = array(1, 2);  indexable[i]        table[i]
//
// It walks a function once, in order. A store is known from there to the end of its block, in the
// constructs within that too, or until the walk meets another store to the variable.
type Forwarder struct {
	u *unit.Unit
	m *ir.Module

	index     []uint32 // by value: the place in variables of the one that a pointer points into
	variables []variable
	accesses  []access // of the function in hand
	blocks    []blockState
	members   []ir.Value // of the structs that are split, side by side; zero until first used
	tables    map[ir.Value]ir.Value
	path      []uint32
	parts     []ir.Value

	loop ir.Op // the innermost one that the walk is in
	// isDisordered says that an edge of the function leads to a block that was walked before, and is no loop's header.
	isDisordered bool
}

type variable struct {
	op   ir.Op
	role role

	// The last store: its value, which is zero for the start of the variable, and its place.
	value ir.Value
	block ir.Block
	loop  ir.Op

	stores     uint32 // the start counts, if it is read
	loads      uint32
	readsStart bool
	// readInside says that a load is in a construct after its store, and readInLoop that it is in a loop.
	readInside, readInLoop bool
	// isIndexed says that a part is picked at run time, and readsComputed that a load gets more than a constant.
	isIndexed, readsComputed bool
	stays                    bool

	// Of a struct.
	isSetInParts  bool
	wholeAccesses uint32
	members       uint32 // where they start in Forwarder.members, if it is split
}

// role is what a variable is to the author.
type role uint8

const (
	authored  role = iota // it stays
	temporary             // a compiler has made it
	labelled              // it goes, and the values that are stored in it take its name
)

// An access is a load, a store or an access chain of a variable. That of a load has the value of the whole variable.
type access struct {
	op       ir.Op
	variable uint32
	value    ir.Value
}

type blockState struct {
	edges        uint32 // how many of those that the walk has met lead here
	walked, open bool   // an open block's stores so far come before all that is being walked
}

// Run runs the pass.
func (f *Forwarder) Run(u *unit.Unit) {
	m := u.M
	f.u, f.m, f.tables, f.variables = u, m, nil, append(f.variables[:0], variable{})
	for op := range m.Each(spirv.OpVariable) {
		if role := roleOf(u, op); role != authored {
			f.variables = append(f.variables, variable{op: op, role: role, block: m.BlockOf(op)})
		}
	}
	if len(f.variables) == 1 {
		return
	}
	f.returnDirectly()
	f.index, f.blocks = ir.Zeroed(f.index, m.NumOps()), ir.Zeroed(f.blocks, m.NumBlocks())
	for i := 1; i < len(f.variables); i++ {
		f.index[f.variables[i].op] = uint32(i)
	}
	for call := range m.Each(spirv.OpFunctionCall) {
		for _, arg := range m.Args(call) {
			f.variables[f.index[arg]].stays = true
		}
	}
	f.chooseSplits()
	for _, function := range u.Functions {
		f.accesses, f.loop, f.isDisordered = f.accesses[:0], 0, false
		f.region(function)
		if len(f.accesses) > 0 {
			f.forward(function)
		}
	}
	for _, v := range f.variables[1:] {
		if !v.stays {
			m.Erase(v.op)
		}
	}
}

func roleOf(u *unit.Unit, variable ir.Value) role {
	name := u.M.Name(variable)
	switch name {
	case "", "param", "arg", "tempArg", "indexable", "flattenTemp", "gl_PerVertex": // as glslang calls its own
		return temporary
	}
	// DXC's and Slang's own variables, and the outputs of glslang's HLSL.
	isMade := strings.HasPrefix(name, "param.var.") || strings.HasPrefix(name, "temp.var.") || strings.HasPrefix(name, "out.var.") ||
		strings.HasPrefix(name, "entryPointParam_") || strings.HasPrefix(name, "@entryPointOutput")
	switch list := u.M.Decorations(variable); {
	case isMade || u.Options.Minify:
		return temporary
	case list.Has(spirv.DecorationLocation) || list.Has(spirv.DecorationBuiltIn): // it was a stage input or output
		return labelled
	}
	return authored
}

// returnDirectly takes out a variable that is not the author's between a value and its return.
//
//	color = a * b;  return color        return a * b
func (f *Forwarder) returnDirectly() {
	m := f.m
	for exit := range m.Each(spirv.OpReturnValue) {
		load := m.Prev(exit)
		if m.Code(load) == spirv.OpCompositeConstruct { // the outputs of an entry point
			load = m.Prev(load)
		}
		store, variable := m.Prev(load), m.Arg(load, 0)
		if m.Code(load) != spirv.OpLoad || !isStoreTo(m, store, variable) || m.Code(variable) != spirv.OpVariable {
			continue
		}
		if role := roleOf(f.u, variable); role == temporary || role == labelled && m.NumArgs(m.Next(load)) == 1 {
			m.MakeCopy(load, m.Arg(store, 1))
			m.Erase(store)
		}
	}
}

// asConstant returns the constant for an array that is constructed from constants, as DXC's tables are, and otherwise v.
func asConstant(m *ir.Module, v ir.Value) ir.Value {
	isComputed := func(part ir.Value) bool {
		return m.Code(part) != spirv.OpConstant && m.Code(part) != spirv.OpConstantComposite
	}
	if m.Code(v) != spirv.OpCompositeConstruct || m.Kind(m.Type(v)) != ir.KindArray || m.IsNamed(v) || slices.ContainsFunc(m.Args(v), isComputed) {
		return v
	}
	return m.Composite(m.Type(v), m.Args(v)...)
}

// mark records that a pointer, which may be new, points into a variable.
func (f *Forwarder) mark(pointer ir.Value, variable uint32) {
	if missing := int(pointer) + 1 - len(f.index); missing > 0 {
		f.index = append(f.index, make([]uint32, missing)...)
	}
	f.index[pointer] = variable
}

func (f *Forwarder) region(region ir.Op) {
	m, outer := f.m, f.loop
	if m.Code(region) == spirv.OpLoop {
		f.loop = region
	}
	first, last, isSelection := m.FirstBlock(region), m.LastBlock(region), m.Code(region) == spirv.OpSelection
	for b := range m.Blocks(region) {
		if b == last && isSelection {
			f.blocks[first].open = false
		}
		f.blocks[b].walked, f.blocks[b].open = true, true
		f.block(b)
		f.blocks[b].open = b == first && m.Code(region) != spirv.OpLoop // it comes before each other block but the merge block
	}
	f.loop = outer
}

func (f *Forwarder) block(b ir.Block) {
	m := f.m
	for op := m.NextOn(m.FirstOp(b), f.index); op != 0; {
		next := m.Next(op)
		switch code := m.Code(op); {
		case ir.IsConstruct(code):
			f.region(op)
			f.joinStores(op)
			next = m.Next(op)
		case next != 0:
			f.visit(op, b)
		default:
			for _, edge := range m.Successors(op) {
				to, owner := &f.blocks[edge.Block], m.Owner(edge.Block)
				isHeader := m.Code(owner) == spirv.OpLoop && m.PrevBlock(edge.Block) == m.FirstBlock(owner)
				to.edges, f.isDisordered = to.edges+1, f.isDisordered || to.walked && !isHeader
			}
		}
		op = m.NextOn(next, f.index)
	}
}

// visit takes an op of block b whose first operand points into a variable.
func (f *Forwarder) visit(op ir.Op, b ir.Block) {
	m := f.m
	pointer := m.Arg(op, 0)
	if ir.IsAccessChain(m.Code(pointer)) && m.NumArgs(pointer) == 1 {
		pointer = m.Arg(pointer, 0)
		m.SetArg(op, 0, pointer)
	}
	i := f.index[pointer]
	v, found := &f.variables[i], access{op: op, variable: i}
	switch code := m.Code(op); {
	case v.members != 0 && (!ir.IsAccessChain(code) || m.NumArgs(op) > 1):
		f.split(op, i, b)
		return
	case ir.IsAccessChain(code):
		v.isIndexed = v.isIndexed || !hasFixedIndexes(m, op)
		f.mark(op, i)
	case v.stays:
		return
	case code == spirv.OpStore && pointer == v.op:
		v.value, v.block, v.loop, v.stores = asConstant(m, m.Arg(op, 1)), b, f.loop, v.stores+1
	case code == spirv.OpLoad && f.blocks[v.block].open:
		if v.loads, found.value = v.loads+1, v.value; v.value == 0 {
			if !v.readsStart {
				v.stores++
			}
			v.readsStart, found.value = true, m.Arg(v.op, 0)
		}
		v.readInside, v.readInLoop = v.readInside || v.block != b, v.readInLoop || v.loop != f.loop
		v.readsComputed = v.readsComputed || m.Code(found.value) != spirv.OpConstantComposite
	default:
		v.stays = true
		return
	}
	f.accesses = append(f.accesses, found)
}

// joinStores makes a result of the values that both arms of a selection end by storing in one variable, and stores that.
func (f *Forwarder) joinStores(selection ir.Op) {
	m := f.m
	header, merge := m.FirstBlock(selection), m.LastBlock(selection)
	test, yield := m.LastOp(header), m.FirstOp(merge)
	if m.Code(test) != spirv.OpBranchConditional || f.blocks[merge].edges != 2 || m.Code(yield) != spirv.OpMerge || m.NumArgs(yield) > 0 || len(m.BlockArgs(merge)) > 0 {
		return
	}
	var stores [2]ir.Op
	for i, edge := range m.Successors(test) {
		exit := m.LastOp(edge.Block)
		if stores[i] = m.Prev(exit); m.Code(stores[i]) != spirv.OpStore || m.Code(exit) != spirv.OpBranch || m.Successors(exit)[0].Block != merge {
			return
		}
	}
	pointer := m.Arg(stores[0], 0)
	if int(pointer) >= len(f.index) || m.Arg(stores[1], 0) != pointer || stores[0] == stores[1] {
		return
	}
	v := &f.variables[f.index[pointer]]
	if v.op != pointer || v.stays || v.role != temporary {
		return
	}
	m.SetArgs(yield, m.AddBlockArg(merge, m.Pointee(pointer)))
	for _, store := range stores {
		m.SetSuccessor(m.Next(store), 0, merge, m.Arg(store, 1))
		m.Erase(store)
		v.stores--
	}
	m.After(selection).Store(pointer, m.AddResult(selection, m.Pointee(pointer)))
}

// forward decides on the variables of a function that has been walked, and rewrites their accesses.
func (f *Forwarder) forward(function ir.Op) {
	m := f.m
	// A name says nothing about the one value that a function returns, unless the shader reads it too.
	labels := len(m.Members(m.ReturnType(function))) != 1
	for i := len(f.accesses) - 1; i >= 0; i-- { // an access chain outlasts its users
		a := f.accesses[i]
		v, code := &f.variables[a.variable], m.Code(a.op)
		// Control may come from a store that the walk met later to such a load.
		isStale := v.stores > 1 && (v.readInLoop || v.readInside && f.isDisordered)
		switch v.stays = v.stays || isStale || v.isIndexed && v.readsComputed; {
		case code == spirv.OpNone:
		case v.stays:
			if ir.IsAccessChain(code) && m.NumArgs(a.op) == 1 {
				m.Erase(a.op)
			}
		case code != spirv.OpLoad:
			if code == spirv.OpStore && v.role == labelled && (labels || v.loads > 1) {
				f.label(m.Arg(a.op, 1), m.Name(v.op))
			}
			m.Erase(a.op)
		case v.isIndexed:
			m.SetArg(a.op, 0, f.pointInto(f.table(a.value, v.op, function), m.Arg(a.op, 0), a.op))
		case a.value == 0:
			m.MakeCopy(a.op, m.Null(m.Type(a.op)))
		default:
			f.path = readPart(m, a.op, a.value, f.path)
		}
	}
}

// label names a value that is worth a line of its own.
func (f *Forwarder) label(v ir.Value, name string) {
	switch m := f.m; m.Code(v) {
	case spirv.OpLoad, spirv.OpCopyObject, spirv.OpCompositeExtract, spirv.OpArgument:
	default:
		if !m.IsNamed(v) && m.BlockOf(v) != 0 && m.BlockOf(v) != m.Body() {
			m.SetName(v, name)
		}
	}
}

// table returns the global that holds a constant for a function, and that nothing writes.
func (f *Forwarder) table(constant, variable ir.Value, function ir.Op) ir.Value {
	m := f.m
	if f.tables == nil {
		f.tables = map[ir.Value]ir.Value{}
	}
	if f.tables[constant] == 0 {
		name := m.Name(constant)
		if name == "" {
			name = "table"
		}
		table := m.AtStart(m.Body(), variable).Variable(name, m.Pointee(variable), spirv.StorageClassPrivate)
		m.SetArgs(table, constant)
		m.Decorate(table, ir.Decoration{Kind: spirv.DecorationNonWritable})
		f.tables[constant], f.u.Globals = table, append(f.u.Globals, table)
	}
	table := f.tables[constant]
	f.u.SetStages(table, f.u.Stages(table)|f.u.Stages(function))
	return table
}

// pointInto returns a pointer to the part of a table that another pointer picks from its variable.
func (f *Forwarder) pointInto(table, pointer ir.Value, before ir.Op) ir.Value {
	m := f.m
	if !ir.IsAccessChain(m.Code(pointer)) {
		return table
	}
	return m.Before(before).Access(f.pointInto(table, m.Arg(pointer, 0), before), m.Args(pointer)[1:]...)
}
