package listing

import (
	"slices"

	"github.com/spvkit/spvkit/internal/spirv"
)

// Function is a function, or the body of a graph.
type Function struct {
	Inst   *Inst
	Params []*Inst
	Blocks []*Block
	// Head is the block of the OpFunction and its parameters. It is not among Blocks.
	Head Block
	// Stages are those of the entry points that reach it, with their traits.
	Stages Stages
	// Entry is the first entry point that reaches it, or nil.
	Entry   *Entry
	Callees []*Function // each once
	// Globals are the global variables and the decorated constants that its own instructions name, each once.
	Globals []*Inst
	Index   int // in Module.Functions

	lastCaller *Function
}

// Block is a block of a function.
type Block struct {
	Function *Function
	Index    int // in Function.Blocks
	Label    *Inst
	// Merge is its OpSelectionMerge or OpLoopMerge, or None.
	Merge      *Inst
	Terminator *Inst
	// Successors has a block for each label of the terminator, and Predecessors each block that leads here, in order.
	Successors, Predecessors []*Block
}

// Entry is an entry point.
type Entry struct {
	Inst      *Inst
	Model     spirv.ExecutionModel
	Function  *Inst
	Name      string
	Interface []*Inst
	// Modes are the instructions that give its function an execution mode, sorted by mode.
	Modes []*Inst
}

// Mode returns the instruction that gives it an execution mode, or None. The mode's operands start at index 2.
func (e *Entry) Mode(mode spirv.ExecutionMode) *Inst {
	if i, found := slices.BinarySearchFunc(e.Modes, mode, func(in *Inst, mode spirv.ExecutionMode) int { return int(in.Arg(1)) - int(mode) }); found {
		return e.Modes[i]
	}
	return None
}

// Count returns how many of the modes it has.
func (e *Entry) Count(modes ...spirv.ExecutionMode) (n int) {
	for _, mode := range modes {
		if e.Mode(mode) != None {
			n++
		}
	}
	return n
}

// IsCalled reports whether any function calls f.
func (f *Function) IsCalled() bool { return f != nil && f.lastCaller != nil }

// Callee returns the function that an OpFunction begins, or nil for any other instruction.
func (in *Inst) Callee() *Function {
	if in.Op != spirv.OpFunction {
		return nil
	}
	return in.Function()
}

// Target returns the block that a label begins if it is in f, and otherwise nil.
func (f *Function) Target(label *Inst) *Block {
	if label.Op != spirv.OpLabel || label.Function() != f {
		return nil
	}
	return label.Block
}

// AddToPreamble adds an instruction to m.Preamble.
func (m *Module) AddToPreamble(in *Inst) { m.Preamble = m.lists.add(m.Preamble, in) }

// NewFunction returns a function that begins with an instruction.
func (m *Module) NewFunction(in *Inst) *Function {
	f := &m.functions.take(1)[0]
	f.Inst, f.Head, in.Block = in, Block{Function: f, Index: -1, Label: None, Merge: None, Terminator: None}, &f.Head
	return f
}

// NewBlock adds a block to f, which begins with a label.
func (m *Module) NewBlock(f *Function, label *Inst) *Block {
	b := &m.blocks.take(1)[0]
	b.Function, b.Index, b.Label, b.Merge, b.Terminator = f, len(f.Blocks), label, None, None
	f.Blocks, label.Block = m.edges.add(f.Blocks, b), b
	return b
}

// Connect finds the edges, the calls, the entry points and the stages that reach each function.
// The caller has put the instructions into m.Preamble, m.Functions and their blocks.
func (m *Module) Connect() {
	for in := range m.All() {
		if in.Block != nil {
			m.connect(in)
		}
	}
	m.findEntries()
	for _, e := range m.Entries {
		m.reach(e)
	}
	for _, f := range m.Functions {
		for _, global := range f.Globals {
			global.notes.usedIn |= f.Stages
		}
	}
}

func (m *Module) connect(in *Inst) {
	b, f := in.Block, in.Block.Function
	for _, def := range m.Refs(in) {
		switch {
		case def.Op == spirv.OpLabel:
			if in != b.Terminator || f.Target(def) == nil {
				continue
			}
			to := def.Block
			if b.Successors = m.edges.add(b.Successors, to); to.Predecessors == nil || to.Predecessors[len(to.Predecessors)-1] != b {
				to.Predecessors = m.edges.add(to.Predecessors, b)
			}
		case def.Block == nil:
			if (def.IsGlobalVariable() || def.Decorations() != nil && def.IsConstant()) && m.notesOf(def).lastUser != f {
				f.Globals, def.notes.lastUser = m.lists.add(f.Globals, def), f
			}
		case def.Op == spirv.OpFunction && in.Op == spirv.OpFunctionCall && def.Callee().lastCaller != f:
			f.Callees, def.Callee().lastCaller = append(f.Callees, def.Callee()), f
		}
	}
}

func (m *Module) findEntries() {
	modes := map[*Inst][]*Inst{}
	for _, in := range m.Preamble {
		switch in.Op {
		case spirv.OpExecutionMode, spirv.OpExecutionModeId:
			modes[m.Ref(in, 0)] = append(modes[m.Ref(in, 0)], in)
		case spirv.OpEntryPoint, spirv.OpConditionalEntryPointINTEL:
			at := slices.Index(m.Kinds(in), spirv.KindExecutionModel)
			e := &Entry{Inst: in, Model: spirv.ExecutionModel(in.Arg(at)), Function: m.Ref(in, at+1), Name: in.Text(at + 2)}
			for i, def := range m.Refs(in) {
				if i > at+2 {
					e.Interface = m.lists.add(e.Interface, def)
				}
			}
			m.Entries = append(m.Entries, e)
		}
	}
	for _, list := range modes {
		slices.SortStableFunc(list, func(a, b *Inst) int { return int(a.Arg(1)) - int(b.Arg(1)) })
	}
	for _, e := range m.Entries {
		e.Modes = modes[e.Function]
	}
}

// reach adds the stage of an entry point to the functions below it. A function is visited again only to gain a bit.
func (m *Module) reach(e *Entry) {
	stages := e.Stages()
	for stack := []*Function{e.Function.Callee()}; len(stack) > 0; m.Poller.Tick() {
		f := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; f == nil || stages&^f.Stages == 0 {
			continue
		}
		if f.Stages |= stages; f.Entry == nil {
			f.Entry = e
		}
		stack = append(stack, f.Callees...)
	}
}
