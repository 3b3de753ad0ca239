package dialect

import (
	"slices"
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A tosaRow has the rules that some ops of the TOSA set share. Each field but the first lists groups, with commas
// between them. A group names operands and properties as the grammar does, and the result "output".
type tosaRow struct {
	ops string
	// The members of a group have the same type, element type, rank or shape.
	types, elements, ranks, shapes string
	// The members of a group have the element type or the rank with which it starts.
	typed, ranked string
	// broadcast is one group, whose last member has the shape to which the others broadcast.
	broadcast string
}

func tosaRows() []tosaRow {
	const binary, unary, convolution = "input1 input2 output", "input1 output", "bias output, input input_zp, weight weight_zp"
	return []tosaRow{
		{ops: "ArgMax", typed: "number input, i32 output"},
		{ops: "AvgPool2D", elements: "input input_zp output output_zp", ranked: "4 input output, 1 input_zp output_zp", typed: "number input"},
		{ops: "MaxPool2D", elements: "input output", ranked: "4 input output", typed: "number input"},
		{ops: "Conv2D DepthwiseConv2D TransposeConv2D", elements: convolution, ranked: "4 input weight output, 1 bias input_zp weight_zp", typed: "number input weight output"},
		{ops: "Conv3D", elements: convolution, ranked: "5 input weight output, 1 bias input_zp weight_zp", typed: "number input weight output"},
		{ops: "FFT2D", types: "input_real input_imag", ranked: "3 input_real", typed: "float input_real"},
		{ops: "RFFT2D", ranked: "3 input_real", typed: "float input_real"},
		{ops: "MatMul", elements: "A A_zp B B_zp", ranked: "3 A B output, 1 A_zp B_zp", typed: "number A output"},
		{ops: "Clamp", types: "input output", elements: "input output min_val max_val", typed: "number input"},
		{ops: "Erf Sigmoid Tanh", types: "input output", typed: "float input"},

		{ops: "Add Sub Maximum Minimum", typed: "number input1"},
		{ops: "ArithmeticRightShift BitwiseAnd BitwiseOr BitwiseXor BitwiseNot Clz IntDiv LogicalLeftShift LogicalRightShift", typed: "integer input1"},
		{ops: "LogicalAnd LogicalOr LogicalXor LogicalNot", typed: "bool input1"},
		{ops: "Pow Ceil Cos Exp Floor Log Reciprocal Rsqrt Sin", typed: "float input1"},
		{ops: `Add ArithmeticRightShift BitwiseAnd BitwiseOr BitwiseXor IntDiv LogicalAnd LogicalLeftShift LogicalRightShift
			LogicalOr LogicalXor Maximum Minimum Pow Sub`, elements: "input1 input2, " + unary, ranks: binary, broadcast: binary},
		{ops: "Mul", elements: "input1 input2", ranks: binary, broadcast: binary, typed: "number input1 output, integer shift"},
		{ops: "Equal Greater GreaterEqual", elements: "input1 input2", ranks: binary, broadcast: binary, typed: "number input1, bool output"},
		{ops: "Select", elements: "input2 input3 output", ranks: "input1 input2 input3 output", broadcast: "input1 input2 input3 output", typed: "bool input1"},
		{ops: "Abs BitwiseNot Ceil Clz Cos Exp Floor Log LogicalNot Negate Reciprocal Reverse Rsqrt Sin", types: unary},
		{ops: "Negate", elements: "input1 input1_zp output output_zp"},
		{ops: "Table", shapes: unary, elements: "input1 table", ranked: "1 table", typed: "integer input1 output"},

		{ops: "ReduceAll ReduceAny", typed: "bool input"},
		{ops: "ReduceAll ReduceAny ReduceMax ReduceMin ReduceProduct ReduceSum", elements: "input output", ranks: "input output"},
		{ops: "Concat Pad Slice Tile Transpose", elements: unary, ranks: unary},
		{ops: "Pad", elements: "input1 pad_const output", typed: "i32 padding", ranked: "1 padding pad_const"},
		{ops: "Reshape", elements: unary, typed: "i32 shape", ranked: "1 shape"},
		{ops: "Slice", typed: "i32 start size", ranked: "1 start size"},
		{ops: "Tile", typed: "i32 multiples", ranked: "1 multiples"},
		{ops: "Gather", elements: "values output", typed: "i32 indices", ranked: "3 values output, 2 indices"},
		{ops: "Scatter", types: "values_in output", elements: "values_in input", typed: "i32 indices", ranked: "3 values_in input, 2 indices"},
		{ops: "Resize", typed: "number input output, i32 scale offset border", ranked: "4 input output, 1 scale offset border"},
		{ops: "Cast", shapes: "input output"},
		{ops: "Rescale", shapes: "input output", elements: "input input_zp, output output_zp", typed: "integer input output multiplier shift", ranked: "1 multiplier shift input_zp output_zp"},
	}
}

var tosaRules = sync.OnceValue(func() map[spirv.Op][]tosaRow {
	byOp := map[spirv.Op][]tosaRow{}
	for _, row := range tosaRows() {
		for name := range strings.FieldsSeq(row.ops) {
			code := opname.Op("spirv.Tosa." + name)
			byOp[code] = append(byOp[code], row)
		}
	}
	return byOp
})

var tosaElements = map[string]class{"bool": isBool, "i32": isInt32, "integer": isInt, "float": isAnyFloat, "number": isInt | isAnyFloat}

var tosaInstruction = rule{rest: &anything, out: &spirvType, place: inGraph, check: tosa}

func isTOSA(c *checker) *rule {
	if c.m.Code(c.op).Info().Set == spirv.SetTOSA {
		return &tosaInstruction
	}
	return nil
}

// tosaChecker checks one op of the TOSA set.
type tosaChecker struct {
	*checker
	// named has the types of the operands, the properties and the result. Only the input of a Concat has several.
	named map[string][]ir.Type
}

func tosa(c *checker) {
	m, code := c.m, c.m.Code(c.op)
	operands, args, properties := code.Info().Operands, m.Args(c.op), len(opdef.Of(code).Properties)
	if last := len(operands) - 1; len(args) <= last || len(args) > last+1 && operands[last].Quantifier != spirv.Variadic {
		c.opErrorf("expected %d operands, but found %d", len(operands)-properties, len(args)-properties)
	}
	t := tosaChecker{c, map[string][]ir.Type{"output": {c.out}}}
	for i, v := range args {
		if i >= properties && !c.is(m.Type(v), isTensor) {
			c.opErrorf("operand #%d must be %v, but got %v", i-properties, tensorText, m.Type(v))
		}
		name := operands[min(i, len(operands)-1)].Name
		t.named[name] = append(t.named[name], m.Type(v))
	}
	if isPair := t.named["input_real"] != nil; isPair && len(m.Members(c.out)) != 2 {
		c.opErrorf("result #0 must be a struct of two tensors, but got %v", c.out)
	} else if !isPair && !c.is(c.out, isTensor) {
		c.opErrorf("result #0 must be %v, but got %v", tensorText, c.out)
	}
	for _, row := range tosaRules()[code] {
		t.row(row)
	}
	if operands[0].Name == "axis" {
		axis, _ := m.ScalarBits(args[0])
		if shape := t.shape(m.Type(args[properties])); shape != nil && axis >= uint64(len(shape)) {
			c.opErrorf(failed+"axis attribute value should be lower than rank(%v)", operands[properties].Name)
		}
	}
}

// shape returns the sizes of a tensor, or nil if they are unknown.
func (t tosaChecker) shape(tensor ir.Type) []int64 {
	sizes, _ := t.m.Shape(tensor)
	return sizes
}

func (t tosaChecker) row(r tosaRow) {
	t.each(r.typed, "have elements of the kind", func(kind string, typ ir.Type) bool { return t.is(typ, tosaElements[kind]) })
	t.each(r.ranked, "have the rank", func(rank string, typ ir.Type) bool {
		return t.shape(typ) == nil || len(t.shape(typ)) == int(rank[0]-'0')
	})
	t.same(r.types, "type", func(a, b ir.Type) bool { return a == b })
	t.same(r.elements, "element type", func(a, b ir.Type) bool { return t.element(a) == t.element(b) })
	t.same(r.ranks, "rank", func(a, b ir.Type) bool {
		return t.shape(a) == nil || t.shape(b) == nil || len(t.shape(a)) == len(t.shape(b))
	})
	t.same(r.shapes, "shape", func(a, b ir.Type) bool { return slices.Equal(t.shape(a), t.shape(b)) })
	if names := strings.Fields(r.broadcast); len(names) > 0 && !t.broadcasts(names[:len(names)-1]) {
		t.opErrorf(failed+"the shape of %v are compatible for broadcasting and the broadcast shape is equal to the output shape", strings.Join(names[:len(names)-1], " and "))
	}
}

func (t tosaChecker) each(groups, what string, holds func(wanted string, typ ir.Type) bool) {
	for group := range strings.SplitSeq(groups, ", ") {
		wanted, names, _ := strings.Cut(group, " ")
		for name := range strings.FieldsSeq(names) {
			if typ := t.named[name][0]; !holds(wanted, typ) {
				t.opErrorf("'%v' must %v %v, but got %v", name, what, wanted, typ)
			}
		}
	}
}

func (t tosaChecker) same(groups, what string, alike func(a, b ir.Type) bool) {
	for group := range strings.SplitSeq(groups, ", ") {
		names := strings.Fields(group)
		for _, name := range names {
			if slices.ContainsFunc(t.named[name], func(typ ir.Type) bool { return !alike(t.named[names[0]][0], typ) }) {
				t.opErrorf(allOf+"%v} have same %v", strings.Join(names, ", "), what)
			}
		}
	}
}

// broadcasts reports whether, in each dimension, the inputs have the size 1 or that of the result, and one has the latter.
func (t tosaChecker) broadcasts(inputs []string) bool {
	for i, want := range t.shape(t.out) {
		reached := false
		for _, name := range inputs {
			size := int64(ir.Dynamic)
			if shape := t.shape(t.named[name][0]); i < len(shape) && want != ir.Dynamic {
				size = shape[i]
			}
			if size == want || size == ir.Dynamic {
				reached = true
			} else if size != 1 {
				return false
			}
		}
		if !reached {
			return false
		}
	}
	return true
}
