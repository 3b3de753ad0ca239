package asm

import (
	"hash/maphash"
	"math"
)

// idIndex is a dense index for the ids of a text, whose own numbers may be sparse. Zero is none.
type idIndex uint32

// idInfo is what is needed to read later instructions that use an id.
type idInfo struct {
	number  numberType // the number type that the id declares, or else the type of its value
	isType  bool
	imports imported
}

// declares returns the number type that the id is, if it is one.
func (f *idInfo) declares() numberType {
	if !f.isType {
		return numberType{}
	}
	return f.number
}

// valueOf returns the number type that the id has, if it has one.
func (f *idInfo) valueOf() numberType {
	if f.isType {
		return numberType{}
	}
	return f.number
}

type namedID struct {
	idInfo
	id         uint32
	start, end uint32 // of its name in the text
}

// idNames numbers the ids of a text in the order in which they first occur.
// Finding them is most of the assembler's work, and with a Go map it would take twice as long.
type idNames struct {
	text      string
	all       []namedID
	byNumber  []idIndex // for names like %12, which mostly come in order
	byHash    []slot    // for the others: open addressing, a power of two long
	hashed    int
	seed      maphash.Seed
	preserved map[uint32]idIndex
	last      uint32 // the last id given to a name
	largest   uint32
}

type slot struct {
	hash  uint32
	index idIndex
}

func newIDNames(text string, expected int) idNames {
	return idNames{text: text, all: make([]namedID, 1, 1+expected), byHash: make([]slot, 256), seed: maphash.MakeSeed()}
}

func (n *idNames) at(i idIndex) *namedID { return &n.all[i] }

// preserve reserves, for each id of the text that is spelled as a number, that number.
func (n *idNames) preserve() {
	n.preserved = map[uint32]idIndex{}
	for s := newScanner(n.text); s.next.text != ""; {
		t := s.take()
		id, ok := numericID(t.text)
		if id == math.MaxUint32 {
			fail(t.pos(), "the id %s leaves no room for the header's bound", t)
		}
		if ok && n.preserved[id] == 0 {
			n.preserved[id] = n.add(id, t)
		}
	}
}

func numericID(word string) (uint32, bool) {
	if len(word) < 2 || word[0] != '%' || word[1] < '0' || word[1] > '9' {
		return 0, false
	}
	value, err := wordType.parse(word[1:])
	return uint32(value), err == nil
}

func (n *idNames) add(id uint32, t token) idIndex {
	n.all, n.largest = append(n.all, namedID{id: id, start: uint32(t.offset), end: uint32(t.offset + len(t.text))}), max(n.largest, id)
	return idIndex(len(n.all) - 1)
}

// find returns the id that a word starting with % names.
func (n *idNames) find(t token) idIndex {
	if n.preserved != nil {
		if id, ok := numericID(t.text); ok {
			return n.preserved[id]
		}
	}
	place := n.slotFor(t.text)
	if *place != 0 {
		return *place
	}
	valid := len(t.text) > 1
	for i := 1; i < len(t.text); i++ {
		valid = valid && isNameByte(t.text[i])
	}
	if !valid {
		fail(t.pos(), "%s is not an id: after the %% come letters, digits and underscores", t)
	}
	for n.last++; n.preserved[n.last] != 0; {
		n.last++
	}
	*place = n.add(n.last, t)
	return *place
}

// slotFor returns where the index of a name is kept. The caller fills it if it is zero.
func (n *idNames) slotFor(word string) *idIndex {
	if number := smallNumber(word[1:], len(n.text)/4); number > 0 {
		if number >= len(n.byNumber) {
			n.byNumber = append(n.byNumber, make([]idIndex, number+1-len(n.byNumber))...)
		}
		return &n.byNumber[number]
	}
	if 2*n.hashed >= len(n.byHash) {
		n.grow()
	}
	hash := uint32(maphash.String(n.seed, word))
	for at := hash; ; at++ {
		s := &n.byHash[int(at)&(len(n.byHash)-1)]
		if s.index == 0 {
			s.hash = hash
			n.hashed++
			return &s.index
		}
		if id := n.at(s.index); s.hash == hash && n.text[id.start:id.end] == word {
			return &s.index
		}
	}
}

func (n *idNames) grow() {
	old := n.byHash
	n.byHash = make([]slot, 4*len(old))
	for _, s := range old {
		for at := s.hash; s.index != 0; at++ {
			free := &n.byHash[int(at)&(len(n.byHash)-1)]
			if free.index == 0 {
				*free, s = s, slot{}
			}
		}
	}
}

// smallNumber returns the value of a decimal number without leading zeros, or 0 if digits is not one or
// exceeds limit.
func smallNumber(digits string, limit int) (number int) {
	if len(digits) > 9 {
		return 0
	}
	for i := range len(digits) {
		digit := int(digits[i]) - '0'
		if number = 10*number + digit; digit < 0 || digit > 9 || number == 0 || number > limit {
			return 0
		}
	}
	return number
}
