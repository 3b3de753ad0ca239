package decode

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// form is what the decoder needs to know of an instruction, worked out from the grammar when it is first met.
type form struct {
	code    spirv.Op
	role    role
	section section
	head    uint8 // how many of a result type and a result come first
	ids     uint8 // how many required ids follow those
	tail    tail
	enum    spirv.Kind // of the operand after them, if it is the last one that is required
}

// role says which part of the decoder takes an instruction.
type role uint8

const (
	unlearnt role = iota
	ordinary      // it may be anywhere in a block, and becomes one op there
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

// leadingIDs returns how many of the operands after the head are ids, if the others
// are literals that need no more checks. Otherwise it returns -1.
func (f *form) leadingIDs(operands []uint32) int {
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

func (d *Decoder) formOf(code spirv.Op) *form {
	f := &d.forms[code]
	if f.role == unlearnt {
		d.learn(code)
	}
	return f
}

func (d *Decoder) learn(code spirv.Op) {
	if code == spirv.OpNone {
		d.failf("unknown opcode %d", d.words[d.at]&0xffff)
	}
	f, info := &d.forms[code], code.Info()
	*f = form{code: code, role: roleOf(code), section: sectionOf(code), ids: info.LeadingIDs}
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

// isNamed reports whether an instruction's name has a prefix. The grammar
// files many types and constants of extensions under no useful class.
func isNamed(info *spirv.OpInfo, prefix string) bool { return strings.HasPrefix(info.Name, prefix) }

func isTypeDeclaration(info *spirv.OpInfo) bool {
	return info.Class == spirv.ClassTypeDeclaration || isNamed(info, "OpType")
}
