package wgsl

import (
	"iter"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/legalize"
)

func (w *writer) openIf(needed bool) bool {
	if needed {
		w.char('(')
	}
	return needed
}

func (w *writer) closeIf(opened bool) {
	if opened {
		w.char(')')
	}
}

// value writes a use of v in a context that binds as tightly as given.
func (w *writer) value(v ir.Value, context precedence) {
	m, info := w.m, w.values.At(v)
	if info.form == inline {
		w.expression(v, context)
		return
	}
	switch code := m.Code(v); code {
	case spirv.OpConstant:
		w.literal(m.Type(v), m.Bits(v), false, context)
	case spirv.OpConstantNull, spirv.OpUndef:
		w.zero(m.Type(v))
	case spirv.OpConstantComposite, spirv.OpConstantCompositeReplicateEXT,
		spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeReplicateEXT:
		w.composite(v, m.Type(v))
	default:
		name := w.values.Get(w.variableOf(v)).name
		if name == 0 {
			w.fail(diag.Unsupported, "WGSL cannot use %s here", m.Describe(v))
		}
		w.name(name)
	}
}

// variableOf returns the value whose name v goes by.
func (w *writer) variableOf(v ir.Value) ir.Value {
	for w.values.Get(v).link != 0 && w.m.Code(v) != spirv.OpVariable {
		v = w.values.Get(v).link
	}
	return v
}

func (w *writer) zero(t ir.Type) {
	if kind := w.m.Kind(t); kind == ir.KindBool || kind == ir.KindInt || kind == ir.KindFloat {
		w.literal(t, 0, false, primary)
		return
	}
	w.typeName(t)
	w.text("()")
}

// valueAs writes v as type t, which differs from its own at most in signedness.
func (w *writer) valueAs(v ir.Value, t ir.Type, context precedence) {
	switch m := w.m; {
	case m.Type(v) == t:
		w.value(v, context)
	case m.Code(v) == spirv.OpConstant:
		w.literal(t, m.Bits(v), false, context)
	case m.Code(v) == spirv.OpConstantComposite:
		w.composite(v, t)
	default:
		w.typeName(t)
		w.char('(')
		w.value(v, anything)
		w.char(')')
	}
}

// expression writes what op computes.
func (w *writer) expression(op ir.Op, context precedence) {
	m := w.m
	switch code, args := m.Code(op), m.Args(op); code {
	case spirv.OpLoad:
		w.place(args[0], context)
	case spirv.OpFunctionCall:
		w.name(w.values.Get(args[0]).name)
		w.arguments(args[1:], false)
	case spirv.OpWGSLCall:
		w.literalString(m.Lits(op)[1:])
		w.arguments(args, len(args) > 0 && w.allFold(args) && !legalize.IsHelperCall(m, op))
	case spirv.OpCompositeConstruct:
		w.typeName(m.Type(op))
		w.arguments(w.constructorArgs(op), false)
	case spirv.OpCompositeExtract:
		w.value(args[0], primary)
		w.path(m.Type(args[0]), m.Lits(op))
	case spirv.OpVectorExtractDynamic:
		w.value(args[0], primary)
		w.index(m.Type(args[0]), args[1])
	case spirv.OpVectorShuffle:
		w.shuffle(op, context)
	case spirv.OpSelect:
		w.text("select")
		w.arguments([]ir.Value{args[2], args[1], args[0]}, false)
	case spirv.OpBitcast:
		w.bitcast(m.Type(op), args[0], context)
	case spirv.OpArrayLength:
		w.text("arrayLength(&")
		w.place(args[0], primary)
		w.step(m.Pointee(args[0]), m.Lit(op, 0))
		w.char(')')
	default:
		w.operation(op, operatorOf(code), context)
	}
}

// arguments writes a list in parentheses. It can keep the first from being folded.
func (w *writer) arguments(args []ir.Value, atRuntime bool) {
	w.char('(')
	for i, v := range args {
		w.comma(i)
		switch t := w.m.Type(v); {
		case w.m.Kind(t) == ir.KindPointer:
			w.pointer(v)
		case i == 0 && atRuntime:
			w.operand(v, t, true, anything)
		case i+1 < len(args) && t >= ir.Bool && t < ir.U32:
			w.value(v, unary) // or "a < b, c > d" would read as a template list
		default:
			w.value(v, anything)
		}
	}
	w.char(')')
}

func (w *writer) constructorArgs(op ir.Op) []ir.Value {
	m := w.m
	args := m.Args(op)
	if len(args) > 1 && len(args) == m.Lanes(m.Type(op)) && isSplat(args) {
		return args[:1]
	}
	return args
}

func (w *writer) bitcast(t ir.Type, v ir.Value, context precedence) {
	m := w.m
	if from := m.Type(v); from == t || w.isInteger(from) && w.isInteger(t) {
		w.valueAs(v, t, context)
		return
	}
	w.text("bitcast<")
	w.typeName(t)
	w.text(">(")
	w.operand(v, m.Type(v), w.folds(v), anything)
	w.char(')')
}

func (w *writer) isInteger(t ir.Type) bool { return t >= ir.U32 && t < ir.F32 }

// withSign returns the integer type t with the signedness of another, and any other t as it is.
func (w *writer) withSign(t, like ir.Type) ir.Type {
	if !w.isInteger(t) || !w.isInteger(like) {
		return t
	}
	return like&^3 | t&3 // each scalar is followed by its three vectors
}

// signOf returns an integer type that has the signedness with which op reads its operands.
func (w *writer) signOf(op ir.Op, o *operator) ir.Type {
	switch o.sign {
	case signed:
		return ir.S32
	case unsigned:
		return ir.U32
	case likeFirst:
		return w.m.Type(w.m.Arg(op, 0))
	}
	return w.m.Type(op)
}

// operation writes op by a row of the table of operators.
func (w *writer) operation(op ir.Op, o *operator, context precedence) {
	m := w.m
	args, sign := m.Args(op), w.signOf(op, o)
	result := w.withSign(m.Type(op), sign)
	if result != m.Type(op) {
		w.typeName(m.Type(op))
	}
	opened := w.openIf(result != m.Type(op) || o.binds < context)
	guarded := w.unfoldable(op, o)
	operand := func(i int, context precedence) {
		like := sign
		if o.traits&counted != 0 && i >= max(len(args)-2, 1) {
			like = ir.U32
		}
		w.operand(args[i], w.withSign(m.Type(args[i]), like), guarded&(1<<i) != 0, context)
	}
	switch o.syntax {
	case prefix:
		w.text(o.text)
		operand(0, primary)
	case infix:
		text, left, right := w.infixForm(op, o)
		operand(0, left)
		w.char(' ')
		w.text(text)
		w.char(' ')
		operand(1, right)
	default:
		if w.text(o.text); o.syntax == conversion {
			w.typeName(result)
		}
		w.char('(')
		for i := range args {
			w.comma(i)
			operand(i, anything)
		}
		w.char(')')
	}
	w.closeIf(opened)
}

// infixForm returns an operator's text, and the contexts of its operands.
func (w *writer) infixForm(op ir.Op, o *operator) (text string, left, right precedence) {
	m := w.m
	switch code := m.Code(op); {
	case o.binds == relational:
		return o.text, additive, additive
	case o.binds != anything:
		return o.text, o.binds, o.binds + 1
	case code != spirv.OpLogicalAnd && code != spirv.OpLogicalOr:
		return o.text, unary, unary
	case m.Type(op) != ir.Bool:
		return o.text[1:], unary, unary
	case m.Code(m.Arg(op, 0)) == code:
		return o.text, anything, relational
	}
	return o.text, relational, relational
}

// opposites pairs the comparisons of which exactly one holds.
var opposites = [...][2]spirv.Op{
	{spirv.OpIEqual, spirv.OpINotEqual},
	{spirv.OpSLessThan, spirv.OpSGreaterThanEqual}, {spirv.OpSGreaterThan, spirv.OpSLessThanEqual},
	{spirv.OpULessThan, spirv.OpUGreaterThanEqual}, {spirv.OpUGreaterThan, spirv.OpULessThanEqual},
}

// condition writes a scalar boolean, or its negation.
func (w *writer) condition(v ir.Value, holds bool) {
	if holds {
		w.value(v, anything)
		return
	}
	if code := w.m.Code(v); w.values.Get(v).form == inline {
		if code == spirv.OpLogicalNot {
			w.value(w.m.Arg(v, 0), anything)
			return
		}
		for _, pair := range opposites {
			if code == pair[0] || code == pair[1] {
				w.operation(v, operatorOf(pair[0]+pair[1]-code), anything)
				return
			}
		}
	}
	w.char('!')
	w.value(v, primary)
}

const laneNames = "xyzw"

// swizzle is some lanes of one vector.
type swizzle struct {
	vector ir.Value
	lanes  [4]byte
	count  int
}

// swizzles yields the result of an OpVectorShuffle in as few pieces as can be.
func (w *writer) swizzles(op ir.Op) iter.Seq[swizzle] {
	return func(yield func(swizzle) bool) {
		m := w.m
		s := swizzle{vector: m.Arg(op, 0)}
		split := uint32(m.Lanes(m.Type(s.vector)))
		for _, lane := range m.Lits(op) {
			vector := m.Arg(op, 0)
			switch {
			case lane == ^uint32(0): // undefined, so any will do
				vector, lane = s.vector, 0
			case lane >= split:
				vector, lane = m.Arg(op, 1), lane-split
			}
			if vector != s.vector && s.count > 0 || s.count == len(s.lanes) {
				if !yield(s) {
					return
				}
				s.count = 0
			}
			s.vector, s.lanes[s.count] = vector, laneNames[lane%4]
			s.count++
		}
		yield(s)
	}
}

func (w *writer) shuffle(op ir.Op, context precedence) {
	m := w.m
	pieces, lanes := 0, len(m.Lits(op))
	for s := range w.swizzles(op) {
		if pieces == 0 && s.count < lanes {
			w.typeName(m.Type(op))
			w.char('(')
			context = primary
		}
		w.comma(pieces)
		pieces++
		if string(s.lanes[:s.count]) == laneNames[:min(m.Lanes(m.Type(s.vector)), 4)] {
			w.value(s.vector, context)
			continue
		}
		w.value(s.vector, primary)
		w.char('.')
		w.out = append(w.out, s.lanes[:s.count]...)
	}
	w.closeIf(pieces > 1)
}

// place writes the memory that a pointer points to.
func (w *writer) place(pointer ir.Value, context precedence) {
	m := w.m
	switch m.Code(pointer) {
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		args := m.Args(pointer)
		w.place(args[0], primary)
		t := m.Pointee(args[0])
		for _, index := range args[1:] {
			t = w.index(t, index)
		}
	case spirv.OpArgument:
		opened := w.openIf(context > unary)
		w.char('*')
		w.value(pointer, primary)
		w.closeIf(opened)
	default:
		w.value(pointer, primary)
	}
}

func (w *writer) pointer(v ir.Value) {
	if w.m.Code(v) == spirv.OpArgument {
		w.value(v, anything)
		return
	}
	w.char('&')
	w.place(v, primary)
}

// index selects a part of a composite of type t, and returns the type of the part.
func (w *writer) index(t ir.Type, index ir.Value) ir.Type {
	m := w.m
	const maxRuntimeIndex = 1 << 24
	count := uint64(max(m.NumParts(t), 1))
	if m.Kind(t) == ir.KindRuntimeArray {
		count = maxRuntimeIndex
	}
	if bits, ok := m.ScalarBits(index); ok && bits < count {
		return w.step(t, uint32(bits))
	}
	w.char('[')
	w.operand(index, m.Type(index), w.folds(index), anything)
	w.char(']')
	return m.Elem(t)
}

func (w *writer) path(t ir.Type, indexes []uint32) {
	for _, i := range indexes {
		t = w.step(t, i)
	}
}

func (w *writer) step(t ir.Type, i uint32) ir.Type {
	switch w.m.Kind(t) {
	case ir.KindStruct:
		w.char('.')
		w.member(t, i)
	case ir.KindVector:
		w.char('.')
		w.char(laneNames[i%4])
	default:
		w.char('[')
		w.number(i)
		w.char(']')
	}
	return w.m.Part(t, i)
}
