package uniformity

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// This file rewrites what decides a barrier into forms that WGSL's analysis can see through.

// localizePrivate turns a Private variable into a variable of each entry
// function. A function that writes it is passed a pointer, and one that only
// reads it a value, since a call in non-uniform flow taints what it could write.
// It reports false, and changes nothing, if some function has no room for a parameter.
//
//	var<private> id: vec3u;              fn f(id: vec3u) { ... id.x ... }
//	fn f() { ... id.x ... }
func localizePrivate(u *unit.Unit, global ir.Value) bool {
	m := u.M
	if slices.ContainsFunc(u.Functions, func(function ir.Op) bool { return len(m.Params(function)) >= webgpu.MaxParameters-1 }) {
		return false
	}
	locals := map[ir.Op]ir.Value{} // by function
	for _, function := range u.Functions {
		used, written := usesPrivate(m, function, global, locals)
		if !used {
			continue
		}
		locals[function] = declareLocal(u, function, global, written)
		for op := range m.Walk(function) {
			if len(m.Args(op)) > 0 {
				redirectToLocal(m, op, global, locals[function], locals)
			}
		}
	}
	return true
}

// usesPrivate reports what a function does with a global, given the locals of its callees.
func usesPrivate(m *ir.Module, function ir.Op, global ir.Value, locals map[ir.Op]ir.Value) (used, written bool) {
	for op := range m.Walk(function) {
		switch m.Code(op) {
		case spirv.OpLoad, spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
			used = used || m.Arg(op, 0) == global
		case spirv.OpStore:
			written = written || m.RootOf(m.Arg(op, 0)) == global
		case spirv.OpFunctionCall:
			local := locals[m.Arg(op, 0)]
			used, written = used || local != 0, written || m.Code(local) == spirv.OpArgument
		}
	}
	return used || written, written
}

// declareLocal returns what stands for a global in a function: a pointer parameter or a variable.
func declareLocal(u *unit.Unit, function ir.Op, global ir.Value, written bool) ir.Value {
	m, t := u.M, u.M.Pointee(global)
	b := m.AtStart(m.FirstBlock(function), global)
	if slices.ContainsFunc(u.Entries, func(entry unit.Entry) bool { return entry.Function == function }) {
		local := b.Variable(m.Name(global), t, spirv.StorageClassFunction)
		m.SetArgs(local, m.Args(global)...)
		return local
	}
	if written {
		t = m.Pointer(t, spirv.StorageClassFunction)
	}
	local := m.AddParam(function, t)
	m.SetName(local, m.Name(global))
	m.RetypeFunction(function, m.ReturnType(function))
	if !written {
		param := local
		local = b.Variable(m.Name(global), t, spirv.StorageClassFunction)
		b.Store(local, param)
	}
	return local
}

func redirectToLocal(m *ir.Module, op ir.Op, global, local ir.Value, locals map[ir.Op]ir.Value) {
	if m.Arg(op, 0) == global {
		m.SetArg(op, 0, local)
	}
	switch callee := locals[m.Arg(op, 0)]; {
	case ir.IsAccessChain(m.Code(op)) && m.RootOf(op) == local:
		m.SetType(op, m.Pointer(m.Pointee(op), spirv.StorageClassFunction))
	case m.Code(op) == spirv.OpFunctionCall && callee != 0:
		if m.Code(callee) != spirv.OpArgument {
			local = m.Before(op).Load(local)
		}
		m.SetArgs(op, append(slices.Clone(m.Args(op)), local)...)
	}
}

// maxBroadcastSize bounds the workgroup memory that is added for one type.
const maxBroadcastSize = 64

// makeLoadsUniform rewrites loads that all invocations make together, from one
// address. Without a data race they all get one value, so one may load for all.
//
//	n = count;                      n = workgroupUniformLoad(&count);
//	n = buffer.count;               if local_index == 0 { broadcast = buffer.count; }
//	                                n = workgroupUniformLoad(&broadcast);
func makeLoadsUniform(u *unit.Unit, loads []ir.Op, index *localIndex) {
	m := u.M
	broadcasts := map[ir.Type]ir.Value{}
	for _, load := range loads {
		b, t, pointer := m.Before(load), m.Type(load), m.Arg(load, 0)
		if m.Code(load) != spirv.OpLoad || m.Storage(pointer) != spirv.StorageClassWorkgroup || m.PointsToLane(pointer) { // which has no address in WGSL
			globals := m.Before(m.RootOf(pointer))
			if broadcasts[t] == 0 {
				broadcasts[t] = globals.Variable("broadcast", t, spirv.StorageClassWorkgroup)
			}
			if m.Code(load) != spirv.OpLoad {
				// An atomic may differ without a race. Once all have arrived, each could have seen the same value.
				barrier := builtin.StorageBarrier
				if m.Storage(pointer) == spirv.StorageClassWorkgroup {
					barrier = builtin.WorkgroupBarrier
				}
				unit.Barrier(b, barrier, false)
			}
			when(b, index.isFirst(b), func(b ir.Builder) { b.Store(broadcasts[t], b.OpLits(m.Code(load), t, m.Args(load), m.Lits(load)...)) })
			pointer = broadcasts[t]
		}
		uniform := u.Call(b, builtin.WorkgroupUniformLoad, t, pointer)
		m.CopyNotes(uniform, load)
		m.Replace(load, uniform)
	}
}

// A localIndex lets any function of a compute shader tell the first invocation from the others.
type localIndex struct {
	u        *unit.Unit
	variable ir.Value
}

func (x *localIndex) isFirst(b ir.Builder) ir.Value {
	m := x.u.M
	if x.variable == 0 {
		x.variable = m.AtStart(m.Body(), m.Root).Variable("local_index", ir.U32, spirv.StorageClassPrivate)
	}
	return b.Op(spirv.OpIEqual, ir.Bool, b.Load(x.variable), m.ConstU32(0))
}

// set has the entry points store it, if it is used.
func (x *localIndex) set() {
	m := x.u.M
	for _, entry := range x.u.Entries {
		if function := entry.Function; entry.Stage == webgpu.Compute && x.variable != 0 {
			m.AtStart(m.FirstBlock(function), function).Store(x.variable, unit.BuiltInParameter(m, function, spirv.BuiltInLocalInvocationIndex, "local_invocation_index"))
		}
	}
}
