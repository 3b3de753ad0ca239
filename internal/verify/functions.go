package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// functionFacts is what the entry points that reach a function must allow for.
type functionFacts struct {
	op     ir.Op
	limits span // in Verifier.limits
	entry  bool
	called bool
	// checkedFor is the stage that was last found able to run it, with all that it calls.
	checkedFor stages
}

type span struct{ start, end int }

func (v *Verifier) factsOf(function ir.Op) *functionFacts {
	return &v.functions[v.globals[v.values[function].global].index]
}

func (v *Verifier) functionDeclaration() {
	m := v.m
	if m.Kind(v.result) != ir.KindFunction {
		v.fail("its type must be a function type, but is %s", v.show(v.result))
	}
	v.useType(v.result)
	v.needBits(spirv.KindFunctionControl, m.Lit(v.op, 0))
	v.decorations(v.op)
	inputs, _ := m.Signature(v.result)
	params := m.Params(v.op)
	if len(params) != len(inputs) {
		v.fail("its type has %d parameters, but it has %d", len(inputs), len(params))
	}
	for i, param := range params {
		if m.Type(param) != inputs[i] {
			v.fail("parameter %d must be %s as its type says, but is %s", i+1, v.show(inputs[i]), v.show(m.Type(param)))
		}
	}
	if imported := v.isImported(v.op); imported != (m.FirstBlock(v.op) == 0) {
		v.fail("a function must either have a body or be imported with LinkageAttributes")
	}
	v.globalOf(v.op).index = uint32(len(v.functions))
	v.functions = append(ir.Grow(v.functions, 1), functionFacts{op: v.op})
}

func (v *Verifier) functionBody(function ir.Op) {
	if v.m.FirstBlock(function) == 0 {
		return
	}
	v.function, v.constructs, v.edges, v.distant = function, v.constructs[:0], ir.Zeroed(v.edges, 1), v.distant[:0]
	f := v.factsOf(function)
	v.graph.Record(function)
	f.limits.start = len(v.limits)
	v.region(construct{op: function})
	v.distantUses()
	f.limits.end = len(v.limits)
	for _, global := range v.graph.References(function) {
		v.homes[global] = 0
	}
	v.function = 0
}

// The rules of calls and returns.
var (
	call        = rule{takes: calleeAndValues, more: (*Verifier).call}
	returnVoid  = rule{more: (*Verifier).returnVoid}
	returnValue = rule{more: (*Verifier).returnValue}
	plain       = rule{}
)

func (v *Verifier) call() {
	m, callee := v.m, v.arg(0)
	if v.globalOf(callee).index == 0 {
		v.fail("it must call a function, but %s is none", m.Label(callee))
	}
	v.graph.Refer(v.function, callee)
	v.factsOf(callee).called = true
	v.expectResultType(m.ReturnType(callee))
	inputs, _ := m.Signature(m.Type(callee))
	if len(inputs) != v.numArgs-1 {
		v.fail("%s takes %d arguments, but is given %d", m.Label(callee), len(inputs), v.numArgs-1)
	}
	for i, t := range inputs {
		v.expectType(i+1, t)
		if f := &v.types[t]; f.is&pointer != 0 && f.holds&holdsLogicalPointer != 0 {
			v.pointerArgument(v.arg(i + 1))
		}
	}
}

// pointerArgument checks a logical pointer that is passed to a function.
func (v *Verifier) pointerArgument(arg ir.Value) {
	switch storage := v.m.Storage(arg); storage {
	case spirv.StorageClassUniformConstant:
		return
	case spirv.StorageClassStorageBuffer:
		v.need("passing a pointer into StorageBuffer", spirv.CapabilityVariablePointersStorageBuffer)
		return
	case spirv.StorageClassWorkgroup:
		if v.may(spirv.CapabilityVariablePointers) {
			return
		}
	case spirv.StorageClassFunction, spirv.StorageClassPrivate, spirv.StorageClassAtomicCounter, spirv.StorageClassTileImageEXT:
	default:
		v.fail("a pointer into %s, such as %s, cannot be passed to a function", storage, v.m.Label(arg))
	}
	if v.kindOfTarget(arg)&onMemory == 0 {
		v.fail("the pointer argument %s must be a whole variable or a parameter", v.m.Label(arg))
	}
}

func (v *Verifier) returnVoid() {
	if t := v.m.ReturnType(v.function); t != ir.Void {
		v.fail("it returns nothing, but the function must return %s", v.show(t))
	}
}

func (v *Verifier) returnValue() {
	t := v.m.ReturnType(v.function)
	if t == ir.Void {
		v.fail("it returns %s, but the function must return nothing", v.show(v.operand(0)))
	}
	if v.expectType(0, t); v.types[t].is&pointer != 0 {
		v.variablePointer(t)
	}
}
