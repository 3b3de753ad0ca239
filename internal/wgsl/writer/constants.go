package writer

import (
	"bytes"
	"math"
	"strconv"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// typing says where a literal gets its type from.
type typing uint8

const (
	suffixed  typing = iota // 1.0f, 1i, 1u
	byDefault               // 1.0, 1, 1u: it is all there is to a declaration
	byContext               // 1, 1, 1: it is converted to a type that is given, or that another operand has
)

// literal writes the scalar of type t that has the given bits.
func (w *Writer) literal(t ir.Type, bits uint64, typed typing, context precedence) {
	var suffix byte
	var opened bool
	switch {
	case t == ir.Bool:
		w.out = strconv.AppendBool(w.out, bits != 0)
		return
	case t == ir.U32:
		w.number(uint32(bits))
		suffix = 'u'
	case t == ir.S32 && int32(bits) == math.MinInt32 && typed == suffixed:
		w.text("i32(-2147483648)") // the minus is an operator, and 2147483648i does not exist
		return
	case t == ir.S32:
		size := uint32(bits)
		if int32(size) < 0 {
			opened, size = w.openIf(context > unary), -size
			w.char('-')
		}
		w.number(size)
		suffix = 'i'
	case t == ir.F32 || t == ir.F16:
		f := math.Float32frombits(uint32(bits))
		if suffix = 'f'; t == ir.F16 {
			w.u.Features |= webgpu.ShaderF16
			f, suffix = float32(analysis.FloatValue(bits, 16)), 'h'
		}
		if math.IsInf(float64(f), 0) || f != f {
			w.nonFinite(t, bits)
			return
		}
		opened = w.openIf(math.Signbit(float64(f)) && context > unary)
		w.out = appendFloat(w.out, f, typed == byContext)
	default:
		w.typeName(t) // which refuses it
	}
	if typed == suffixed || typed == byDefault && (t == ir.U32 || t == ir.F16) {
		w.char(suffix)
	}
	w.closeIf(opened)
}

// inContext writes v as type t, in a place that converts a literal to that type.
func (w *Writer) inContext(v ir.Value, t ir.Type, context precedence) {
	if w.values[v].is&literal != 0 && t != ir.F16 { // naga cannot convert to a half everywhere
		w.literal(t, uint64(w.m.Lit(v, 0)), byContext, context)
	} else {
		w.valueAs(v, t, context)
	}
}

// given writes v in a place that has its type.
func (w *Writer) given(v ir.Value) {
	if w.values[v].is&literal != 0 {
		w.inContext(v, w.m.Type(v), anything)
	} else {
		w.value(v, anything)
	}
}

// appendFloat appends digits that give exactly f. They read as a float, unless they may be a whole number.
func appendFloat(out []byte, f float32, mayBeWhole bool) []byte {
	start, wide := len(out), float64(f)
	if size := math.Abs(wide); size < 1<<20 && float64(uint32(2*size)) == 2*size { // most are whole numbers or halves
		if math.Signbit(wide) {
			out = append(out, '-')
			mayBeWhole = mayBeWhole && size != 0 // no integer is a negative zero
		}
		if out = appendNumber(out, uint32(size)); mayBeWhole && uint32(2*size)%2 == 0 {
			return out
		}
		return append(out, '.', "05"[uint32(2*size)%2])
	}
	if size := math.Abs(wide); size != 0 && (size < 1e-5 || size >= 1e9) {
		// Compilers read a literal as a double first, which must be in range and round to f.
		out = strconv.AppendFloat(out, wide, 'e', -1, 32)
		if read, _ := strconv.ParseFloat(string(out[start:]), 64); float32(read) != f || math.Abs(read) > math.MaxFloat32 {
			out = strconv.AppendFloat(out[:start], wide, 'e', -1, 64)
		}
		return out
	}
	out = strconv.AppendFloat(out, wide, 'f', -1, 32)
	if bytes.IndexByte(out[start:], '.') < 0 {
		out = append(out, '.', '0')
	}
	return out
}

// nonFinite writes an infinity or a NaN, which WGSL allows only at run time.
func (w *Writer) nonFinite(t ir.Type, bits uint64) {
	before, after := "bitcast<f32>(", "u))"
	if t == ir.F16 {
		w.u.Features |= webgpu.ShaderF16
		before, after, bits = "f16("+before, after+")", bits&0x8000<<16|0x7f800000|bits&0x3ff<<13
	}
	w.text(before)
	w.openRuntime(ir.U32)
	w.text("0x")
	w.out = strconv.AppendUint(w.out, bits, 16)
	w.text(after)
}

// composite writes a composite constant as type t. Arrays and structs are declared once, and named.
func (w *Writer) composite(v ir.Value, t ir.Type) {
	if kind := w.m.Kind(t); kind == ir.KindVector || kind == ir.KindMatrix || w.types[t].isUnwrapped {
		w.compositeParts(v, t)
		return
	}
	info := &w.values[v]
	if info.name == 0 {
		info.name = w.declare(w.m.Name(v), "constant", moduleScope)
		w.constants, info.is = append(w.constants, v), info.is|namedConstant
	}
	w.name(info.name)
	if !w.isConstExpression(v) {
		w.text("()")
	}
}

func (w *Writer) compositeParts(v ir.Value, t ir.Type) {
	m := w.m
	if w.types[t].isUnwrapped {
		w.value(m.ConstantPart(v, 0), primary)
		return
	}
	const maxParts = 32767 // Dawn's
	count := m.NumParts(t)
	if count > maxParts {
		w.fail(diag.Limit, "a constant has %d elements, and WGSL compilers take at most %d; put it in a buffer", count, maxParts)
	}
	w.checkArguments(v, count)
	if m.Kind(t) == ir.KindVector && allSame(m.Args(v)) {
		count = 1
	}
	w.typeName(t)
	w.char('(')
	for i := range count {
		w.comma(i)
		w.constantPart(m.ConstantPart(v, i), t)
	}
	w.char(')')
	w.checkSize()
}

func (w *Writer) constantPart(part ir.Value, whole ir.Type) {
	m := w.m
	info := &w.values[part]
	bits, isScalar := m.ScalarBits(part)
	switch {
	case m.Kind(whole) == ir.KindVector && isScalar:
		w.literal(m.Elem(whole), bits, byContext, anything)
	case m.Kind(whole) == ir.KindVector:
		w.valueAs(part, m.Elem(whole), anything)
	case m.Code(part) == spirv.OpConstantComposite && info.is&spelledConstant == 0:
		// Only once, or constants that share parts could grow exponentially.
		info.is |= spelledConstant
		w.compositeParts(part, m.Type(part))
	default:
		w.given(part)
	}
}

func allSame[T ~uint32](parts []T) bool {
	for _, part := range parts {
		if part != parts[0] {
			return false
		}
	}
	return true
}

// isConstExpression reports whether a constant can initialize a const declaration.
func (w *Writer) isConstExpression(v ir.Value) bool {
	m := w.m
	if known := w.values[v].declarable; known != unknown {
		return known == yes
	}
	result := !m.Traits(v).Has(ir.SpecConstant) && !analysis.IsNonFinite(m, v)
	for _, part := range m.Args(v) {
		result = result && w.isConstExpression(part)
	}
	w.values[v].declarable = answerOf(result)
	return result
}

func (w *Writer) constantDeclarations() {
	runtimeTypes := len(w.runtimeTypes)
	for i := 0; i < len(w.constants); i++ { // one constant may bring in others
		v := w.constants[i]
		before, after := " = ", ";\n"
		if w.at = v; w.isConstExpression(v) {
			w.line("const ")
			w.name(w.values[v].name)
		} else {
			w.line("fn ")
			w.name(w.values[v].name)
			w.text("() -> ")
			w.typeName(w.m.Type(v))
			before, after = " { return ", "; }\n"
		}
		w.text(before)
		w.compositeParts(v, w.m.Type(v))
		w.text(after)
	}
	w.runtimeFunctions(w.runtimeTypes[runtimeTypes:])
}
