package writer

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// scheduleVariable declares a local variable at the store that comes before all its other uses, if there is one.
func (w *Writer) scheduleVariable(v ir.Value) {
	switch info := &w.values[v]; {
	case info.link != 0 && w.values[info.link].is&beforeLoop != 0:
		w.values[info.link].form = loopInit
	case info.link != 0:
		w.values[info.link].form = declaration
	case info.uses > 0:
		info.form = statement
		w.useAll(v, site{stamp: w.clock.now})
		if info.is&stored != 0 {
			info.is |= needsMemory
		}
	}
	w.values[v].link = 0
}

func (w *Writer) scheduleStore(op ir.Op, n *ir.Node, start uint32) {
	m, args, info := w.m, w.m.ArgsOf(n), &w.values[op]
	pointer := &w.values[args[0]]
	if pointer.isLocal() && w.isZero(args[1]) && w.isOverwritten(op) {
		return
	}
	w.clock.now++
	here := site{stamp: w.clock.now}
	w.noteDestination(args[1], args[0])
	info.form = statement
	pointer.use(here)
	w.values[args[1]].use(here)

	root := pointer
	if root.is&ownVariable == 0 {
		root = &w.values[m.RootOf(args[0])]
	}
	if root.is&ownVariable != 0 {
		root.stored = w.clock.now
	} else {
		w.clock.store = w.clock.now
	}
	if !root.isLocal() {
		w.clock.writes = true
		return
	}
	if pointer != root || root.is&stored != 0 {
		root.is |= needsMemory
	}
	if root.is |= stored; pointer == root && root.stamp >= start {
		root.link = op // unless an earlier use turns up
		if m.Code(m.Next(op)) == spirv.OpLoop && root.stamp >= w.clock.loop {
			info.is |= beforeLoop
		}
	}
}

// isOverwritten reports whether one of the next few ops sets the whole local variable of a store again, before anything could read it.
func (w *Writer) isOverwritten(store ir.Op) bool {
	const few = 64
	m, variable := w.m, w.m.Arg(store, 0)
	isInto := func(v ir.Value) bool { return m.RootOf(v) == variable }
	for op, left := m.Next(store), few; op != 0 && left > 0 && !ir.IsConstruct(m.Code(op)); op, left = m.Next(op), left-1 {
		if m.NumArgs(op) > few || slices.ContainsFunc(m.Args(op), isInto) {
			return m.Code(op) == spirv.OpStore && m.Arg(op, 0) == variable
		}
	}
	return false
}

func (w *Writer) scheduleLoad(pointer ir.Value, info *valueInfo) {
	place, earliest := &w.values[pointer], w.clock.brace
	root := place
	if root.is&(ownVariable|readOnly) == 0 {
		root = &w.values[w.m.RootOf(pointer)]
	}
	if root.folds == no {
		info.folds = no
	}
	switch {
	case root.is&handle != 0:
		info.form = inline // it cannot be given another name
		return
	case root.is&ownVariable != 0:
		// A whole variable is named at each use, as long as it stays the same.
		if earliest = max(earliest, w.clock.effect, root.stored); place == root && info.stamp >= earliest {
			info.form = inline
			place.use(info.site)
			return
		}
	case root.is&readOnly == 0:
		earliest = max(earliest, w.clock.effect, w.clock.store)
	case info.stamp != never && w.isMemberOfGlobal(pointer):
		info.form = inline // ubo.model says more than a name of its own would
		place.use(info.site)
		return
	}
	place.use(info.settle(earliest, w.clock.now))
}

// isMemberOfGlobal reports whether a pointer is written as one member of a global struct.
func (w *Writer) isMemberOfGlobal(pointer ir.Value) bool {
	m, global := w.m, w.m.Arg(pointer, 0)
	if w.values[global].is&globalVariable == 0 {
		return false
	}
	t, indexes := m.Pointee(global), m.NumArgs(pointer)-1
	if w.types[t].isUnwrapped {
		t, indexes = m.Part(t, 0), indexes-1
	}
	return indexes == 1 && m.Kind(t) == ir.KindStruct
}
