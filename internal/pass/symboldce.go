package pass

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
)

// eraseDeadSymbols drops the private symbols that nothing public leads to.
//
//	func @a {private} { call @a }
//	func @b {private} { }          =>  func @b {private} { }
//	func @c { call @b }                func @c { call @b }
func eraseDeadSymbols(m *ir.Module, root ir.Op) error {
	if !mlir.IsSymbolTable(m, root) {
		return diag.Errorf(diag.Invalid, m.Pos(root), "'%s' op  was scheduled to run under SymbolDCE, but does not define a symbol table", mlir.OpName(m, root))
	}
	s := symbolUses{m: m, mentions: findMentions(m), live: map[ir.Op]bool{}}
	s.markRoots(root, m.Parent(root) == 0 || m.Name(root) == "" && !mlir.IsForeign(m, root) || visibility(m, root) == "private")
	for len(s.work) > 0 {
		op := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		s.mark(m.Args(op)...)
		for inner := range m.Walk(op) {
			s.mark(m.Args(inner)...)
		}
	}
	for _, op := range s.discardable {
		if !s.live[op] {
			m.Erase(op)
		}
	}
	return nil
}

type symbolUses struct {
	m                 *ir.Module
	mentions          mentions
	live              map[ir.Op]bool
	work, discardable []ir.Op
}

// markRoots marks what is live in any case. A hidden module cannot be named from outside the input.
func (s *symbolUses) markRoots(module ir.Op, hidden bool) {
	m := s.m
	for b := range m.Blocks(module) {
		for op := range m.Ops(b) {
			seen := visibility(m, op)
			switch {
			case m.Name(op) != "" && (seen == "private" || seen == "nested" && hidden) && !s.mentions.has(m, op):
				s.discardable = append(s.discardable, op)
			case ir.IsModule(m.Code(op)):
				s.markRoots(op, hidden || m.Name(op) == "" || seen == "private")
			case mlir.IsSymbolTable(m, m.FirstOp(m.FirstBlock(op))) && mlir.IsForeign(m, op):
				for region := range m.Ops(m.FirstBlock(op)) {
					s.markRoots(region, false)
				}
			default:
				s.mark(op)
			}
		}
	}
}

func (s *symbolUses) mark(values ...ir.Value) {
	for _, v := range values {
		if !s.live[v] && mlir.IsSymbolTable(s.m, s.m.Parent(v)) {
			s.live[v], s.work = true, append(s.work, v)
		}
	}
}

// mentions is the symbols that some type, attribute or foreign text refers to, which no operand shows.
type mentions struct {
	values map[ir.Value]bool
	names  map[string]bool
}

func findMentions(m *ir.Module) mentions {
	found := mentions{map[ir.Value]bool{}, map[string]bool{}}
	for _, name := range m.Carried.Symbols {
		found.names[name] = true
	}
	for t := range ir.Type(m.NumTypes()) {
		found.values[m.Info(t).LenValue] = true
	}
	// The parser also makes an AttrSymbol for each reference that it turns into an operand.
	held := make([]bool, m.NumAttrs())
	for op := range m.All() {
		for _, a := range m.Attrs(op) {
			held[a.Value] = true
		}
	}
	// An attribute is made after those inside it.
	for a := ir.Attr(len(held) - 1); a > 0; a-- {
		switch info := m.AttrInfo(a); {
		case info.Kind == ir.AttrValue:
			found.values[ir.Value(info.Bits)] = true
		case info.Kind == ir.AttrSymbol && held[a]:
			found.names[info.Text] = true
		}
		for _, inner := range m.Elems(a) {
			held[inner] = held[inner] || held[a]
		}
	}
	return found
}

func (f mentions) has(m *ir.Module, symbol ir.Op) bool {
	return f.values[symbol] || f.names[m.Name(symbol)]
}
