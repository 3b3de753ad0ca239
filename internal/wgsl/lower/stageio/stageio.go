// Package stageio turns Input and Output variables into the parameters and the result of
// the entry function. It assumes that calls are specialized, so that every pointer to
// one of those variables is an access chain in the function that uses it.
package stageio

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Lowering is the pass lower-stage-io. A variable that one entry function has to itself becomes
// a local one, and any other Private. An input that only that function loads needs none.
//
//	in uv; out color
//	main() { color = f(uv) }            main(uv) -> Output { var color; color = f(uv); return Output(color) }
//
// A function that returns in many places, or serves several entry points, is called from a new one.
type Lowering struct {
	u *unit.Unit
	m *ir.Module

	isIO      []bool                  // by pointer type
	index     ir.Table[ir.Op, uint32] // of a global in variables, or of a function in functions, plus one
	variables []ioVariable
	functions []ioFunction
	chains    []ir.Op
	loads     []ir.Op
	users     []ir.Op // scratch
	returns   []ioReturn
	viewIndex ir.Value // the override

	// Of the entry point in hand.
	entry   *unit.Entry
	body    ir.Op // its function in the shader
	output  bool
	slots   []ioSlot
	leaves  []ioLeaf
	paths   []ir.Value
	path    []ir.Value
	steps   int
	refused bool

	members     []ir.Member
	decorations ir.Decorations
	values      []ir.Value
	types       []ir.Type
}

// Run runs the pass.
func (io *Lowering) Run(u *unit.Unit) unit.Preserved {
	io.u, io.m = u, u.M
	io.scan()
	io.retype()
	io.viewIndex = 0
	for i := range u.Entries {
		io.lowerEntry(&u.Entries[i])
	}
	io.finish()
	return unit.PreservedReachability
}

// ioVariable is an Input or Output global, and how the functions use it.
type ioVariable struct {
	global ir.Value
	output bool
	// used has a bit for each member of a block that is used. Other variables count as member 0.
	used memberSet
	// notOne has a bit for each member that is given anything but the constant 1.0.
	notOne memberSet
	// alwaysWritten has a bit for each member that is a vector, and is stored in the block that holds the only return of the only entry point.
	alwaysWritten memberSet
	// reader is the one function that uses it, if all it does is to load it or a lane of it.
	reader ir.Op
	// user is the one function that uses it, or whose entry point lists it, unless isShared.
	user     ir.Op
	isShared bool
	// value stands for it once the variable is gone.
	value    ir.Value
	listedBy *unit.Entry
}

type memberSet uint64

const allMembers = ^memberSet(0)

func memberBit(i uint64) memberSet { return 1 << min(i, 63) }

func (v *ioVariable) useIn(function ir.Op) {
	v.user, v.isShared = function, v.isShared || v.user != 0 && v.user != function
}

type ioFunction struct {
	entries, returns int
	lastReturn       int // its place in Lowering.returns
}

// An ioReturn is an OpReturn, in the list of those of one function.
type ioReturn struct {
	op       ir.Op
	previous int
}

// maxReturns is how often an entry function may spell out its result.
const maxReturns = 4

// needsWrapper reports whether the function of an entry point cannot become the entry function itself.
func (io *Lowering) needsWrapper(entry *unit.Entry) bool {
	facts := io.function(entry.Function)
	return facts.entries > 1 || entry.Stage != webgpu.Compute && (facts.returns == 0 || facts.returns > maxReturns)
}

func (io *Lowering) variable(global ir.Value) *ioVariable {
	if i := io.index.Get(global); i != 0 && io.m.Code(global) == spirv.OpGlobalVariable {
		return &io.variables[i-1]
	}
	return nil
}

func (io *Lowering) function(op ir.Op) *ioFunction { return &io.functions[io.index.Get(op)-1] }

func (io *Lowering) scan() {
	u, m := io.u, io.m
	io.index.Reset(0)
	io.index.Reserve(m.NumOps())
	io.isIO = ir.Zeroed(io.isIO, m.NumTypes())
	io.variables, io.chains, io.loads = io.variables[:0], io.chains[:0], io.loads[:0]
	for t := range m.DeclaredTypes() {
		if info := m.Info(t); info.Kind == ir.KindPointer && (info.Storage == spirv.StorageClassInput || info.Storage == spirv.StorageClassOutput) {
			io.isIO[t] = true
		}
	}
	for _, v := range u.Globals {
		if io.isIO[m.Type(v)] {
			io.variables = append(io.variables, ioVariable{global: v, output: m.Storage(v) == spirv.StorageClassOutput})
			io.index.Set(v, uint32(len(io.variables)))
		}
	}
	io.functions = ir.Zeroed(io.functions, len(u.Functions))
	for i, function := range u.Functions {
		io.index.Set(function, uint32(i+1))
	}
	io.returns = append(io.returns[:0], ioReturn{})
	for op := range m.Each(spirv.OpReturn) {
		facts := io.function(m.Function(op))
		io.returns = append(io.returns, ioReturn{op, facts.lastReturn})
		facts.returns, facts.lastReturn = facts.returns+1, len(io.returns)-1
	}
	for i := range u.Entries {
		io.function(u.Entries[i].Function).entries++
	}
	if len(io.variables) == 0 {
		return
	}
	for _, code := range m.Codes() {
		if mayTakePointers(code) {
			io.scanUses(code)
		}
	}
}

// mayTakePointers reports whether an instruction can use a pointer, after specialize-calls.
func mayTakePointers(code spirv.Op) bool {
	switch code {
	case spirv.OpLoad, spirv.OpStore, spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		return true
	case spirv.OpModule, spirv.OpEntryPoint, spirv.OpExecutionMode, spirv.OpExtInstImport, spirv.OpSource, spirv.OpUnresolved,
		spirv.OpFunction, spirv.OpArgument, spirv.OpTypeDeclaration:
		return false
	}
	return !ir.TraitsOf(code).Has(ir.Pure | ir.Terminator)
}

func (io *Lowering) scanUses(code spirv.Op) {
	m := io.m
	if code == spirv.OpLoad || code == spirv.OpStore || ir.IsAccessChain(code) {
		io.users = m.AppendByFirstType(io.users[:0], code, io.isIO)
		for _, op := range io.users {
			io.noteUse(op, m.Arg(op, 0))
		}
		return
	}
	for op := range m.Each(code) {
		for _, v := range m.Args(op) {
			if io.isIO[m.Type(v)] {
				io.noteUse(op, v)
			}
		}
	}
}

// noteUse records that op uses a pointer into an input or an output.
func (io *Lowering) noteUse(op ir.Op, pointer ir.Value) {
	m, code := io.m, io.m.Code(op)
	if ir.IsAccessChain(code) {
		io.chains = append(io.chains, op)
		return
	}
	root, first, indexes := pointer, ir.Value(0), 0
	for ; ir.IsAccessChain(m.Code(root)); root = m.Arg(root, 0) {
		if n := len(m.Args(root)) - 1; n > 0 {
			first, indexes = m.Arg(root, 1), indexes+n
		}
	}
	v := io.variable(root)
	if v == nil {
		return
	}
	index, constant := uint64(0), false
	if first != 0 {
		index, constant = m.ScalarBits(first)
	}
	t, members := m.Pointee(root), allMembers
	if constant && m.Kind(t) == ir.KindStruct {
		members = memberBit(index)
	}

	isLane := pointer == root || m.Arg(pointer, 0) == root && indexes == 1 && constant && index < uint64(m.Lanes(t))
	function := m.Function(op)
	switch v.useIn(function); {
	case code != spirv.OpLoad || v.output || !isLane || v.used != 0 && v.reader != function:
		v.reader = 0
	default:
		v.reader = function
		io.loads = append(io.loads, op)
	}
	v.used |= members
	if facts := io.function(function); code == spirv.OpStore && facts.entries > 0 && len(io.u.Entries) == 1 && m.Lanes(m.Pointee(pointer)) == 4 {
		if block := m.BlockOf(op); facts.returns == 1 && block == m.BlockOf(io.returns[facts.lastReturn].op) {
			v.alwaysWritten |= members
		}
	}
	if code != spirv.OpLoad && (code != spirv.OpStore || lanes.ConstantFloat(m, m.Arg(op, 1)) != 1) {
		v.notOne |= members
	}
}

// retype decides which variables become local, and changes the types of all and of their access chains.
func (io *Lowering) retype() {
	m := io.m
	for i := range io.u.Entries {
		entry := &io.u.Entries[i]
		isWrapped := io.needsWrapper(entry)
		for _, global := range entry.Interface {
			if v := io.variable(global); v != nil && (v.output || io.mayRead(v, entry.Function)) {
				v.useIn(entry.Function)
				v.isShared = v.isShared || isWrapped
			}
		}
	}
	for i := range io.variables {
		v, storage := &io.variables[i], spirv.StorageClassFunction
		if v.isShared = v.isShared || v.user == 0 || io.function(v.user).entries == 0; v.isShared {
			storage = spirv.StorageClassPrivate
		}
		if v.output || v.used != 0 {
			m.SetType(v.global, m.Pointer(m.Pointee(v.global), storage))
			m.SetLit(v.global, 0, uint32(storage))
		}
	}
	for _, op := range io.chains {
		m.SetType(op, m.Pointer(m.Pointee(op), m.Storage(m.RootOf(op))))
	}
}

func (io *Lowering) lowerEntry(entry *unit.Entry) {
	m := io.m
	exit, body := io.returns[io.function(entry.Function).lastReturn], entry.Function
	if io.needsWrapper(entry) {
		exit.previous = 0
		entry.Function, exit.op = io.wrap(body)
		io.u.Functions = append(io.u.Functions, entry.Function)
		io.u.SetStages(entry.Function, entry.Stage)
	}
	io.entry, io.body = entry, body
	io.collect(false)
	io.noteVaryings()
	start := m.AtStart(m.FirstBlock(entry.Function), entry.Op)
	if io.receive(start); entry.PerSample {
		io.forceSampleShading(start)
	}
	io.collect(true)
	io.noteVaryings()
	var outputs ir.Type
	for ; exit.op != 0; exit = io.returns[exit.previous] {
		if result := io.send(m.Before(exit.op), outputs); result != 0 {
			m.Rewrite(exit.op, spirv.OpReturnValue, 0, []ir.Value{result}, nil)
			outputs = m.Type(result)
		}
	}
	io.types = io.types[:0]
	for _, v := range m.Params(entry.Function) {
		io.types = append(io.types, m.Type(v))
	}
	params := len(io.types)
	if outputs != 0 {
		io.types = append(io.types, outputs)
	}
	m.SetType(entry.Function, m.FunctionType(io.types[:params], io.types[params:]))
	entry.Interface = nil
}

// noteVaryings keeps the leaves in hand for link-stages, if they pass between the stages.
func (io *Lowering) noteVaryings() {
	if !io.u.IsStage || io.entry.Stage == webgpu.Compute || !io.isBetweenStages() {
		return
	}
	for _, leaf := range io.leaves {
		if global := leaf.variable.global; !leaf.isBuiltIn && (io.output || leaf.variable.used&leaf.member != 0) {
			if info := io.m.Info(io.m.Scalar(leaf.typ)); info.Kind == ir.KindInt { // a narrow one travels in 32 bits
				leaf.typ = io.m.WithScalar(leaf.typ, io.m.Int(32, info.Sign))
			}
			io.entry.Varyings = append(io.entry.Varyings, unit.Varying{
				Pos: io.m.Pos(global), Label: io.m.Label(global), Location: leaf.location, Component: leaf.component, Type: leaf.typ,
			})
		}
	}
}

// wrap makes a function that calls body, and returns it with its OpReturn.
func (io *Lowering) wrap(body ir.Op) (function, exit ir.Op) {
	m := io.m
	function = m.After(body).OpLits(spirv.OpFunction, m.Type(body), nil, 0)
	m.SetName(function, m.Name(body))
	b := m.AtEnd(m.AddBlock(function), body)
	b.Op(spirv.OpFunctionCall, ir.Void, body)
	return function, b.Op(spirv.OpReturn, 0)
}

// finish takes the loads of inputs that have no variable from their values, drops those variables, and moves the local ones.
func (io *Lowering) finish() {
	u, m := io.u, io.m
	for _, load := range io.loads {
		pointer := m.Arg(load, 0)
		if v := io.variable(pointer); v != nil && v.value != 0 {
			m.MakeCopy(load, v.value)
		} else if v := io.variable(m.Arg(pointer, 0)); v != nil && v.value != 0 {
			lane, _ := m.ScalarBits(m.Arg(pointer, 1))
			m.Rewrite(load, spirv.OpCompositeExtract, m.Type(load), []ir.Value{v.value}, []uint32{uint32(lane)})
		}
	}
	for _, v := range slices.Backward(io.variables) {
		if !v.output && (v.value != 0 || v.used == 0) {
			m.Erase(v.global)
		} else if !v.isShared {
			m.SetCode(v.global, spirv.OpVariable)
			m.AtStart(m.FirstBlock(v.user), v.global).Insert(v.global)
		}
	}
	for _, chain := range io.chains {
		// Nothing uses a chain whose variable is gone, or has moved into another function.
		if root := m.RootOf(chain); m.Code(root) == spirv.OpNone || m.Code(root) == spirv.OpVariable && m.Function(root) != m.Function(chain) {
			m.Erase(chain)
		}
	}
	u.Globals = slices.DeleteFunc(u.Globals, func(v ir.Value) bool { return m.Code(v) != spirv.OpGlobalVariable })
}
