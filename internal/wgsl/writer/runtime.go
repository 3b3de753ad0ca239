package writer

import (
	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// WGSL evaluates what it can when it creates a shader or a pipeline, and rejects
// an overflow, a division by zero or the like even in code that never runs. SPIR-V
// does not. An operand that could cause this goes through a function that returns
// its argument, which compilers do not look into until they optimize. A let would
// do for Dawn, but naga sees through it.

// operand writes v as type t, at run time if so asked.
func (w *Writer) operand(v ir.Value, t ir.Type, atRuntime bool, context precedence) {
	if !atRuntime {
		w.valueAs(v, t, context)
		return
	}
	w.openRuntime(t)
	w.inContext(v, t, anything)
	w.char(')')
}

func (w *Writer) openRuntime(t ir.Type) {
	if info := &w.types[t]; !info.runtime {
		info.runtime = true
		w.runtimeTypes = append(w.runtimeTypes, t)
	}
	w.text(builtin.HelperPrefix + "runtime_")
	switch kind := w.m.Kind(t); {
	case kind == ir.KindArray || kind == ir.KindVector && w.m.Elem(t) == ir.Bool:
		w.number(uint32(t)) // their names are no identifiers
	default:
		w.typeName(t)
	}
	w.char('(')
}

func (w *Writer) runtimeFunctions(types []ir.Type) {
	for _, t := range types {
		w.line("fn ")
		w.openRuntime(t)
		w.text("x: ")
		w.typeName(t)
		w.text(") -> ")
		w.typeName(t)
		w.text(" { return x; }\n")
	}
}

// folding says whether a compiler may know v before the shader runs. The answer is maybe if
// that is only because of a variable that is declared with let, and could as well be with var.
func (w *Writer) folding(v ir.Value) answer {
	if known := w.values[v].folds; known != unknown {
		return known
	}
	return w.findFolding(v)
}

func (w *Writer) findFolding(v ir.Value) (result answer) {
	n := w.m.Node(v)
	switch code := n.Code(); {
	case roles[code] == other:
		result = answerOf(code == spirv.OpUndef || ir.TraitsOf(code).Has(ir.Constant|ir.SpecConstant))
	case w.values[n.First()].folds != no && (roles[code] == load || roles[code] == alias || w.isTotal(v, operatorOf(code))):
		result = w.allFolding(w.m.ArgsOf(n))
	default:
		result = no
	}
	w.values[v].folds = result
	return result
}

func (w *Writer) allFolding(values []ir.Value) answer {
	all := yes
	for _, v := range values {
		if all = min(all, w.folding(v)); all == no {
			break
		}
	}
	return all
}

// folds reports whether a compiler may know all of some values before the shader runs. If a var in
// the place of a let prevents that, it changes the declaration.
func (w *Writer) folds(values ...ir.Value) bool {
	all := w.allFolding(values)
	if all == maybe {
		w.unfold(values)
	}
	return all == yes
}

// unfold goes from one of some values, which may fold, to its variable, and declares that with var.
func (w *Writer) unfold(values []ir.Value) {
	for _, v := range values {
		switch info := &w.values[v]; {
		case info.folds == yes:
			continue
		case info.folds == no:
		case info.isLocal():
			info.folds = no
			copy(w.out[info.stored:], "var")
			w.countVariable(w.m.Pointee(v))
		default:
			info.folds = no
			w.unfold(w.m.Args(v))
		}
		return
	}
}

// isTotal reports whether op is written as it is when all its operands fold.
func (w *Writer) isTotal(op ir.Op, o *operator) bool {
	m := w.m
	switch m.Code(op) {
	case spirv.OpConvertSToF, spirv.OpConvertUToF:
		return m.Scalar(m.Type(op)) == ir.F32
	case spirv.OpBitcast:
		from := m.Type(m.Arg(op, 0))
		return from == m.Type(op) || w.isInteger(from) && w.isInteger(m.Type(op))
	case spirv.OpVectorExtractDynamic:
		return true // if its index is in range; otherwise that does not fold
	}
	return o.traits&total != 0
}

// unfoldable returns a bit for each operand of op that must be left to run time.
func (w *Writer) unfoldable(op ir.Op, o *operator, args []ir.Value) (operands uint8) {
	switch {
	case o.traits&risky != 0 && w.isRisky(op, args):
		if w.m.Code(op) == spirv.OpGLSmoothStep {
			return 1
		}
		return 1 << (len(args) - 1)
	case w.folding(args[0]) != no && !w.isTotal(op, o) && w.folds(args...):
		return 1
	}
	return 0
}

// isRisky reports whether WGSL might reject op for some of its operands, even if the others do not fold.
func (w *Writer) isRisky(op ir.Op, args []ir.Value) bool {
	const bits, maxExponent = 32, 15 // that of f16
	last := args[len(args)-1]
	switch w.m.Code(op) {
	case spirv.OpUDiv, spirv.OpSDiv, spirv.OpUMod, spirv.OpSRem:
		return !w.holds(last, last, ir.U32, func(divisor, _ float64) bool { return divisor != 0 })
	case spirv.OpShiftLeftLogical, spirv.OpShiftRightLogical, spirv.OpShiftRightArithmetic:
		return !w.holds(last, last, ir.U32, func(shift, _ float64) bool { return shift < bits })
	case spirv.OpBitFieldInsert, spirv.OpBitFieldSExtract, spirv.OpBitFieldUExtract:
		return !w.holds(args[len(args)-2], last, ir.U32, func(offset, count float64) bool { return offset+count <= bits })
	case spirv.OpGLLdexp:
		return !w.holds(last, last, ir.S32, func(exponent, _ float64) bool { return exponent <= maxExponent })
	case spirv.OpGLUClamp:
		return !w.holds(args[1], last, ir.U32, inOrder)
	case spirv.OpGLSClamp, spirv.OpGLFClamp:
		return !w.holds(args[1], last, ir.S32, inOrder)
	case spirv.OpGLSmoothStep:
		return !w.holds(args[0], args[1], ir.S32, func(low, high float64) bool { return low < high })
	}
	return false
}

func inOrder(low, high float64) bool { return low <= high }

// holds reports whether a rule about two operands cannot fail before run time:
// one does not fold, or both are constants that keep it in every lane. Integers are read as the given type.
func (w *Writer) holds(a, b ir.Value, integer ir.Type, rule func(a, b float64) bool) bool {
	if !w.folds(a, b) {
		return true
	}
	for lane := range w.m.Lanes(w.m.Type(a)) {
		x, knownX := w.lane(a, lane, integer)
		y, knownY := w.lane(b, lane, integer)
		if !knownX || !knownY || !rule(x, y) {
			return false
		}
	}
	return true
}

func (w *Writer) lane(v ir.Value, lane int, integer ir.Type) (value float64, known bool) {
	m := w.m
	switch code := m.Code(v); {
	case code == spirv.OpConstantNull:
		return 0, true
	case code == spirv.OpCompositeConstruct && len(m.Args(v)) == m.Lanes(m.Type(v)):
		v = m.Arg(v, lane)
	case m.Kind(m.Type(v)) == ir.KindVector:
		v = m.ConstantPart(v, lane)
	}
	bits, known := m.ScalarBits(v)
	switch t := m.Type(v); {
	case !w.isInteger(t):
		return analysis.FloatValue(bits, m.Info(t).Width), known
	case integer == ir.S32:
		return float64(int32(bits)), known
	}
	return float64(bits), known
}
