package encode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// functionState is the state of writing one function. One block of the IR becomes several of the binary if
// it holds a selection or a loop: the first block of that region continues the current block, and the ops
// after the region continue its merge block.
type functionState struct {
	blocks ir.Table[ir.Block, blockState]
	entry  ir.Block
	label  uint32 // of the binary's current block; 0 outside functions
	// header is the loop whose header the current block is, until its OpLoopMerge is written.
	header      loop
	repeatDepth int        // above 0 where code may run more than once in a call
	targets     []ir.Block // each block that has a label
	phis        phiState
}

type blockState struct {
	label            uint32
	reached, waiting bool // see blockList
	written          bool
	isContinueTarget bool
	absorbed         ir.Block // for a loop header, the block that was merged into it; see onlyEntersLoop
	nextReady        ir.Block // links the waiting blocks that have since been reached; a region's first block heads the list
	incoming         edgeList
	group            edgeGroup
}

// loop holds the operands of an OpLoopMerge.
type loop struct {
	op                    ir.Op
	merge, continueTarget uint32
}

func (e *Encoder) writeFunction(function ir.Op) {
	m, f := e.m, &e.function
	f.entry, f.header, f.repeatDepth, f.targets = m.FirstBlock(function), loop{}, 0, f.targets[:0]
	f.phis.reset()
	into := definitions
	if f.entry == 0 {
		into = declarations
	}
	e.line(into, 0)
	result, typ, id := e.typeID(m.ReturnType(function)), e.typeID(m.Type(function)), e.define(function)
	e.line(body, m.Loc(function))
	e.write(body, spirv.OpFunction, result, id, m.Lit(function, 0), typ)
	for _, v := range m.Params(function) {
		e.write(body, spirv.OpFunctionParameter, e.typeID(m.Type(v)), e.define(v))
	}
	if f.entry != 0 {
		e.functionBlocks(function)
	}
	e.line(body, 0)
	e.write(body, spirv.OpFunctionEnd)
	e.current = function
	e.insertPhis(into)
}

// define returns the id of a value whose instruction the caller writes.
func (e *Encoder) define(v ir.Value) uint32 {
	id := e.ownID(v)
	e.values.At(v).progress = written
	e.annotate(id, v)
	return id
}

func (e *Encoder) functionBlocks(function ir.Op) {
	m, f := e.m, &e.function
	e.startLabel(e.blockLabel(f.entry))
	e.name(f.label, m.BlockName(f.entry))
	f.blocks.At(f.entry).written = true
	for op := range m.Walk(function) {
		if code := m.Code(op); code == spirv.OpVariable || code == spirv.OpUntypedVariableKHR {
			e.variable(op)
		}
	}
	e.ops(f.entry, 0)
	f.repeatDepth++
	if e.AsMLIR {
		e.depthFirst(f.entry)
	}
	e.blockList(m.NextBlock(f.entry), 0)
	for _, b := range f.targets {
		if !f.blocks.Get(b).written {
			e.current = function
			e.fail(diag.Invalid, "a branch leads to a block that is not in the function, or that starts a region")
		}
	}
	f.label = 0
}

// variable declares a variable at the start of the function, where a binary has them all.
func (e *Encoder) variable(op ir.Op) {
	e.current = op
	if v := e.initializer(op); v == 0 || e.isDeclaredOnDemand(v) {
		e.instruction(body, op)
		return
	}
	e.line(body, e.m.Loc(op))
	e.write(body, spirv.OpVariable, e.typeID(e.m.Type(op)), e.define(op), e.m.Lit(op, 0))
}

func (e *Encoder) initializer(variable ir.Op) ir.Value {
	if e.m.Code(variable) == spirv.OpUntypedVariableKHR {
		return e.m.Arg(variable, 1)
	}
	return e.m.Arg(variable, 0)
}

// initialize stores the initializer of a hoisted variable at the variable's original place, if that place
// may run twice or the value is not a global.
func (e *Encoder) initialize(variable ir.Op) {
	if v := e.initializer(variable); v != 0 && (e.function.repeatDepth > 0 || !e.isDeclaredOnDemand(v)) {
		e.write(body, spirv.OpStore, e.id(variable), e.id(v))
	}
}

// depthFirst writes the blocks of a function that its entry leads to.
func (e *Encoder) depthFirst(entry ir.Block) {
	m := e.m
	for stack := []ir.Block{entry}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if b != entry && e.function.blocks.Get(b).written {
			continue
		}
		if b != entry {
			e.block(b)
		}
		for _, s := range slices.Backward(m.Successors(m.LastOp(b))) {
			if s.Block != entry && m.Owner(s.Block) == m.Owner(entry) {
				stack = append(stack, s.Block)
			}
		}
	}
}

// blockList writes the blocks from first up to end. It keeps their order, but
// holds one back until a branch to it has been written, so that each comes after
// its dominators (section 2.4). Those that nothing reaches come last, or not at all.
func (e *Encoder) blockList(first, end ir.Block) {
	m, f := e.m, &e.function
	for _, unreached := range [...]bool{false, true} {
		for b := first; b != end && b != 0; b = m.NextBlock(b) {
			if state := f.blocks.At(b); !state.reached && (!unreached || e.AsMLIR) {
				state.waiting = true
			} else if !state.written {
				e.block(b)
			}
			for list := m.FirstBlock(m.Owner(b)); f.blocks.Get(list).nextReady != 0; {
				next := f.blocks.Get(list).nextReady
				if f.blocks.At(list).nextReady = f.blocks.Get(next).nextReady; !f.blocks.Get(next).written {
					e.block(next)
				}
			}
		}
	}
}

// targetLabel returns the label of a block that a branch goes to, and marks the block as reached.
func (e *Encoder) targetLabel(b ir.Block) uint32 {
	f := &e.function
	state := f.blocks.At(b)
	if state.waiting && !state.reached {
		list := f.blocks.At(e.m.FirstBlock(e.m.Owner(b)))
		state.nextReady, list.nextReady = list.nextReady, b
	}
	state.reached = true
	return e.blockLabel(b)
}

func (e *Encoder) blockLabel(b ir.Block) uint32 {
	state := e.function.blocks.At(b)
	if state.label == 0 {
		state.label = e.newID()
		e.function.targets = append(e.function.targets, b)
	}
	return state.label
}

func (e *Encoder) startLabel(label uint32) {
	e.write(body, spirv.OpLabel, label)
	e.function.label = label
}

func (e *Encoder) block(b ir.Block) {
	if f := &e.function; !e.AsMLIR && e.onlyEntersLoop(b) {
		header := e.m.NextBlock(e.m.FirstBlock(e.m.FirstOp(b)))
		label := e.blockLabel(b)
		f.blocks.At(b).written = true
		f.blocks.At(header).label, f.blocks.At(header).absorbed = label, b
	} else {
		e.startBlock(b)
	}
	e.ops(b, 0)
}

// onlyEntersLoop reports whether b starts by passing its arguments to the header of a loop and has no other
// use for them, so that the two can be one block.
func (e *Encoder) onlyEntersLoop(b ir.Block) bool {
	m := e.m
	entry := m.FirstBlock(m.FirstOp(b))
	if m.Code(m.FirstOp(b)) != spirv.OpLoop || entry == 0 || e.function.blocks.Get(b).isContinueTarget || m.BlockName(b) != "" || m.BlockName(entry) != "" {
		return false
	}
	branch := m.FirstOp(entry)
	edges := m.Successors(branch)
	if len(edges) != 1 || m.Code(branch) != spirv.OpBranch || edges[0].Block != m.NextBlock(entry) ||
		!slices.Equal(m.Passed(edges[0]), m.BlockArgs(b)) || len(m.BlockArgs(b)) != len(m.BlockArgs(edges[0].Block)) {
		return false
	}
	return !slices.ContainsFunc(m.BlockArgs(b), func(v ir.Value) bool { return m.OnlyUser(v) != branch || m.Name(v) != "" })
}

func (e *Encoder) startBlock(b ir.Block) {
	e.startLabel(e.blockLabel(b))
	e.function.blocks.At(b).written = true
	e.name(e.function.label, e.m.BlockName(b))
	e.reservePhis(b)
}

// ops writes the ops of b. If b is the header of a selection, that is given too.
func (e *Encoder) ops(b ir.Block, selection ir.Op) {
	m := e.m
	for op := range m.Ops(b) {
		e.current = op
		switch code := m.Code(op); {
		case code == spirv.OpSelection:
			e.selection(op)
		case code == spirv.OpLoop:
			e.loop(op)
		case code == spirv.OpMerge:
			e.yield(op)
		case len(m.Successors(op)) > 0:
			e.branch(op, selection)
		case code == spirv.OpVariable || code == spirv.OpUntypedVariableKHR:
			e.initialize(op)
		case code == spirv.OpTypeDeclaration:
			e.typeDeclaration(op)
		case isConstant(code):
			e.global(op)
		case op == m.LastOp(b):
			e.leaveHeader()
			e.instruction(body, op)
			e.lines[body] = 0
		default:
			if e.instruction(body, op); code == spirv.OpSampledImage {
				e.values.At(op).label = e.function.label
			}
		}
	}
}

// yield hands the names and decorations of a region's results to what it yields.
func (e *Encoder) yield(merge ir.Op) {
	m := e.m
	for i, result := range m.Results(m.Parent(merge)) {
		id, yielded := e.id(result), m.Arg(merge, i)
		if m.Code(yielded) != spirv.OpArgument || m.BlockOf(yielded) != m.BlockOf(merge) {
			continue
		}
		if !e.named.Get(id) {
			e.name(id, m.Name(result))
		}
		if m.IsDecorated(result) && !m.IsDecorated(yielded) && !slices.Contains(m.Args(merge)[:i], yielded) {
			e.decorate(id, noMember, m.Decorations(result))
		}
	}
}

// inlineEntryBlock continues the current block with the first block of a region. It starts a new block
// instead if split is set, or if both have names.
func (e *Encoder) inlineEntryBlock(b ir.Block, split bool) {
	name := e.m.BlockName(b)
	if split || name != "" && e.named.Get(e.function.label) {
		e.nextLabel()
	}
	e.name(e.function.label, name)
}

func (e *Encoder) selection(op ir.Op) {
	header, merge := e.m.FirstBlock(op), e.m.LastBlock(op)
	if header != merge {
		e.inlineEntryBlock(header, e.AsMLIR)
		e.ops(header, op)
		e.blockList(e.m.NextBlock(header), merge)
		e.startBlock(merge)
	}
	e.ops(merge, 0)
}

func (e *Encoder) loop(op ir.Op) {
	m, f := e.m, &e.function
	if m.FirstBlock(op) == 0 {
		return
	}
	l := m.Loop(op)
	if l.Header == 0 || l.Header == l.Merge {
		e.fail(diag.Invalid, "a loop needs an entry block, a header and a merge block")
	}
	if f.blocks.Get(l.Header).absorbed == 0 {
		e.inlineEntryBlock(l.Entry, false)
		e.ops(l.Entry, 0)
	}
	f.blocks.At(l.Continue).isContinueTarget = true

	f.repeatDepth++
	e.startBlock(l.Header)
	f.header = loop{op, e.blockLabel(l.Merge), e.targetLabel(l.Continue)}
	if e.AsMLIR && slices.ContainsFunc(slices.Collect(m.Ops(l.Header)), func(op ir.Op) bool { return ir.IsConstruct(m.Code(op)) }) {
		e.line(body, m.Loc(op))
		e.leaveHeader()
	}
	e.ops(l.Header, 0)
	if l.Continue == l.Header {
		e.blockList(m.NextBlock(l.Header), l.Merge)
	} else {
		e.blockList(m.NextBlock(l.Header), l.Continue)
		e.blockList(l.Continue, l.Merge)
	}
	f.repeatDepth--
	e.startBlock(l.Merge)
	e.ops(l.Merge, 0)
}
