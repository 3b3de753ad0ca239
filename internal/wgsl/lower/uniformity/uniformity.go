// Package uniformity makes sure that WGSL's uniformity analysis accepts the output. Its complaints
// about derivatives can be turned off, and those about subgroup operations always are. Those
// about barriers cannot, so what decides whether one is reached is proved uniform or rewritten.
//
// It assumes that everything else is lowered, control flow included.
package uniformity

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// FilterDerivatives turns WGSL's check of derivatives off, if one may be in non-uniform control flow.
func (g *Screen) FilterDerivatives(u *unit.Unit) {
	u.FilterDerivatives = g.doubts(u, webgpu.Fragment, derivativeNeed) && !branchesAlike(u.M)
}

// RepairBarriers rewrites what decides whether a barrier is reached until WGSL can prove it uniform.
func (g *Screen) RepairBarriers(u *unit.Unit) unit.Preserved {
	if !g.doubts(u, webgpu.Compute, barrierNeed) {
		return unit.PreservedReachability
	}
	proveBarriers(u)
	return unit.PreservedNone
}

// doubts reports whether a kind of op, which only one stage has, may be in non-uniform control flow.
func (g *Screen) doubts(u *unit.Unit, stage webgpu.Stages, kind uniformNeeds) bool {
	g.m, g.sought, g.isDoubtful = u.M, kind, false
	if !u.M.MayHave(spirv.OpBranchConditional, spirv.OpSwitch, spirv.OpLoop) {
		return false
	}
	needy := false
	for _, code := range u.M.Codes() {
		mayNeed := code == spirv.OpWGSLCall || ir.TraitsOf(code).Has(ir.Derivative)
		g.matters[code], needy = mayNeed || code == spirv.OpFunctionCall || ir.IsConstruct(code), needy || mayNeed
	}
	if !needy {
		return false
	}
	g.needs.Reset(0)
	for _, function := range u.Functions {
		if u.Stages(function)&stage != 0 && !g.isDoubtful {
			g.found, g.diverged = 0, false
			g.look(function, 0)
			g.needs.Set(function, g.found)
		}
	}
	return g.isDoubtful
}

// uniformNeeds is a set of kinds of op that WGSL wants in uniform control flow.
type uniformNeeds uint8

const (
	derivativeNeed uniformNeeds = 1 << iota
	barrierNeed
)

func needOf(m *ir.Module, op ir.Op) uniformNeeds {
	if m.Code(op) != spirv.OpWGSLCall {
		if m.Traits(op).Has(ir.Derivative) {
			return derivativeNeed
		}
		return 0
	}
	switch effects := unit.CallEffects(m, op); {
	case effects&builtin.Derives != 0:
		return derivativeNeed
	case effects&builtin.NeedsUniform == 0:
		return 0
	}
	if m.Type(op) == ir.Void {
		return barrierNeed
	}
	return 0 // a subgroup operation
}

// A Screen is a quick, conservative analysis: it doubts all control flow but what is plainly uniform.
type Screen struct {
	m       *ir.Module
	matters ir.CodeSet                    // the instructions that may have needs, or hold ops that do
	needs   ir.Table[ir.Op, uniformNeeds] // by function

	sought, found uniformNeeds
	isDoubtful    bool
	// diverged says that some invocations may have left the function, or a construct, early.
	diverged bool
}

// look goes through a region, inside the given number of constructs that may diverge.
func (g *Screen) look(region ir.Op, divergent int) {
	m := g.m
	for block := range m.Blocks(region) {
		for op := m.NextOf(m.FirstOp(block), &g.matters); op != 0; op = m.NextOf(m.Next(op), &g.matters) {
			var need uniformNeeds
			switch m.Code(op) {
			case spirv.OpSelection:
				g.look(op, divergent)
			case spirv.OpLoop:
				g.look(op, divergent+1)
			case spirv.OpFunctionCall:
				need = g.needs.Get(m.Arg(op, 0))
			default:
				need = needOf(m, op)
			}
			g.found |= need
			if g.isDoubtful = g.isDoubtful || need&g.sought != 0 && (divergent > 0 || g.diverged); g.isDoubtful {
				return
			}
		}
		last := m.LastOp(block)
		if len(m.Successors(last)) > 1 && !isPlainlyUniform(m, m.Arg(last, 0), maxScreenDepth) {
			divergent++
		}
		g.diverged = g.diverged || divergent > 0 && leavesRegion(m, last)
	}
}

// leavesRegion reports whether a terminator goes anywhere but to a block of its own region, or on from a merge block.
func leavesRegion(m *ir.Module, terminator ir.Op) bool {
	for _, edge := range m.Successors(terminator) {
		if m.Owner(edge.Block) != m.Parent(terminator) {
			return true
		}
	}
	return endsFunction(m, terminator)
}

func endsFunction(m *ir.Module, op ir.Op) bool {
	return m.Traits(op).Has(ir.Terminator) && m.Code(op) != spirv.OpMerge && len(m.Successors(op)) == 0
}

const maxScreenDepth = 5

// isPlainlyUniform reports whether v is a short expression of constants and memory that nothing writes.
func isPlainlyUniform(m *ir.Module, v ir.Value, depth int) bool {
	switch traits := m.Traits(v); {
	case traits.Has(ir.Constant | ir.SpecConstant):
		return true
	case m.Code(v) == spirv.OpGlobalVariable:
		return isReadOnlyGlobal(m, v)
	case depth == 0, !traits.Has(ir.Pure) && m.Code(v) != spirv.OpLoad, len(m.Args(v)) > 4:
		return false
	}
	for _, arg := range m.Args(v) {
		if !isPlainlyUniform(m, arg, depth-1) {
			return false
		}
	}
	return true
}

func isReadOnlyGlobal(m *ir.Module, global ir.Value) bool {
	switch m.Storage(global) {
	case spirv.StorageClassUniform, spirv.StorageClassUniformConstant, spirv.StorageClassPushConstant:
		return true
	case spirv.StorageClassStorageBuffer:
		return m.Decorations(global).Has(spirv.DecorationNonWritable)
	}
	return false
}
