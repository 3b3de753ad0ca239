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

// Lowering is the pass lower-stage-io. The variables become Private, and an input that
// only that function loads needs none.
//
//	in uv; out color                    private color
//	main() { color = f(uv) }            main(uv) -> Output { color = f(uv); return Output(color) }
//
// A function that returns in several places, or serves several entry points, is called from a new one.
type Lowering struct {
	u *unit.Unit
	m *ir.Module

	// By pointer type: the Private one that replaces it.
	private   ir.Table[ir.Type, ir.Type]
	isIO      []bool                  // likewise: it has one
	index     ir.Table[ir.Op, uint32] // of a global in variables, or of a function in functions, plus one
	variables []ioVariable
	functions []ioFunction
	chains    []ir.Op
	loads     []ir.Op
	users     []ir.Op  // scratch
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
	io.makePrivate()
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
	// value stands for it once the variable is gone.
	value    ir.Value
	listedBy *unit.Entry
}

type memberSet uint64

const allMembers = ^memberSet(0)

func memberBit(i uint64) memberSet { return 1 << min(i, 63) }

type ioFunction struct {
	entries, returns int
	lastReturn       ir.Op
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
	io.private.Reset(m.NumTypes())
	io.isIO = ir.Zeroed(io.isIO, 2*m.NumTypes()) // each may add a private one
	io.variables, io.chains, io.loads = io.variables[:0], io.chains[:0], io.loads[:0]
	for t := range m.DeclaredTypes() {
		if info := m.Info(t); info.Kind == ir.KindPointer && (info.Storage == spirv.StorageClassInput || info.Storage == spirv.StorageClassOutput) {
			io.private.Set(t, m.Pointer(info.Elem, spirv.StorageClassPrivate))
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
	for op := range m.Each(spirv.OpReturn) {
		facts := io.function(m.Function(op))
		facts.returns, facts.lastReturn = facts.returns+1, op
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
	switch function := m.Function(op); {
	case code != spirv.OpLoad || v.output || !isLane || v.used != 0 && v.reader != function:
		v.reader = 0
	default:
		v.reader = function
		io.loads = append(io.loads, op)
	}
	v.used |= members
	if facts := io.function(m.Function(op)); code == spirv.OpStore && facts.entries > 0 && len(io.u.Entries) == 1 && m.Lanes(m.Pointee(pointer)) == 4 {
		if block := m.BlockOf(op); facts.returns == 1 && block == m.BlockOf(facts.lastReturn) {
			v.alwaysWritten |= members
		}
	}
	if code != spirv.OpLoad && (code != spirv.OpStore || lanes.ConstantFloat(m, m.Arg(op, 1)) != 1) {
		v.notOne |= members
	}
}

func (io *Lowering) makePrivate() {
	m := io.m
	for _, op := range io.chains {
		m.SetType(op, io.private.Get(m.Type(op)))
	}
	for _, v := range io.variables {
		m.SetType(v.global, io.private.Get(m.Type(v.global)))
		m.SetLit(v.global, 0, uint32(spirv.StorageClassPrivate))
	}
}

func (io *Lowering) lowerEntry(entry *unit.Entry) {
	m := io.m
	facts, body := *io.function(entry.Function), entry.Function
	exit := facts.lastReturn
	if facts.entries > 1 || facts.returns != 1 && entry.Stage != webgpu.Compute {
		entry.Function, exit = io.wrap(body)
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
	var results []ir.Type
	if result := io.send(m.Before(exit)); result != 0 {
		m.Rewrite(exit, spirv.OpReturnValue, 0, []ir.Value{result}, nil)
		results = []ir.Type{m.Type(result)}
	}
	io.types = io.types[:0]
	for _, v := range m.Params(entry.Function) {
		io.types = append(io.types, m.Type(v))
	}
	m.SetType(entry.Function, m.FunctionType(io.types, results))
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

// finish takes the loads of inputs that have no variable from their values, and drops those variables.
func (io *Lowering) finish() {
	u, m := io.u, io.m
	for _, load := range io.loads {
		pointer := m.Arg(load, 0)
		if v := io.variable(pointer); v != nil && v.value != 0 {
			m.Rewrite(load, spirv.OpCopyObject, m.Type(load), []ir.Value{v.value}, nil)
		} else if v := io.variable(m.Arg(pointer, 0)); v != nil && v.value != 0 {
			lane, _ := m.ScalarBits(m.Arg(pointer, 1))
			m.Rewrite(load, spirv.OpCompositeExtract, m.Type(load), []ir.Value{v.value}, []uint32{uint32(lane)})
		}
	}
	for _, v := range io.variables {
		if !v.output && (v.value != 0 || v.used == 0) {
			m.Erase(v.global)
		}
	}
	for _, chain := range io.chains {
		if m.Code(m.RootOf(chain)) == spirv.OpNone {
			m.Erase(chain)
		}
	}
	u.Globals = slices.DeleteFunc(u.Globals, func(v ir.Value) bool { return m.Code(v) == spirv.OpNone })
}
