package writer

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
)

// A name is an identifier, or another word, by its place in nameTable.text. Zero is none.
type name uint32

// spelling is the room for the bytes of one name.
type spelling [256]byte

// A scope is the function or struct that a name belongs to.
type scope uint32

const moduleScope = ^scope(0)

// A namespace is a set of names that can collide.
type namespace uint8

const (
	ofDeclarations namespace = iota
	ofMembers
)

// nameTable spells names, and records those in use. Nothing shadows anything, so
// a value can be written wherever its declaration is in scope.
type nameTable struct {
	// text has each name after a byte with its length. A spelling always fits behind the last.
	text   []byte
	claims []claim
	index  ir.Index[claimID]
	passed []claimID // scratch

	// WGSL's own words come first in text, and serve every module.
	words               ir.Index[name]
	wordLengths         [256]uint64 // by first byte, a bit for the length of each
	numericTypes        [ir.FirstDeclared]name
	predeclared, ofUser name // where those words start, and where all end
}

type claimID uint32

type claim struct {
	name  name
	space namespace
	owner scope
	// The names with a higher suffix are all taken: up to triedInModule in every scope, and up to tried in triedIn.
	tried, triedInModule uint32
	triedIn              scope
}

func (t *nameTable) reset(expected int) {
	if t.ofUser == 0 {
		t.addWords()
	}
	t.text, t.claims = t.text[:t.ofUser], append(ir.Grow(t.claims[:0], 2*expected), claim{})
	t.index.Reset()
	t.index.Reserve(expected)
}

func (t *nameTable) addWords() {
	t.text = make([]byte, 1, 8<<10)
	for typ := range t.numericTypes {
		if text := builtin.NumericTypeName(ir.Type(typ)); text != "" {
			t.numericTypes[typ] = t.keep(append(t.room()[:0], text...))
		}
	}
	for _, list := range [...]string{reservedWords, predeclaredWords} {
		t.predeclared = name(len(t.text))
		for word := range strings.FieldsSeq(list) {
			s := append(t.room()[:0], word...)
			t.wordLengths[s[0]] |= 1 << len(s)
			t.words.Add(hashSpelling(s), t.keep(s))
		}
	}
	t.ofUser = name(len(t.text))
}

// room returns where the next name is to be spelled.
func (t *nameTable) room() *spelling {
	const size = 1 + len(spelling{})
	if cap(t.text)-len(t.text) < 2*size {
		t.text = ir.Grow(t.text, 2*size)
	}
	return (*spelling)(t.text[len(t.text)+1 : len(t.text)+size])
}

// keep makes a name of what was spelled in the room.
func (t *nameTable) keep(s []byte) name {
	n := len(t.text)
	t.text = t.text[:n+1+len(s)]
	t.text[n] = byte(len(s))
	return name(n)
}

func (t *nameTable) bytes(n name) []byte { return t.text[n+1:][:t.text[n]] }

// hashSpelling hashes what was spelled in the room, which it clears after that.
func hashSpelling(s []byte) (hash uint32) {
	const step = 16
	*(*[step]byte)(s[len(s) : len(s)+step]) = [step]byte{}
	for at := 0; at < len(s); at += step {
		part := s[at : at+step]
		hash = ir.Hash(binary.LittleEndian.Uint64(part)+uint64(hash), binary.LittleEndian.Uint64(part[8:]))
	}
	return hash
}

func (t *nameTable) temporary(number uint32) name {
	return t.keep(appendNumber(append(t.room()[:0], '_'), number))
}

// take gives owner the identifier closest to text, or to fallback if nothing is left
// of that. If it is in use in the current scope, it gets a higher suffix.
func (t *nameTable) take(text, fallback string, space namespace, owner, current scope) name {
	s := spellIdentifier(t.room(), text)
	if len(s) == 0 {
		if fallback == "" {
			return 0
		}
		s = append(s, fallback...)
	}
	hash := hashSpelling(s)
	word := t.word(s, hash)
	if word != 0 && (word < t.predeclared || space == ofDeclarations) {
		s = append(s, "_1"...)
		hash = hashSpelling(s)
	}
	id := t.claim(s, hash, space)
	if t.claims[id].isTaken(current) {
		id = t.alternative(id, current)
	}
	t.claims[id].owner = owner
	return t.claims[id].name
}

// word returns the word of WGSL's own that was spelled in the room, or zero.
func (t *nameTable) word(s []byte, hash uint32) name {
	if t.wordLengths[s[0]]>>len(s)&1 == 0 {
		return 0
	}
	return t.words.Find(hash, func(word name) bool { return bytes.Equal(t.bytes(word), s) })
}

// isWord reports whether a short text is one of WGSL's own words.
func (t *nameTable) isWord(text string) bool {
	s := append(t.room()[:0], text...)
	return t.word(s, hashSpelling(s)) != 0
}

func (c *claim) isTaken(current scope) bool { return c.owner == moduleScope || c.owner == current }

// claim returns the claim to what was spelled in the room, which has no owner if it is new.
func (t *nameTable) claim(s []byte, hash uint32, space namespace) claimID {
	id := t.index.Find(hash, func(id claimID) bool {
		return t.claims[id].space == space && bytes.Equal(t.bytes(t.claims[id].name), s)
	})
	if id == 0 {
		id = claimID(len(t.claims))
		t.claims = append(ir.Grow(t.claims, 1), claim{name: t.keep(s), space: space})
		t.index.Add(hash, id)
	}
	return id
}

// alternative returns a free claim to the name of another with a higher suffix.
func (t *nameTable) alternative(wanted claimID, current scope) claimID {
	base, digits := cutSuffix(t.bytes(t.claims[wanted].name))
	var suffix uint32
	for _, digit := range digits {
		suffix = 10*suffix + uint32(digit-'0')
	}
	id, inModule := wanted, true
	for t.passed = t.passed[:0]; t.claims[id].isTaken(current); {
		c := &t.claims[id]
		if inModule = inModule && (id == wanted || c.owner == moduleScope); inModule {
			suffix = max(suffix, c.triedInModule)
			t.claims[wanted].triedInModule = suffix
		}
		if c.triedIn == current && c.tried > suffix {
			suffix, inModule = c.tried, false
		}
		suffix, t.passed = suffix+1, append(t.passed, id)
		s := appendNumber(append(append(t.room()[:0], base...), '_'), suffix)
		id = t.claim(s, hashSpelling(s), c.space)
	}
	for _, passed := range t.passed {
		t.claims[passed].tried, t.claims[passed].triedIn = suffix-1, current
	}
	return id
}
