package decode

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// opLayout summarizes the grammar of an instruction, so that most can be decoded without walking their
// operand list. It is computed when the opcode is first met.
type opLayout struct {
	code    spirv.Op
	role    role
	section section
	head    uint8 // how many words the result type and the result id take
	ids     uint8 // how many required ids follow those
	tail    tail
	enum    spirv.Kind // the kind of the operand after those ids, if no required one follows it
}

// role says which part of the decoder takes an instruction.
type role uint8

const (
	unclassified role = iota
	ordinary          // it may be anywhere in a block, and becomes one op there
	declaresVariable
	declaresType
	declaresScalar
	annotates
	special
)

// tail says what may follow the leading ids.
type tail uint8

const (
	optionalTail tail = iota // nothing, or what only the grammar can tell
	idsTail
	literalsTail
	requiredTail
)

// leadingIDs returns how many of the operands after the result are ids, provided that the rest are literals
// which need no further check. Otherwise it returns -1.
func (f *opLayout) leadingIDs(operands []uint32) int {
	switch ids := int(f.ids); {
	case len(operands) < ids:
	case len(operands) == ids && f.tail != requiredTail, f.tail == literalsTail:
		return ids
	case f.tail == idsTail:
		return len(operands)
	case len(operands) == ids+1 && f.enum.StandsAlone(operands[ids]):
		return ids
	}
	return -1
}

func (d *Decoder) layoutOf(code spirv.Op) *opLayout {
	f := &d.layouts[code]
	if f.role == unclassified {
		d.computeLayout(code)
	}
	return f
}

func (d *Decoder) computeLayout(code spirv.Op) {
	if code == spirv.OpNone {
		d.failf("unknown opcode %d", d.words[d.at]&0xffff)
	}
	f, info := &d.layouts[code], code.Info()
	*f = opLayout{code: code, role: roleOf(code), section: sectionOf(code), ids: info.LeadingIDs}
	if info.HasType {
		f.head = 2
	} else if info.HasResult {
		f.head = 1
	}
	switch rest := info.Operands[f.ids:]; {
	case code == spirv.OpFunctionCall: // its callee may come later
		f.tail = requiredTail
	case len(rest) == 0 || rest[0].Quantifier == spirv.Optional:
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindIdRef:
		f.tail = idsTail
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindLiteralInteger:
		f.tail = literalsTail
	default:
		if f.tail = requiredTail; len(rest) == 1 || rest[1].Quantifier != spirv.One {
			f.enum = rest[0].Kind
		}
	}
}

func roleOf(code spirv.Op) role {
	switch code {
	case spirv.OpVariable:
		return declaresVariable
	case spirv.OpConstant, spirv.OpSpecConstant, spirv.OpConstantTrue, spirv.OpConstantFalse, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse:
		return declaresScalar
	case spirv.OpLine, spirv.OpNoLine, spirv.OpUndef, spirv.OpDecorationGroup, spirv.OpFunctionParameter, spirv.OpFunctionEnd,
		spirv.OpLabel, spirv.OpPhi, spirv.OpSelectionMerge, spirv.OpLoopMerge:
		return special
	}
	switch section := sectionOf(code); {
	case section == names, section == annotations:
		return annotates
	case isTypeDeclaration(code.Info()):
		return declaresType
	case section < onlyInFunctions, ir.IsTerminator(code):
		return special
	}
	return ordinary
}

// hasPrefix reports whether an instruction's name has a prefix. The grammar
// files many types and constants of extensions under no useful class.
func hasPrefix(info *spirv.OpInfo, prefix string) bool { return strings.HasPrefix(info.Name, prefix) }

func isTypeDeclaration(info *spirv.OpInfo) bool {
	return info.Class == spirv.ClassTypeDeclaration || hasPrefix(info, "OpType")
}
