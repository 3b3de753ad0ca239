package syntax

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/attrparse"
)

// locAlias is the printer's name for a location.
type locAlias struct {
	loc   ir.Attr
	name  string
	depth int
	early bool // an argument has it, so it is defined before the module
}

// locOf returns the location to print for an op or an argument, or zero.
func (w *printer) locOf(v ir.Value) ir.Attr {
	switch loc := w.m.Loc(v); {
	case w.DebugInfo && loc == 0:
		return attrparse.UnknownLoc(w.m)
	case w.DebugInfo || w.Lines:
		return loc
	}
	return 0
}

// nameLocations gives each location an alias, in MLIR's order: by nesting depth, then by first use.
func (w *printer) nameLocations() {
	w.visitLocations(w.m.Root)
	slices.SortStableFunc(w.aliases, func(a, b *locAlias) int { return cmp.Compare(a.depth, b.depth) })
	for i, alias := range w.aliases {
		if alias.name = "#loc"; i > 0 {
			alias.name += strconv.Itoa(i)
		}
	}
}

func (w *printer) visitLocations(op ir.Op) {
	w.visitLocation(w.locOf(op), false)
	for b := range w.m.Blocks(op) {
		for _, v := range w.m.BlockArgs(b) {
			w.visitLocation(w.locOf(v), true)
		}
		for inner := range w.m.Ops(b) {
			w.visitLocations(inner)
		}
	}
}

// visitLocation records a location and its parts, and returns how deeply they nest.
func (w *printer) visitLocation(loc ir.Attr, early bool) int {
	if kind := w.m.AttrInfo(loc).Kind; kind != ir.AttrLoc && kind != ir.AttrFileLoc {
		return 0
	}
	alias := w.aliasOf.Get(loc)
	if alias == nil {
		alias = &locAlias{loc: loc}
		w.aliasOf.Set(loc, alias)
		w.aliases = append(w.aliases, alias)
	} else if alias.early || !early {
		return alias.depth
	}
	alias.early, alias.depth = early, 1
	for _, part := range w.m.Elems(loc) {
		alias.depth = max(alias.depth, 1+w.visitLocation(part, early))
	}
	return alias.depth
}

func (w *printer) aliasName(loc ir.Attr) string {
	if alias := w.aliasOf.Get(loc); alias != nil {
		return alias.name
	}
	return ""
}

func (w *printer) defineAliases(early bool) {
	for _, alias := range w.aliases {
		if alias.early == early {
			w.text(alias.name + " = loc(")
			w.out = append(w.speller.AppendLoc(w.out, alias.loc, w.aliasName), ")\n"...)
			w.checkSize()
		}
	}
}

// location writes the location of an op or an argument, if it is to have one.
func (w *printer) location(v ir.Value, mayAlias bool) {
	loc := w.locOf(v)
	if loc == 0 {
		return
	}
	w.text(" loc(")
	if name := w.aliasName(loc); mayAlias && name != "" {
		w.text(name)
	} else {
		w.out = w.speller.AppendLoc(w.out, loc, w.aliasName)
	}
	w.text(")")
}
