package flow

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// LowerKills turns OpKill and OpTerminateInvocation into WGSL's discard, after
// which the invocation goes on with no effect. That is the same unless it meets
// a loop, which may never end for it, or a subgroup operation. Only then does it return too:
//
//	fn f() { if c { kill } }         fn f() { if c { discarded = true; discard; return } }
//	fn g() { f(); loop { … } }   →   fn g() { f(); if discarded { return } loop { … } }
func LowerKills(u *unit.Unit) unit.Preserved {
	m := u.M
	if !m.MayHave(spirv.OpKill, spirv.OpTerminateInvocation) {
		return unit.PreservedReachability
	}
	k := killLowering{u: u, functions: make(map[ir.Op]*killer, len(u.Functions))}
	for _, function := range u.Functions {
		k.functions[function] = k.summarize(function)
	}
	for _, function := range slices.Backward(u.Functions) {
		if k.functions[function].kills {
			k.rewrite(function)
		}
	}
	return unit.PreservedUnless(k.flag != 0)
}

type killLowering struct {
	u         *unit.Unit
	functions map[ir.Op]*killer
	flag      ir.Value
}

// killer is what a function does, with those that it calls.
type killer struct {
	sites        []ir.Op // its kills, and its calls of functions that kill
	kills, loops bool
	returns      bool // it must return when it kills
	reports      bool // and set the flag, so that its caller can too
}

func isKill(code spirv.Op) bool { return code == spirv.OpKill || code == spirv.OpTerminateInvocation }

func (k *killLowering) summarize(function ir.Op) *killer {
	m, f := k.u.M, &killer{}
	loops := false // in this statement of the entry block; all that follows that block counts as one
	note := func(op ir.Op) {
		var callee killer
		if m.Code(op) == spirv.OpFunctionCall {
			callee = *k.functions[m.Arg(op, 0)]
		}
		if callee.kills || isKill(m.Code(op)) {
			f.kills, f.sites = true, append(f.sites, op)
		}
		loops = loops || callee.loops || m.Code(op) == spirv.OpLoop
	}
	for b := range m.Blocks(function) {
		for op := m.NextOf(m.FirstOp(b), &mayKillOrLoop); op != 0; op = m.NextOf(m.Next(op), &mayKillOrLoop) {
			killedBefore := f.kills
			loops = loops && b != m.FirstBlock(function)
			note(op)
			noteInside(m, op, note)
			f.loops = f.loops || loops
			// A function that is called by itself sees to its own loops.
			f.returns = f.returns || loops && (killedBefore || f.kills && m.Code(op) != spirv.OpFunctionCall)
		}
	}
	f.returns = f.returns || k.u.Features&webgpu.Subgroups != 0
	return f
}

func (k *killLowering) rewrite(function ir.Op) {
	m, f := k.u.M, k.functions[function]
	leave := func(b ir.Builder) {
		switch result := m.ReturnType(function); {
		case !f.returns:
			b.Op(spirv.OpUnreachable, 0) // control may go anywhere from here
		case result == ir.Void:
			b.Op(spirv.OpReturn, 0)
		default:
			b.Op(spirv.OpReturnValue, 0, m.Undef(result))
		}
	}
	for _, op := range f.sites {
		switch {
		case isKill(m.Code(op)):
			b := m.Before(op)
			if f.reports {
				b.Store(k.flag, m.ConstBool(true))
			}
			b.Op(spirv.OpDemoteToHelperInvocation, 0)
			leave(b)
			m.Erase(op)
		case f.returns:
			if k.flag == 0 {
				k.flag = m.AtStart(m.Body(), op).Variable("discarded", ir.Bool, spirv.StorageClassPrivate)
			}
			callee, b := k.functions[m.Arg(op, 0)], m.After(op)
			callee.returns, callee.reports = true, true
			leave(b.IfThen(b.Load(k.flag)))
		}
	}
}

var mayKillOrLoop = ir.CodeSet{
	spirv.OpKill: true, spirv.OpTerminateInvocation: true, spirv.OpFunctionCall: true, spirv.OpSelection: true, spirv.OpLoop: true,
}

// noteInside calls note for the ops in a region that may kill or loop.
func noteInside(m *ir.Module, region ir.Op, note func(ir.Op)) {
	for b := m.FirstBlock(region); b != 0; b = m.NextBlock(b) {
		for op := m.NextOf(m.FirstOp(b), &mayKillOrLoop); op != 0; op = m.NextOf(m.Next(op), &mayKillOrLoop) {
			note(op)
			noteInside(m, op, note)
		}
	}
}
