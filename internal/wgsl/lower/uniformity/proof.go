package uniformity

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/flow"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// proveBarriers follows the WGSL specification's "Uniformity Analysis". It
// searches backwards from each barrier through all that decides whether it is
// reached. Where it meets a Private variable or a load of shared memory, which
// WGSL takes as non-uniform, it changes them (repair.go); at anything
// else that may differ between invocations, it tries other forms
// (retry.go), and in the end runs the workgroup in lockstep (lockstep.go).
func proveBarriers(u *unit.Unit) {
	p, index := prove(u), &localIndex{u: u}
	for _, change := range [...]func(*unit.Unit) bool{dropLoneBarriers, useWorkgroupIDs, rejoinContinues, mergeFences} {
		if p.failed && p.budget >= 0 && change(u) {
			p = prove(u)
		}
	}
	if p.failed {
		mergeFences(u)
		runInLockstep(u, index)
		new(flow.Lowering).Run(u)
	} else {
		makeLoadsUniform(u, p.sharedLoads, index)
	}
	index.set()
}

// prove goes round until it meets no more Private variables or shared loads.
func prove(u *unit.Unit) *barrierProof {
	p := &barrierProof{u: u, m: u.M, budget: minProofSteps + proofStepsPerOp*u.M.NumOps()}
	p.footprints.Reset(u.M, analysis.WGSLRule)
	for {
		p.index()
		loads := len(p.sharedLoads)
		for _, function := range u.Functions {
			p.require(function)
		}
		for i := range u.Entries {
			p.checkInputs(u.Entries[i].Function)
		}
		if p.failed || len(p.privates) == 0 && loads == len(p.sharedLoads) {
			return p
		}
		for _, global := range p.privates {
			if p.budget -= u.M.NumOps(); !p.spend() || !localizePrivate(u, global) {
				p.failed, p.budget = true, -1
				return p
			}
		}
	}
}

// The search looks at each op once for each variable at worst, so it is bounded.
const (
	minProofSteps   = 4_000_000
	proofStepsPerOp = 20
)

type barrierProof struct {
	u      *unit.Unit
	m      *ir.Module
	budget int
	failed bool

	incoming ir.Table[ir.Block, []incomingEdge]
	// leak is, for each op, the last construct before it in its block that can be left other than by its merge.
	leak    ir.Table[ir.Op, ir.Op]
	writers ir.Table[ir.Value, []ir.Op] // by local variable: the stores and calls that may change it
	returns map[ir.Op][]ir.Op           // by function
	demands map[ir.Op]*uniformSearch    // by function: what its barriers need
	outputs map[functionOutput]*uniformSearch

	privates    []ir.Value
	footprints  analysis.Footprints
	sharedLoads []ir.Op
	met         ir.Table[ir.Op, bool] // those variables and loads
}

type incomingEdge struct {
	from  ir.Op
	index int
}

// A functionOutput is the result of a function, or what it leaves behind a pointer parameter.
type functionOutput struct {
	function ir.Op
	param    ir.Value
}

// index builds the tables for one round.
func (p *barrierProof) index() {
	p.incoming.Reset(p.m.NumBlocks())
	p.leak.Reset(p.m.NumOps())
	p.writers.Reset(p.m.NumOps())
	p.returns, p.demands, p.outputs = map[ir.Op][]ir.Op{}, map[ir.Op]*uniformSearch{}, map[functionOutput]*uniformSearch{}
	p.privates = nil
	p.budget -= p.m.NumOps()
	var depths ir.Table[ir.Op, int]
	for _, function := range p.u.Functions {
		p.indexRegion(function, function, &depths)
	}
}

// indexRegion returns the depth of the outermost region that control goes to from this one: zero for a return.
func (p *barrierProof) indexRegion(function, region ir.Op, depths *ir.Table[ir.Op, int]) int {
	m, depth := p.m, depths.Get(p.m.Parent(region))+1
	depths.Set(region, depth)
	outermost := depth
	for block := range m.Blocks(region) {
		var leak ir.Op
		for op := range m.Ops(block) {
			p.leak.Set(op, leak)
			switch code := m.Code(op); {
			case code == spirv.OpSelection, code == spirv.OpLoop:
				if reached := p.indexRegion(function, op, depths); reached <= depth {
					leak, outermost = op, min(outermost, reached)
				}
			case code == spirv.OpStore, code == spirv.OpFunctionCall:
				for _, arg := range m.Args(op) {
					if root := m.RootOf(arg); m.Code(root) == spirv.OpVariable {
						p.writers.Set(root, append(p.writers.Get(root), op))
					}
				}
			case code == spirv.OpUnreachable && m.Code(m.Prev(op)) == spirv.OpSelection && p.incoming.Get(m.LastBlock(m.Prev(op))) == nil:
				// Nothing is written for it, and WGSL knows that it is not reached.
			case endsFunction(m, op):
				p.returns[function], outermost = append(p.returns[function], op), 0
			}
			for i, edge := range m.Successors(op) {
				p.incoming.Set(edge.Block, append(p.incoming.Get(edge.Block), incomingEdge{op, i}))
				outermost = min(outermost, depths.Get(m.Owner(edge.Block)))
			}
		}
	}
	return outermost
}

func (p *barrierProof) newSearch() *uniformSearch {
	return &uniformSearch{barrierProof: p, seen: map[uniformFact]bool{}}
}

// require searches from all that must be uniform in a function.
func (p *barrierProof) require(function ir.Op) {
	m, s := p.m, p.newSearch()
	for op := range m.Walk(function) {
		switch {
		case p.failed:
			return
		case m.Code(op) == spirv.OpFunctionCall && p.demands[m.Arg(op, 0)] != nil:
			s.needCall(op, p.demands[m.Arg(op, 0)])
		case needOf(m, op) == barrierNeed, p.met.Get(op):
			s.needOperands(op)
		default:
			continue
		}
		s.run()
		p.demands[function] = s
	}
}

// checkInputs fails if the barriers of an entry function depend on a built-in that varies.
func (p *barrierProof) checkInputs(function ir.Op) {
	s := p.demands[function]
	if s == nil || p.failed {
		return
	}
	for _, param := range s.inputs {
		if builtIn, _ := p.m.Decorations(param).BuiltIn(); !builtin.ValueOf(builtIn).Uniform {
			p.failed = true
		}
	}
}

// spend counts one step, and reports whether the search may go on.
func (p *barrierProof) spend() bool {
	p.budget--
	p.failed = p.failed || p.budget < 0
	return !p.failed
}

// output returns the search for what a function gives back.
func (p *barrierProof) output(key functionOutput) *uniformSearch {
	s := p.outputs[key]
	if s == nil {
		s = p.newSearch()
		for _, op := range p.returns[key.function] {
			if key.param != 0 {
				s.need(uniformFact{contentsFact, op, key.param})
			} else {
				s.needOperands(op)
			}
		}
		s.run()
		p.outputs[key] = s
	}
	return s
}
