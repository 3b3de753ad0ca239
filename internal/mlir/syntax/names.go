package syntax

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/spirv"
)

// names gives values and blocks the names that MLIR gives them.
type names struct {
	valueNames ir.Table[ir.Value, valueName]
	blockNames ir.Table[ir.Block, blockName]
	spellings  []byte // the text of all names that are not plain numbers
	edges      []predecessor

	counters
	entries    []nameEntry // one for each distinct spelling; the first is unused
	entryIndex ir.Index[uint32]
	inScope    []uint32 // the entries that the open regions have taken
	opsNamed   int
}

// valueName is a range of names.spellings. If the range is empty, the value is numbered, and start is its
// number plus one.
type valueName struct{ start, end uint32 }

// nameEntry is a spelling, and whether a value in scope has it.
type nameEntry struct {
	valueName
	taken bool
}

type counters struct{ value, argument, conflict uint32 }

// nameRegion names the values in the region of op, then those in the regions inside it. As in MLIR, sibling
// regions reuse the same numbers, except in the generic form.
func (w *printer) nameRegion(op ir.Op) {
	m, outer := w.m, len(w.inScope)
	var nested []ir.Op
	for b := range m.Blocks(op) {
		for _, v := range m.BlockArgs(b) {
			if m.Code(op) == spirv.OpForeignRegion && w.nameAsWritten(v) {
				continue
			}
			if b != m.FirstBlock(op) {
				w.number(v)
				continue
			}
			start := len(w.spellings)
			w.spellings = strconv.AppendUint(append(w.spellings, "arg"...), uint64(w.argument), 10)
			w.argument++
			w.assignName(v, start)
		}
		for inner := range m.Ops(b) {
			if w.nameResults(inner); m.FirstBlock(inner) != 0 {
				nested = append(nested, inner)
			}
		}
	}
	here := w.counters
	for _, inner := range slices.Backward(nested) {
		if !w.Generic {
			w.counters = here
		}
		w.nameRegion(inner)
	}
	for _, i := range w.inScope[outer:] {
		w.entries[i].taken = false
	}
	w.inScope = w.inScope[:outer]
}

func (w *printer) number(v ir.Value) {
	w.counters.value++
	w.valueNames.Set(v, valueName{w.counters.value, w.counters.value})
}

// resultCountOf returns how many results op has in the text.
func resultCountOf(m *ir.Module, op ir.Op) int {
	s := opdef.Of(m.Code(op))
	if s == nil || s.Results == opdef.NoResult || s.Results == opdef.AnyResults {
		return len(m.Results(op))
	}
	if m.Name(op) == "" && (s.Results == opdef.OneResult || m.Type(op) != ir.Void) {
		return 1
	}
	return 0
}

func (w *printer) nameResults(op ir.Op) {
	m, start := w.m, len(w.spellings)
	w.opsNamed++
	w.spellings = ir.Grow(w.spellings, usualLine)
	switch code := m.Code(op); {
	case resultCountOf(m, op) == 0:
	case code == spirv.OpForeign:
		w.nameForeignResults(op)
	case code == spirv.OpInlineConstant && !w.Generic:
		w.spellings = w.appendConstantName(w.spellings, op)
		w.assignName(op, start)
	case code == spirv.OpAddressOf && !w.Generic:
		w.spellings = append(appendSanitized(w.spellings, m.Name(m.Arg(op, 0))), "_addr"...)
		w.assignName(op, start)
	default:
		w.number(op)
	}
}

// assignName gives v the name that starts at w.spellings[start], with a numeric suffix if that name is
// taken.
func (w *printer) assignName(v ir.Value, start int) {
	stem, i := len(w.spellings), w.entryFor(start)
	for ; w.entries[i].taken; w.conflict++ {
		w.spellings = strconv.AppendUint(append(w.spellings[:stem], '_'), uint64(w.conflict), 10)
		i = w.entryFor(start)
	}
	w.entries[i].taken, w.inScope = true, append(ir.Grow(w.inScope, 1), i)
	w.valueNames.Set(v, w.entries[i].valueName)
	if int(w.entries[i].start) != start {
		w.spellings = w.spellings[:start] // it was spelled before
	}
	w.checkLength(len(w.spellings))
}

// entryFor returns the entry for the name that starts at w.spellings[start], and creates it if there is
// none.
func (w *printer) entryFor(start int) uint32 {
	name := w.spellings[start:]
	hash := ir.HashBytes(name)
	i := w.entryIndex.Find(hash, func(i uint32) bool { return bytes.Equal(w.spellings[w.entries[i].start:w.entries[i].end], name) })
	if i == 0 {
		i = uint32(len(w.entries))
		w.entries = append(ir.Grow(w.entries, 1), nameEntry{valueName: valueName{uint32(start), uint32(len(w.spellings))}})
		w.entryIndex.Add(hash, i)
	}
	return i
}

func (w *printer) appendConstantName(dst []byte, op ir.Op) []byte {
	m := w.m
	t, value := m.Type(op), m.AttrInfo(m.Attr(op, "value"))
	info, isInt := m.Info(t), value.Kind == ir.AttrInt && mlir.IsInteger(m, t)
	if isInt && (t == ir.Bool || info.Width == 1) {
		return strconv.AppendBool(dst, value.Bits != 0)
	}
	dst = append(dst, "cst"...)
	if isInt && info.Sign == ir.Unsigned {
		dst = strconv.AppendUint(dst, value.Bits, 10)
	} else if isInt {
		dst = strconv.AppendInt(dst, ir.SignExtend(value.Bits, info.Width), 10)
	}
	switch {
	case mlir.IsInteger(m, t) || mlir.IsFloat(m, t):
		dst = w.speller.AppendType(append(dst, '_'), t)
	case info.Kind == ir.KindVector:
		dst = strconv.AppendUint(append(dst, "_vec_"...), uint64(info.Len), 10)
		dst = w.speller.AppendType(append(dst, 'x'), info.Elem)
	}
	return dst
}

// appendSanitized appends a symbol's name, escaped so that it can be the name of a value.
func appendSanitized(dst []byte, name string) []byte {
	// MLIR forgets the underscore before an escaped character, and then cannot read its own text.
	if name != "" && name[0] != ' ' && name[0] < 0xa0 && (lexer.InClass(name[0], lexer.Digit) || !lexer.InClass(name[0], lexer.InName)) {
		dst = append(dst, '_')
	}
	for i := range len(name) {
		switch c := name[i]; {
		case lexer.InClass(c, lexer.InName):
			dst = append(dst, c)
		case c == ' ':
			dst = append(dst, '_')
		default:
			dst = fmt.Appendf(dst, "%X", c)
		}
	}
	return dst
}

func (w *printer) value(v ir.Value) {
	owner := w.m.Definer(v)
	if owner != v && w.m.Code(owner) == spirv.OpForeign {
		w.foreignResult(v)
		return
	}
	w.results(owner)
	if owner != v && len(w.m.Results(owner)) > 1 {
		w.out = strconv.AppendInt(append(w.out, '#'), int64(w.m.Index(v)), 10)
	}
}

// results writes the name that the results of op share.
func (w *printer) results(op ir.Op) {
	switch name := w.valueNames.Get(op); {
	case name.start != name.end:
		w.out = append(append(w.out, '%'), w.spellings[name.start:name.end]...)
	case name.start != 0:
		w.out = strconv.AppendUint(append(w.out, '%'), uint64(name.start-1), 10)
	default:
		w.text("<<UNKNOWN SSA VALUE>>")
	}
}
