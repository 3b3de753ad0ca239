package writer

import (
	"strings"
	"unicode"

	"github.com/spvkit/spvkit/internal/ir"
)

// declare takes a name for a variable, a function or a type. Without a fallback, it may be a temporary.
func (w *Writer) declare(text, fallback string, owner scope) name {
	w.m.Tick()
	if n := w.names.take(text, fallback, ofDeclarations, owner, w.clock.function); n != 0 {
		return n
	}
	return w.temporary()
}

func (w *Writer) temporary() name {
	w.temporaries++
	return w.names.temporary(w.temporaries)
}

// declareLocal names a value of the current function, and writes the name.
func (w *Writer) declareLocal(v ir.Value) {
	info := &w.values[v]
	if w.m.IsNamed(v) {
		info.name = w.declare(w.m.Name(v), "", w.clock.function)
	} else {
		info.name = w.temporary()
	}
	w.name(info.name)
}

// nameModuleScope gives first choice to what the host refers to by name.
func (w *Writer) nameModuleScope() {
	m := w.m
	w.clock.function = moduleScope
	give := func(v ir.Value, text, fallback string) {
		if info := &w.values[v]; info.name == 0 {
			info.name = w.declare(text, fallback, moduleScope)
		}
	}
	for i := range w.u.Entries {
		entry := &w.u.Entries[i]
		give(entry.Function, entry.Name, "main")
		w.entries.Set(entry.Function, uint32(i+1))
	}
	for _, o := range w.u.Overrides {
		give(o.Value, m.Name(o.Value), "constant")
	}
	for _, v := range w.u.Globals {
		text := m.Name(v)
		if text == "" { // GLSL's blocks need no name of their own
			text = uncapitalized(m.Struct(m.Pointee(v)).Name)
		}
		give(v, text, "global")
	}
	for _, function := range w.u.Functions {
		give(function, m.Name(function), "func")
	}
}

func uncapitalized(text string) string {
	rest := strings.TrimLeftFunc(text, unicode.IsUpper)
	if len(rest) == len(text) {
		return text
	}
	return strings.ToLower(text[:len(text)-len(rest)]) + rest
}

// member writes the name of a member of the struct t.
func (w *Writer) member(t ir.Type, i uint32) {
	info := &w.types[t]
	if info.members == 0 {
		w.nameMembers(t)
	}
	w.name(w.members[info.members+i])
}

func (w *Writer) nameMembers(t ir.Type) {
	w.types[t].members = uint32(len(w.members))
	members := w.m.Members(t)
	for i := range members {
		w.members = append(w.members, w.names.take(members[i].Name, "field", ofMembers, scope(t), scope(t)))
	}
}
