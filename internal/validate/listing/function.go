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
	// Globals are the global variables that its own instructions name, each once.
	Globals []*Inst
}

// Block is a block of a function.
type Block struct {
	Function *Function
	Index    int // in Function.Blocks
	Label    *Inst
	// Merge is its OpSelectionMerge or OpLoopMerge, or None.
	Merge      *Inst
	Terminator *Inst
	// Successors has a block for each label of the terminator, and Predecessors the other end of each such edge.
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

// Connect finds the edges, the calls, the entry points and the stages that reach each function.
// The caller has put the instructions into m.Functions and their blocks.
func (m *Module) Connect() {
	lastUser := map[*Inst]*Function{}
	var constants []*Inst // pairs of a decorated constant and a use of it
	for in := range m.All() {
		f := in.Function()
		if f == nil {
			continue
		}
		for _, def := range m.Refs(in) {
			switch callee := def.Callee(); {
			case in == in.Block.Terminator && f.Target(def) != nil:
				in.Block.Successors, def.Block.Predecessors = append(in.Block.Successors, def.Block), append(def.Block.Predecessors, in.Block)
			case callee != nil && in.Op == spirv.OpFunctionCall && lastUser[def] != f:
				f.Callees, lastUser[def] = append(f.Callees, callee), f
			case def.IsGlobalVariable() && lastUser[def] != f:
				f.Globals, lastUser[def] = append(f.Globals, def), f
			case def.Block == nil && def.Decorations() != nil && def.IsConstant():
				constants = append(constants, def, in)
			}
		}
	}
	m.findEntries()
	for _, e := range m.Entries {
		m.reach(e)
	}
	for _, f := range m.Functions {
		for _, global := range f.Globals {
			global.note().usedIn |= f.Stages
		}
	}
	for pair := range slices.Chunk(constants, 2) {
		pair[0].notes.usedIn |= pair[1].Function().Stages
	}
}

func (m *Module) findEntries() {
	modes := map[*Inst][]*Inst{}
	for in := range m.Globals() {
		switch in.Op {
		case spirv.OpExecutionMode, spirv.OpExecutionModeId:
			modes[m.Ref(in, 0)] = append(modes[m.Ref(in, 0)], in)
		case spirv.OpEntryPoint, spirv.OpConditionalEntryPointINTEL:
			at := slices.Index(m.Kinds(in), spirv.KindExecutionModel)
			e := &Entry{Inst: in, Model: spirv.ExecutionModel(in.Arg(at)), Function: m.Ref(in, at+1), Name: in.Text(at + 2)}
			for i, def := range m.Refs(in) {
				if i > at+2 {
					e.Interface = append(e.Interface, def)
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
