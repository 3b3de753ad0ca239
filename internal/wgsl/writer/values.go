package writer

import "github.com/spvkit/spvkit/internal/ir"

// form is how an op is written.
type form uint8

const (
	dropped     form = iota // not at its own place, if at all
	inline                  // as part of the expression that uses it
	statement               // at its own place; a value gets a name
	declaration             // a store that declares its variable
	loopInit                // such a store, whose variable only the loop after it uses
)

// answer is a fact that is worked out when first asked for.
type answer uint8

const (
	unknown answer = iota
	no
	maybe // see Writer.folding
	yes
)

func answerOf(b bool) answer {
	if b {
		return yes
	}
	return no
}

type valueInfo struct {
	// The site of its use, if there is one. If there are several, stamp is the time of the last.
	site

	name name
	// link is, of a block argument or a result, the value whose variable it shares;
	// of a variable that is being scheduled, the store that declares it.
	link ir.Value
	// stored is, of a function or private variable, when the schedule last passed a store to it.
	// Once it is declared with let, it is where that keyword stands in the text.
	stored uint32
	// next is the first op, from this one on, that is written at its own place.
	next ir.Op

	form       form
	uses       uint8  // 0, 1 or many
	folds      answer // see Writer.folding
	declarable answer // see Writer.isConstExpression
	is         marks
}

// marks is a set of facts about a value.
type marks uint16

const (
	localVariable marks = 1 << iota
	globalVariable
	ownVariable     // a local or a private one, which no other invocation and no other name can change
	readOnly        // a global that nothing writes
	handle          // a texture or a sampler
	literal         // an OpConstant
	splat           // a constructor or a constant with one scalar in all its lanes
	beforeLoop      // a store whose variable, from there on, only the loop after it uses
	stored          // the schedule has passed a store to the variable
	needsMemory     // the variable is set more than once or in part, passed on, or indexed at run time
	writingFunction // a call of it may change memory
	goesToNamesake  // it is assigned to a variable that has its name
	namedConstant
	spelledConstant // it has been written out as part of another
)

func (info *valueInfo) isLocal() bool { return info.is&localVariable != 0 }

// hasOwnName reports whether a use of the value is nothing but its name.
func (info *valueInfo) hasOwnName() bool {
	return info.name != 0 && info.link == 0 && info.is&namedConstant == 0
}

const many = 2

// mentions reports whether the text for v has a name in it for which is returns true.
func (w *Writer) mentions(v ir.Value, is func(ir.Value) bool) bool {
	if w.values[v].form != inline {
		return is(v)
	}
	for _, arg := range w.m.Args(v) {
		if w.mentions(arg, is) {
			return true
		}
	}
	return false
}
