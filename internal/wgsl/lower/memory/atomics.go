package memory

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// This file is the part of lower-memory that turns atomic instructions into WGSL's functions:
//
//	OpAtomicSMin on an atomic<i32>     atomicMin(&a, v)
//	OpAtomicCompareExchange            atomicCompareExchangeWeak, again while it fails without cause
//	OpAtomicFAddEXT                    the same, again until nobody came between the load and the exchange

// An atomicRule says how to do an instruction that reads, changes and writes.
type atomicRule struct {
	function builtin.Function // WGSL's, if it has one
	scalar   ir.Type          // what the atomic must hold for that, if it matters
	combine  spirv.Op         // what gives the new value where the function will not do
}

func atomicRuleOf(code spirv.Op) atomicRule {
	switch code {
	case spirv.OpAtomicLoad:
		return atomicRule{function: builtin.AtomicLoad}
	case spirv.OpAtomicStore:
		return atomicRule{function: builtin.AtomicStore}
	case spirv.OpAtomicExchange:
		return atomicRule{function: builtin.AtomicExchange}
	case spirv.OpAtomicCompareExchange, spirv.OpAtomicCompareExchangeWeak:
		return atomicRule{function: builtin.AtomicCompareExchangeWeak}
	case spirv.OpAtomicIAdd, spirv.OpAtomicIIncrement:
		return atomicRule{function: builtin.AtomicAdd}
	case spirv.OpAtomicISub, spirv.OpAtomicIDecrement:
		return atomicRule{function: builtin.AtomicSub}
	case spirv.OpAtomicAnd:
		return atomicRule{function: builtin.AtomicAnd}
	case spirv.OpAtomicOr:
		return atomicRule{function: builtin.AtomicOr}
	case spirv.OpAtomicXor:
		return atomicRule{function: builtin.AtomicXor}
	case spirv.OpAtomicSMin:
		return atomicRule{builtin.AtomicMin, ir.S32, spirv.OpGLSMin}
	case spirv.OpAtomicUMin:
		return atomicRule{builtin.AtomicMin, ir.U32, spirv.OpGLUMin}
	case spirv.OpAtomicSMax:
		return atomicRule{builtin.AtomicMax, ir.S32, spirv.OpGLSMax}
	case spirv.OpAtomicUMax:
		return atomicRule{builtin.AtomicMax, ir.U32, spirv.OpGLUMax}
	case spirv.OpAtomicFAddEXT:
		return atomicRule{scalar: ir.F32, combine: spirv.OpFAdd}
	case spirv.OpAtomicFMinEXT:
		return atomicRule{scalar: ir.F32, combine: spirv.OpGLNMin}
	case spirv.OpAtomicFMaxEXT:
		return atomicRule{scalar: ir.F32, combine: spirv.OpGLNMax}
	}
	return atomicRule{}
}

func (l *Lowering) atomicScalar(pointer ir.Value) ir.Type {
	return l.m.Elem(l.m.Pointee(pointer))
}

func (l *Lowering) atomicLoad(b ir.Builder, pointer ir.Value) ir.Value {
	return l.u.Call(b, builtin.AtomicLoad, l.atomicScalar(pointer), pointer)
}

func (l *Lowering) atomicStore(b ir.Builder, pointer, v ir.Value) {
	l.u.Call(b, builtin.AtomicStore, ir.Void, pointer, b.Bitcast(l.atomicScalar(pointer), v))
}

func (l *Lowering) atomicCall(b ir.Builder, function builtin.Function, pointer, v ir.Value) ir.Value {
	scalar := l.atomicScalar(pointer)
	return l.u.Call(b, function, scalar, pointer, b.Bitcast(scalar, v))
}

// lowerAtomic inserts what an atomic instruction other than a load or a store does at p, and returns the old value.
func (l *Lowering) lowerAtomic(b ir.Builder, op ir.Op, p place) ir.Value {
	m, code := l.m, l.m.Code(op)
	var pointer ir.Value
	switch l.kindOf(p) {
	case asWords:
		pointer = l.wordPointer(b, p)
	case asWrapped:
		pointer = b.Access(p.root, l.unwrap(p).path...)
	default:
		pointer = b.Access(p.root, p.path...)
	}
	scalar, rule := l.atomicScalar(pointer), atomicRuleOf(code)
	const valueArg = 3 // after the pointer, the scope and the semantics
	switch {
	case code == spirv.OpAtomicCompareExchange, code == spirv.OpAtomicCompareExchangeWeak:
		return l.compareExchange(b, pointer, b.Bitcast(scalar, m.Arg(op, valueArg+2)), b.Bitcast(scalar, m.Arg(op, valueArg+1)))
	case code == spirv.OpAtomicIIncrement, code == spirv.OpAtomicIDecrement:
		return l.atomicCall(b, rule.function, pointer, m.Constant(scalar, 1))
	case rule.scalar == 0, rule.scalar == scalar:
		return l.atomicCall(b, rule.function, pointer, m.Arg(op, valueArg))
	}
	operand := b.Bitcast(rule.scalar, m.Arg(op, valueArg))
	return retryUntil(b, op, l.atomicLoad(b, pointer), func(body ir.Builder, expected ir.Value) (done, next, result ir.Value) {
		changed := body.Op(rule.combine, rule.scalar, body.Bitcast(rule.scalar, expected), operand)
		found := l.compareExchange(body, pointer, expected, body.Bitcast(scalar, changed))
		return body.Op(spirv.OpIEqual, ir.Bool, found, expected), found, found
	})
}

// maxFragmentAttempts bounds failures without cause in a fragment shader, where
// a helper invocation, which never writes, would otherwise try for ever.
const maxFragmentAttempts = 1024

// compareExchange is the strong compare-exchange.
func (l *Lowering) compareExchange(b ir.Builder, pointer, expected, v ir.Value) ir.Value {
	m, scalar := l.m, l.atomicScalar(pointer)
	var attempts ir.Value
	if l.u.Stages(m.Function(l.current))&webgpu.Fragment != 0 {
		attempts = m.ConstU32(0)
	}
	return retryUntil(b, l.current, attempts, func(body ir.Builder, attempts ir.Value) (done, next, result ir.Value) {
		outcome := l.u.Call(body, builtin.AtomicCompareExchangeWeak, l.exchangeResult(scalar), pointer, expected, v)
		found := body.Extract(outcome, 0)
		done = body.Op(spirv.OpLogicalOr, ir.Bool, body.Extract(outcome, 1), body.Op(spirv.OpINotEqual, ir.Bool, found, expected))
		if attempts != 0 {
			next = body.Op(spirv.OpIAdd, ir.U32, attempts, m.ConstU32(1))
			done = body.Op(spirv.OpLogicalOr, ir.Bool, done, body.Op(spirv.OpIEqual, ir.Bool, next, m.ConstU32(maxFragmentAttempts)))
		}
		return done, next, found
	})
}

// exchangeResult returns the struct that atomicCompareExchangeWeak gives, which WGSL declares itself.
func (l *Lowering) exchangeResult(scalar ir.Type) ir.Type {
	t := l.m.NewStruct()
	l.m.SetStruct(t, ir.Struct{Name: "__atomic_compare_exchange_result", Members: []ir.Member{{Name: "old_value", Type: scalar}, {Name: "exchanged", Type: ir.Bool}}})
	return t
}

// retryUntil inserts a loop that makes an attempt until one is done, and returns
// its result. Each attempt hands a state to the next, unless initial is zero.
func retryUntil(b ir.Builder, cause ir.Op, initial ir.Value, attempt func(body ir.Builder, state ir.Value) (done, next, result ir.Value)) ir.Value {
	m := b.M
	loop := b.OpLits(spirv.OpLoop, 0, nil, 0)
	entry, header, inside, latch, merge := m.AddBlock(loop), m.AddBlock(loop), m.AddBlock(loop), m.AddBlock(loop), m.AddBlock(loop)
	var state ir.Value
	carried := 0
	if initial != 0 {
		state, carried = m.AddBlockArg(header, m.Type(initial)), 1
	}
	m.AtEnd(entry, cause).Branch(header, []ir.Value{initial}[:carried]...)
	m.AtEnd(header, cause).Branch(inside)

	body := m.AtEnd(inside, cause)
	done, next, result := attempt(body, state)
	branch := body.Op(spirv.OpBranchConditional, 0, done)
	m.AddSuccessor(branch, merge, result)
	m.AddSuccessor(branch, latch)
	m.AtEnd(latch, cause).Branch(header, []ir.Value{next}[:carried]...)
	m.AtEnd(merge, cause).Op(spirv.OpMerge, 0, m.AddBlockArg(merge, m.Type(result)))
	return m.AddResult(loop, m.Type(result))
}
