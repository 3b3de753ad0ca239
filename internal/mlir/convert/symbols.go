package convert

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// nameUniquer makes names unique by adding a numeric suffix.
type nameUniquer struct {
	next map[string]int // for each name that is taken, the suffix to try
}

func (n *nameUniquer) isTaken(name string) bool { return n.next[name] != 0 }

func (n *nameUniquer) unique(name string) string {
	if n.next == nil {
		n.next = map[string]int{}
	}
	for stem := name; n.isTaken(name); n.next[stem]++ {
		name = stem + "_" + strconv.Itoa(n.next[stem])
	}
	n.next[name] = 1
	return name
}

var generatedPrefixes = [...]string{"spirv_var_", "spirv_fn_", "spirv_spec_const_", "spirv_graph_", "spirv_id_"}

func generatedPrefix(code spirv.Op) string {
	switch {
	case code == spirv.OpGlobalVariable:
		return generatedPrefixes[0]
	case code == spirv.OpFunction:
		return generatedPrefixes[1]
	case ir.TraitsOf(code).Has(ir.SpecConstant):
		return generatedPrefixes[2]
	case code == spirv.OpGraphARM:
		return generatedPrefixes[3]
	}
	return generatedPrefixes[4]
}

// isGenerated reports whether a symbol looks like one that was made up for an op without a name, such as
// spirv_var_3.
func isGenerated(symbol string) bool {
	stem := strings.TrimRight(symbol, "0123456789")
	return stem != symbol && slices.Contains(generatedPrefixes[:], stem)
}

// nameSymbols gives each symbol a unique name. A function without a name takes that of its entry point.
func (t *textConverter) nameSymbols(globals []ir.Op) {
	m := t.m
	var symbols, renamed []ir.Op
	for _, op := range globals {
		code := m.Code(op)
		if code.Info().HasResult && !isConstantLike(code) && code != spirv.OpGraphConstantARM && (code != spirv.OpString || t.hasAnnotations(op)) {
			t.originalName.Set(op, m.Name(op))
			symbols = append(ir.Grow(symbols, 1), op)
		}
	}
	t.symbols.next = make(map[string]int, len(symbols))
	for _, op := range globals {
		if name, _, ok := entryName(m, op); ok && m.Name(m.Arg(op, 0)) == "" {
			m.SetName(m.Arg(op, 0), name)
		}
	}
	for _, op := range symbols {
		m.Tick()
		if name := m.Name(op); name == "" || t.symbols.isTaken(name) {
			renamed = append(ir.Grow(renamed, 1), op)
		} else {
			t.symbols.unique(name)
		}
	}
	counts := map[string]uint32{}
	for _, op := range renamed {
		m.Tick()
		name := m.Name(op)
		for name == "" || m.Name(op) == "" && t.symbols.isTaken(name) {
			prefix, number := generatedPrefix(m.Code(op)), m.ID(op)
			if t.keepAll || number == 0 || name != "" { // ids would change with each trip through a binary
				number = counts[prefix]
				counts[prefix]++
			}
			name = prefix + strconv.FormatUint(uint64(number), 10)
		}
		m.SetName(op, t.symbols.unique(name))
	}
}

// entryName returns the name in an entry point, and the Lits before it.
func entryName(m *ir.Module, op ir.Op) (name string, before []uint32, ok bool) {
	code, lits := m.Code(op), m.Lits(op)
	if code != spirv.OpEntryPoint && code != spirv.OpGraphEntryPointARM {
		return "", nil, false
	}
	at := 0
	if code == spirv.OpEntryPoint {
		at = 1 // past the execution model
	}
	name, _ = spirv.DecodeString(lits[at:])
	return name, lits[:at], true
}
