package minify

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/sorting"
)

type symbolID uint32

// A symbol is something that the text declares. Members of one name are one symbol, whatever their struct.
type symbol struct {
	name   string
	uses   int
	isKept bool
}

// A scope has its symbols by their names in the text.
type scope map[string]symbolID

// A function is a range of tokens, with the parameters and local variables that it declares.
type function struct {
	start, end int
	locals     []symbolID
}

// builtInMembers are those of the structs that WGSL's own functions return.
var builtInMembers = [...]string{"fract", "whole", "exp", "old_value", "exchanged"}

// isAmbiguous reports whether a word after a dot could be something else than a member that the text declares.
func isAmbiguous(name string) bool {
	return len(name) <= 4 && (strings.Trim(name, "xyzw") == "" || strings.Trim(name, "rgba") == "") || slices.Contains(builtInMembers[:], name)
}

func (p *program) add(to scope, name string, isKept bool) symbolID {
	if to[name] == 0 {
		to[name], p.symbols = symbolID(len(p.symbols)), append(p.symbols, symbol{name: name, isKept: isKept})
	}
	return to[name]
}

// declare makes the symbols, and resolves the words that name local ones.
func (p *program) declare() {
	var (
		locals           scope // nil outside a function
		depth            int   // of braces
		inStruct, isHost bool  // isHost says that the next function is an entry point
		fixedUntil       string
	)
	for i := range p.tokens {
		p.tick()
		t, text, before := &p.tokens[i], p.spelling(i), p.spelling(i-1)
		switch {
		case text == fixedUntil:
			fixedUntil = ""
		case text == "{":
			depth++
		case text == "}":
			if depth--; depth == 0 && locals != nil {
				p.functions[len(p.functions)-1].end, locals = i, nil
			}
			inStruct = false
		case t.kind != word:
		case fixedUntil != "":
			t.kind = fixed
		case before == "@":
			if t.kind = fixed; text == "builtin" || text == "interpolate" {
				fixedUntil = ")"
			}
			isHost = isHost || text == "vertex" || text == "fragment" || text == "compute"
		case text == "enable" || text == "requires" || text == "diagnostic":
			fixedUntil = ";"
		case before == ".":
			t.kind = member
		case before == "fn":
			t.symbol, isHost = p.add(p.module, text, isHost), false
			locals, p.functions = scope{}, append(p.functions, function{start: i + 1})
		case before != "struct" && before != "let" && before != "var" && before != "const" && (p.spelling(i+1) != ":" || text == "default"):
			t.symbol = locals[text]
		case inStruct:
			t.symbol = p.add(p.members, text, isAmbiguous(text))
		case locals == nil:
			t.symbol, inStruct = p.add(p.module, text, before == "override"), before == "struct"
		case locals[text] == 0:
			f := &p.functions[len(p.functions)-1]
			t.symbol = p.add(locals, text, false)
			f.locals = append(f.locals, t.symbol)
		default: // a helper may declare a name again in another block
			t.symbol = locals[text]
		}
	}
}

// rename resolves the other words, and gives each symbol its new name.
func (p *program) rename(isTaken func(string) bool) {
	for i := range p.tokens {
		p.tick()
		switch t := &p.tokens[i]; {
		case t.kind == member:
			t.symbol = p.members[p.spelling(i)]
		case t.kind == word && t.symbol == 0:
			t.symbol = p.module[p.spelling(i)]
		}
		p.symbols[p.tokens[i].symbol].uses++
	}
	names := nameSource{isTaken: isTaken}
	for _, s := range [...]scope{p.members, p.module} {
		var ids []symbolID
		for _, id := range s {
			ids = append(ids, id)
		}
		sorting.Ascending(ids)
		p.assign(ids, &names, func(name string) bool { return p.symbols[s[name]].isKept })
	}
	for _, f := range p.functions {
		// A local may hide what its function does not name.
		named := scope{}
		for _, t := range p.tokens[f.start:f.end] {
			if t.kind == word && t.symbol != 0 && p.module[p.text[t.start:t.end]] == t.symbol {
				named[p.symbols[t.symbol].name] = t.symbol
			}
		}
		p.assign(f.locals, &names, func(name string) bool { return named[name] != 0 })
	}
}

// assign gives the shortest names that are free to some symbols, which come in the order of declaration and which it may reorder.
func (p *program) assign(ids []symbolID, names *nameSource, isInUse func(string) bool) {
	if len(ids) > len(letters) { // otherwise the order of declaration compresses better
		sorting.Stable(ids, func(a, b symbolID) int { return p.symbols[b].uses - p.symbols[a].uses })
	}
	next := 0
	for _, id := range ids {
		if s := &p.symbols[id]; !s.isKept {
			for isInUse(names.at(next)) {
				next++
			}
			s.name, next = names.at(next), next+1
		}
	}
}

const (
	letters    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	characters = letters + "0123456789_"
)

// A nameSource lists the identifiers that WGSL leaves free, the shortest first.
type nameSource struct {
	isTaken func(string) bool
	names   []string
	tried   int
}

func (s *nameSource) at(i int) string {
	for ; i >= len(s.names); s.tried++ {
		name := []byte{letters[s.tried%len(letters)]}
		for rest := s.tried / len(letters); rest > 0; rest = (rest - 1) / len(characters) {
			name = append(name, characters[(rest-1)%len(characters)])
		}
		if !s.isTaken(string(name)) {
			s.names = append(s.names, string(name))
		}
	}
	return s.names[i]
}
