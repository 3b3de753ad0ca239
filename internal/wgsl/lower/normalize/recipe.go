package normalize

import (
	"encoding/binary"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A recipe says how to compute some references again in another place, from
// globals and from inputs that can be passed or stored. Its steps are in postfix order.
type recipe struct {
	steps  []recipeStep
	inputs []ir.Value
	// sameFunction says that the other place sees the same Function variables, which are then no inputs.
	sameFunction bool
}

type recipeStep struct {
	code spirv.Op // OpNone for the value n, OpArgument for input n, or else an op with n operands
	typ  ir.Type
	n    uint32
}

// maxRecipeSteps bounds a recipe, since selections that share operands can double it at each level.
const maxRecipeSteps = 4096

// add appends the steps that give v. It returns the value that stands in the way, if there is one.
func (r *recipe) add(m *ir.Module, v ir.Value) (obstacle ir.Value) {
	for m.Code(v) == spirv.OpCopyObject && m.IsReference(m.Type(v)) {
		v = m.Arg(v, 0)
	}
	switch code := m.Code(v); {
	case len(r.steps) > maxRecipeSteps:
		return v
	case !m.IsReference(m.Type(v)):
		r.addInput(m, v, len(r.inputs))
	case code == spirv.OpGlobalVariable, code == spirv.OpUndef, code == spirv.OpConstantNull, r.sameFunction && m.IsWholeLocal(v):
		r.steps = append(r.steps, recipeStep{n: uint32(v)})
	case m.IsWholeLocal(v):
		at := 0
		for at < len(r.inputs) && r.inputs[at] != v {
			at++
		}
		r.addInput(m, v, at)
	case ir.IsAccessChain(code), code == spirv.OpPtrAccessChain, code == spirv.OpSampledImage, code == spirv.OpImage, code == spirv.OpSelect,
		code == spirv.OpLoad && m.Storage(m.Arg(v, 0)) == spirv.StorageClassUniformConstant:
		return r.addOp(m, v)
	default:
		return v
	}
	return 0
}

func (r *recipe) addInput(m *ir.Module, v ir.Value, at int) {
	if at == len(r.inputs) {
		r.inputs = append(r.inputs, v)
	}
	r.steps = append(r.steps, recipeStep{spirv.OpArgument, m.Type(v), uint32(at)})
}

// addOp keeps the constant indexes that choose a member or a resource. Any
// other index is an input, so that all elements of an array share one recipe.
func (r *recipe) addOp(m *ir.Module, op ir.Op) (obstacle ir.Value) {
	code, t := m.Code(op), m.Pointee(m.Arg(op, 0))
	for i, arg := range m.Args(op) {
		bits, constant := m.ScalarBits(arg)
		isIndex := ir.IsAccessChain(code) && i > 0 || code == spirv.OpPtrAccessChain && i > 1
		keep := isIndex && constant && (m.Kind(t) == ir.KindStruct || t == m.Pointee(m.Arg(op, 0)) && isResourceArray(m, m.Arg(op, 0)))
		if keep {
			r.steps = append(r.steps, recipeStep{n: uint32(m.Constant(m.Type(arg), bits))})
		} else if obstacle = r.add(m, arg); obstacle != 0 {
			return obstacle
		}
		if isIndex {
			t = m.Part(t, uint32(bits))
		}
	}
	r.steps = append(r.steps, recipeStep{code, m.Type(op), uint32(len(m.Args(op)))})
	return 0
}

// isResourceArray reports whether indexing a pointer chooses a descriptor.
func isResourceArray(m *ir.Module, pointer ir.Value) bool {
	return m.Storage(pointer) == spirv.StorageClassUniformConstant || m.Decorations(pointer).Has(spirv.DecorationBinding)
}

// key is equal for recipes that differ only in the values of their inputs.
func (r *recipe) key() string {
	key := make([]byte, 0, 12*len(r.steps))
	for _, step := range r.steps {
		for _, word := range [...]uint32{uint32(step.code), uint32(step.typ), step.n} {
			key = binary.LittleEndian.AppendUint32(key, word)
		}
	}
	return string(key)
}

// follow inserts the recipe's ops, and returns a value for each one that was added.
func (r *recipe) follow(b ir.Builder, inputs []ir.Value) []ir.Value {
	var stack []ir.Value
	for _, step := range r.steps {
		switch step.code {
		case spirv.OpNone:
			stack = append(stack, ir.Value(step.n))
		case spirv.OpArgument:
			stack = append(stack, inputs[step.n])
		default:
			rest := len(stack) - int(step.n)
			stack = append(stack[:rest], b.Op(step.code, step.typ, stack[rest:]...))
		}
	}
	return stack
}
