package rule

import (
	"fmt"
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
)

// The tables of rules name instructions and enumerants as the specification does, in lists that
// spaces separate. A name that the grammar lacks is a bug, and panics when the table is first used.

// Ops returns the instructions of a list. Those of the core set are without "Op".
// A first word that ends in a colon is the name under which another set is imported.
func Ops(list string) []spirv.Op {
	names, set, prefix := strings.Fields(list), spirv.SetCore, "Op"
	if imported, found := strings.CutSuffix(names[0], ":"); found {
		names, set, prefix = names[1:], spirv.ImportedSet(imported), ""
	}
	ops := make([]spirv.Op, len(names))
	for i, name := range names {
		if ops[i] = set.OpNamed(prefix + name); ops[i] == spirv.OpNone {
			panic("no instruction " + name)
		}
	}
	return ops
}

// OpSet is a set of instructions.
type OpSet [spirv.NumOps]bool

// LazyOpSet returns a function that gives the set of the instructions of a list, as [Ops] takes it.
// A program that does not validate never pays for the set.
func LazyOpSet(list string) func() *OpSet {
	return sync.OnceValue(func() *OpSet {
		set := new(OpSet)
		for _, op := range Ops(list) {
			set[op] = true
		}
		return set
	})
}

// Enumerants returns the enumerants of a list.
func Enumerants[E ~uint32](kind spirv.Kind, list string) (all []E) {
	for name := range strings.FieldsSeq(list) {
		e := kind.EnumerantNamed(name)
		if e == nil {
			panic(fmt.Sprintf("no %v %s", kind, name))
		}
		all = append(all, E(e.Value))
	}
	return all
}

// Named reports whether a list has the name of e.
func Named[E fmt.Stringer](e E, list string) bool {
	name := e.String()
	for at := 0; ; at += len(name) {
		i := strings.Index(list[at:], name)
		if i < 0 || name == "" {
			return false
		}
		at += i
		if end := at + len(name); (at == 0 || list[at-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return true
		}
	}
}
