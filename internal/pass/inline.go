package pass

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// inline replaces calls by the bodies of their functions, callees first, and
// simplifies each function before and after. Private functions that are left
// without a use are dropped.
//
//	func @square(%x) { %0 = FMul %x, %x; ReturnValue %0 }
//	%1 = FunctionCall @square(%y)  =>  %1 = FMul %y, %y
func inline(options []option) (runner, error) {
	simplifying, rounds := "canonicalize", 4
	for _, o := range options {
		var err error
		switch o.name {
		case "default-pipeline":
			simplifying = o.value
		case "max-iterations":
			rounds, err = o.number()
		default:
			err = o.unknown()
		}
		if err != nil {
			return nil, err
		}
	}
	simplify, err := Parse(simplifying)
	return func(m *ir.Module, root ir.Op) error {
		if !mlir.IsSymbolTable(m, root) {
			return diag.Errorf(diag.Invalid, m.Pos(root), "'%s' op  was scheduled to run under the inliner, but does not define a symbol table", mlir.OpName(m, root))
		}
		in := inliner{
			m: m, simplify: simplify, rounds: rounds, mentions: findMentions(m),
			shapes: map[ir.Op]shape{}, maxOps: inlineAllowance + inlineGrowth*m.NumOps(),
		}
		in.graph.Reset(m)
		var order []ir.Op
		for function := range bodies(m, root) {
			if !mlir.IsForeignBody(m, function) {
				order = append(order, in.graph.Reach(function)...)
			}
		}
		for _, function := range slices.DeleteFunc(order, func(function ir.Op) bool { return m.FirstBlock(function) == 0 }) {
			if err := in.flatten(function); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// Calls can double the size at each level, so a module may only grow this far.
const (
	inlineAllowance = 1 << 17
	inlineGrowth    = 16
)

type inliner struct {
	m         *ir.Module
	simplify  Pipeline
	rounds    int
	graph     analysis.CallGraph
	mentions  mentions
	shapes    map[ir.Op]shape
	maxOps    int
	dominance analysis.Dominance
}

func (in *inliner) flatten(function ir.Op) error {
	m := in.m
	for round, changed := 0, true; changed && round < max(in.rounds, 1); round++ {
		if m.Code(function) == spirv.OpNone || in.eraseIfUnused(function) {
			return nil
		}
		if err := in.simplify.run(m, function, nil); err != nil {
			return err
		}
		changed = false
		// From the end, so that splitting a block moves each op once.
		for _, call := range slices.Backward(callsIn(m, function)) {
			callee := m.Arg(call, 0)
			if !in.canInline(call, callee) {
				continue
			}
			if m.NumOps() > in.maxOps {
				return diag.Errorf(diag.Limit, m.Pos(call), "inlining @%s makes the module too large; leave out --inline", m.Name(callee))
			}
			in.expand(call, callee)
			in.eraseIfUnused(callee)
			changed = true
		}
		if changed {
			in.remakeSampledImages(function)
		}
	}
	return nil
}

func (in *inliner) eraseIfUnused(function ir.Op) bool {
	m := in.m
	unused := visibility(m, function) == "private" && !m.IsUsed(function) && !in.mentions.has(m, function)
	if unused {
		m.Erase(function)
	}
	return unused
}

// shape is what decides where the body of a function may be put.
type shape struct {
	pinned  bool // it has to stay a function
	deadEnd bool // it has an OpUnreachable
	returns bool
	depth   int // of constructs inside each other
}

func (s *shape) scan(m *ir.Module, region ir.Op, depth int) {
	s.depth = max(s.depth, depth)
	for b := range m.Blocks(region) {
		for op := range m.Ops(b) {
			switch code := m.Code(op); {
			case ir.IsConstruct(m.Code(op)):
				s.scan(m, op, depth+1)
			case code == spirv.OpForeign:
				s.pinned = true // only its dialect knows whether it may move
			case isReturn(code):
				s.returns, s.pinned = true, s.pinned || depth > 0
			case code == spirv.OpUnreachable:
				s.deadEnd = true
			case m.Traits(op).Has(ir.Terminator) && code != spirv.OpMerge && len(m.Successors(op)) == 0:
				s.pinned = true // a kill, which a continue construct may only call
			case isDebugInfo(m, op):
				s.pinned = true // it describes this function and its parameters
			}
		}
	}
}

func isReturn(code spirv.Op) bool {
	return code == spirv.OpReturn || code == spirv.OpReturnValue || code == spirv.OpFuncReturn
}

func (in *inliner) canInline(call, callee ir.Op) bool {
	m := in.m
	if m.FirstBlock(callee) == 0 || in.graph.IsRecursive(callee) || m.Attr(call, "no_inline") != 0 || m.Attr(callee, "no_inline") != 0 {
		return false
	}
	if m.MayHave(spirv.OpForeign) && inForeignRegion(m, call) {
		return false
	}
	s, known := in.shapes[callee]
	if !known {
		s.scan(m, callee, 0)
		in.shapes[callee] = s
	}
	if s.pinned || !s.returns {
		return false
	}
	if m.FirstBlock(callee) != m.LastBlock(callee) {
		// Results become block arguments, and a construct's first blocks cannot be split.
		result, parent := m.Kind(m.ReturnType(callee)), m.Parent(call)
		if m.Code(callee) != spirv.OpFunction || result == ir.KindPointer || m.IsHandle(m.ReturnType(callee)) ||
			ir.IsConstruct(m.Code(parent)) && m.BlockOf(call) == m.FirstBlock(parent) {
			return false
		}
	}
	for op := call; ir.IsConstruct(m.Code(m.Parent(op))); op = m.Parent(op) {
		if s.depth++; s.depth > diag.MaxControlNesting || s.deadEnd && inContinueConstruct(m, op) {
			return false
		}
	}
	return true
}

func inForeignRegion(m *ir.Module, op ir.Op) bool {
	for op = m.Parent(op); ir.IsConstruct(m.Code(op)); {
		op = m.Parent(op)
	}
	return mlir.IsForeign(m, op)
}

func inContinueConstruct(m *ir.Module, op ir.Op) bool {
	if m.Code(m.Parent(op)) != spirv.OpLoop {
		return false
	}
	b := m.Loop(m.Parent(op)).Continue
	for b != 0 && b != m.BlockOf(op) {
		b = m.NextBlock(b)
	}
	return b != 0
}

func (in *inliner) expand(call, callee ir.Op) {
	m, copier := in.m, in.m.NewCopier()
	var blocks []ir.Block
	for b := range m.Blocks(callee) {
		blocks = append(blocks, copier.Block(b))
	}
	for i, param := range m.Params(callee) {
		copier.Map(param, m.Arg(call, i+1))
	}
	copier.Finish()

	results := m.Results(call)
	if m.Code(call) == spirv.OpFunctionCall && m.Type(call) != ir.Void {
		results = []ir.Value{call}
	}
	if m.BlockOf(call) != m.FirstBlock(m.Function(call)) {
		storeInitializers(m, blocks)
	}
	var returned []ir.Value
	if len(blocks) == 1 {
		returned = slices.Clone(m.Args(m.LastOp(blocks[0])))
		m.Erase(m.LastOp(blocks[0]))
	} else {
		returned = joinReturns(m, call, results, blocks)
	}
	b := m.Before(call)
	for op := range m.Ops(blocks[0]) {
		b.Insert(op)
	}
	m.EraseBlock(blocks[0])
	for i, result := range results {
		m.ReplaceUses(result, returned[i])
	}
	m.Erase(call)
}

// storeInitializers spells out that variables start anew on each call, since a
// binary initializes them only on entry to the function that holds them.
func storeInitializers(m *ir.Module, blocks []ir.Block) {
	for _, b := range blocks {
		for op := range m.Ops(b) {
			if initial := m.Arg(op, 0); m.Code(op) == spirv.OpVariable && initial != 0 {
				m.SetArgs(op)
				m.After(op).Store(op, initial)
			}
		}
	}
}

// joinReturns ends the block of a call with the call, puts all but the first of
// some blocks after it, and leads their returns to the rest of that block.
func joinReturns(m *ir.Module, call ir.Op, results []ir.Value, blocks []ir.Block) (returned []ir.Value) {
	site, parent := m.BlockOf(call), m.Parent(call)
	if m.Code(parent) == spirv.OpLoop && m.NextBlock(site) == m.LastBlock(parent) {
		m.MarkContinueTarget(m.Loop(parent).Continue, true)
	}
	rest := m.SplitBlock(m.Next(call))
	for _, result := range results {
		returned = append(returned, m.AddBlockArg(rest, m.Type(result)))
	}
	for i, b := range blocks {
		if i > 0 {
			m.PlaceBlock(b, parent, rest)
		}
		if end := m.LastOp(b); isReturn(m.Code(end)) {
			m.Before(end).Branch(rest, m.Args(end)...)
			m.Erase(end)
		}
	}
	return returned
}

// remakeSampledImages repeats an OpSampledImage where inlined control flow has
// come between it and a use, which must be in its block (section 2.16.1).
func (in *inliner) remakeSampledImages(function ir.Op) {
	m := in.m
	if !m.MayHave(spirv.OpSampledImage) {
		return
	}
	in.dominance.Compute(m, function)
	for op := range m.Walk(function) {
		for i, arg := range m.Args(op) {
			if m.Code(arg) == spirv.OpSampledImage && !in.dominance.SameStretch(arg, op) {
				again := m.CopyWithArgs(arg, m.Args(arg))
				m.Before(op).Insert(again)
				m.SetArg(op, i, again)
			}
		}
	}
}

func callsIn(m *ir.Module, function ir.Op) (calls []ir.Op) {
	for op := range m.Walk(function) {
		if m.Code(op) == spirv.OpFunctionCall || m.Code(op) == spirv.OpFuncCall {
			calls = append(calls, op)
		}
	}
	return calls
}
