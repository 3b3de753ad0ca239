// Package simplify takes out what compilers add to a shader and a person would not write. No pass
// here is needed for a right translation, and none changes a result or the order of effects.
//
// It assumes that calls are specialized, so that every pointer is an access chain of a variable or a parameter.
package simplify

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Parameters is the pass pass-by-value. A function that only reads what a parameter points to takes the value.
//
//	fn f(p: ptr<function, vec2f>) { (*p).x }        fn f(p: vec2f) { p.x }
//	f(&param)                                       f(param)
//
// One that writes it where no caller looks takes the value too, and has a variable of its own.
// Nothing else can write that memory during the call: a pointer argument is a whole local variable, and none is given twice.
type Parameters struct {
	m *ir.Module

	needsPointer []bool  // by parameter of the function in hand
	reads        []ir.Op // its loads and access chains of parameters
	path         []uint32
}

// Run runs the pass.
func (p *Parameters) Run(u *unit.Unit) {
	p.m = u.M
	for call := range p.m.Each(spirv.OpFunctionCall) {
		for i := p.m.NumArgs(call) - 1; i > 0 && p.m.Code(p.m.Next(call)) == spirv.OpLoad; i-- { // copies out come first
			passInPlace(u, call, i)
		}
	}
	for _, function := range u.Functions {
		if slices.ContainsFunc(p.m.Params(function), p.isPointer) {
			p.convert(function)
		}
	}
	for call := range p.m.Each(spirv.OpFunctionCall) {
		p.loadArguments(call)
	}
}

func (p *Parameters) isPointer(v ir.Value) bool { return p.m.Kind(p.m.Type(v)) == ir.KindPointer }

// loadArguments gives a call the values that its callee has come to take.
func (p *Parameters) loadArguments(call ir.Op) {
	m := p.m
	for i, param := range m.Params(m.Arg(call, 0)) {
		if arg := m.Arg(call, i+1); p.isPointer(arg) && !p.isPointer(param) {
			m.SetArg(call, i+1, m.Before(call).Load(arg))
		}
	}
}

// convert changes the parameters of a function whose callees are done.
func (p *Parameters) convert(function ir.Op) {
	m := p.m
	p.needsPointer, p.reads = ir.Zeroed(p.needsPointer, len(m.Params(function))), p.reads[:0]
	for op := range m.Walk(function) {
		if m.Code(op) != spirv.OpFunctionCall {
			p.note(op, m.Arg(op, 0))
			continue
		}
		before := m.Prev(op)
		p.loadArguments(op)
		for load := m.Prev(op); load != before; load = m.Prev(load) {
			p.note(load, m.Arg(load, 0))
		}
		for _, arg := range m.Args(op)[1:] {
			p.note(op, arg)
		}
	}
	for _, op := range slices.Backward(p.reads) { // an access chain outlasts its users
		switch param := m.RootOf(m.Arg(op, 0)); {
		case p.needsPointer[m.Index(param)]:
		case m.Code(op) == spirv.OpLoad:
			p.path = readPart(m, op, param, p.path)
		default:
			m.Erase(op)
		}
	}
	for i, param := range m.Params(function) {
		switch {
		case !p.isPointer(param):
		case !p.needsPointer[i]:
			m.SetType(param, m.Pointee(param))
		case m.Kind(m.Pointee(param)) != ir.KindArray && p.isScratch(function, i):
			copyIn(m, function, param)
		}
	}
	m.RetypeFunction(function, m.ReturnType(function))
}

// isScratch reports whether no caller could see what a function writes through the parameter at index i: each gives it a
// variable that is set just before the call, and has no other use.
func (p *Parameters) isScratch(function ir.Op, i int) bool {
	m := p.m
	for call := range m.Uses(function) {
		if v := m.Arg(call.Op, i+1); m.Code(v) != spirv.OpVariable || !m.HasUses(v, 2) || !isStoreTo(m, touching(m, call.Op, m.Prev, v), v) {
			return false
		}
	}
	return true
}

// copyIn makes a parameter a value, with which a variable of the same name starts.
func copyIn(m *ir.Module, function ir.Op, param ir.Value) {
	b, name := m.AtStart(m.FirstBlock(function), param), m.Name(param)
	variable := b.Variable(name, m.Pointee(param), spirv.StorageClassFunction)
	m.ReplaceUses(param, variable)
	m.SetType(param, m.Pointee(param))
	if b.Store(variable, param); name != "" {
		m.SetName(param, name+"_in")
	}
}

// note records what op does with an operand, if that points into a parameter.
func (p *Parameters) note(op ir.Op, operand ir.Value) {
	m := p.m
	if !p.isPointer(operand) {
		return
	}
	switch param := m.RootOf(operand); {
	case m.Code(param) != spirv.OpArgument:
	case m.Code(op) == spirv.OpLoad, ir.IsAccessChain(m.Code(op)) && hasFixedIndexes(m, op):
		p.reads = append(p.reads, op)
	default: // it is written, or a compiler would copy the value to index it
		p.needsPointer[m.Index(param)] = true
	}
}

// hasFixedIndexes reports whether the indexes of an access chain are constants that are in range.
func hasFixedIndexes(m *ir.Module, chain ir.Op) bool {
	t := m.Pointee(m.Arg(chain, 0))
	for _, index := range m.Args(chain)[1:] {
		i, isConstant := m.ScalarBits(index)
		if !isConstant || i >= uint64(m.NumParts(t)) {
			return false
		}
		t = m.Part(t, uint32(i))
	}
	return true
}

// readPart turns a load through fixed indexes into the same part of a value that stands for the
// whole variable. It takes and returns scratch memory.
func readPart(m *ir.Module, load ir.Op, whole ir.Value, path []uint32) []uint32 {
	path = path[:0]
	for chain := m.Arg(load, 0); ir.IsAccessChain(m.Code(chain)); chain = m.Arg(chain, 0) {
		for _, index := range slices.Backward(m.Args(chain)[1:]) {
			i, _ := m.ScalarBits(index)
			path = append(path, uint32(i))
		}
	}
	if slices.Reverse(path); len(path) == 0 {
		m.MakeCopy(load, whole)
	} else {
		m.Rewrite(load, spirv.OpCompositeExtract, m.Type(load), []ir.Value{whole}, path)
	}
	return path
}
