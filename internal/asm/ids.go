package asm

import (
	"math"
	"strconv"
)

// idIndex tells the ids of a text apart. It is dense even if their numbers are not.
type idIndex uint32

// idFacts is what the operands of later instructions depend on.
type idFacts struct {
	declares numberType // if the id is a type
	valueOf  numberType // if it is a value
	imports  imported
}

type namedID struct {
	idFacts
	number uint32
	isType bool
}

// idNames numbers the ids of a text in the order in which they first occur.
type idNames struct {
	all       []namedID
	byName    map[string]idIndex
	preserved map[uint32]idIndex
	last      uint32 // the last number given to a name
	largest   uint32
}

func (n *idNames) start(expected int) {
	n.all, n.byName = make([]namedID, 0, expected), make(map[string]idIndex, expected)
}

func (n *idNames) at(i idIndex) *namedID { return &n.all[i] }

// preserve gives each id of text that is spelled as a number that number.
func (n *idNames) preserve(text string) {
	n.preserved = map[uint32]idIndex{}
	for s := newScanner(text); s.next.text != ""; {
		t := s.take()
		if len(t.text) < 2 || t.text[0] != '%' || t.text[1] < '0' || t.text[1] > '9' {
			continue
		}
		value, err := wordType.parse(t.text[1:])
		if err != nil {
			continue
		}
		if value == math.MaxUint32 {
			fail(t.pos(), "the id %s leaves no room for the header's bound", t)
		}
		index, ok := n.preserved[uint32(value)]
		if !ok {
			index = n.add(uint32(value))
			n.preserved[uint32(value)] = index
		}
		n.byName[t.text] = index
	}
}

func (n *idNames) add(number uint32) idIndex {
	n.all, n.largest = append(n.all, namedID{number: number}), max(n.largest, number)
	return idIndex(len(n.all) - 1)
}

// find returns the id that a word starting with % names.
func (n *idNames) find(t token) idIndex {
	index, ok := n.byName[t.text]
	if ok {
		return index
	}
	valid := len(t.text) > 1
	for i := 1; i < len(t.text); i++ {
		valid = valid && isNameByte(t.text[i])
	}
	if !valid {
		fail(t.pos(), "%s is not an id: after the %% come letters, digits and underscores", t)
	}
	for taken := true; taken; {
		n.last++
		_, taken = n.preserved[n.last]
	}
	index = n.add(n.last)
	n.byName[t.text] = index
	return index
}

// String quotes t for a message.
func (t token) String() string {
	const longest = 60
	switch {
	case t.text == "":
		return "the end of the text"
	case len(t.text) > longest:
		return strconv.Quote(t.text[:longest]) + "..."
	}
	return strconv.Quote(t.text)
}
