package decode

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// opLayout summarizes the grammar of an instruction, so that most can be decoded without walking their
// operand list. It is computed when the opcode is first met.
type opLayout struct {
	code    spirv.Op
	role    role
	section section
	start   uint8 // the first word after the result
	head    uint8 // how many words the result type and the result id take
	ids     uint8 // how many required ids follow those
	// Fewer than spare operands may follow those without a check: the first moreIDs of them are ids, and the rest literals.
	// If the grammar requires one, spare is zero.
	spare, moreIDs uint16
	enum           spirv.Kind // the kind of the operand after those ids, if no required one follows it
}

// role says which part of the decoder takes an instruction.
type role uint8

const (
	unclassified role = iota
	ordinary          // it may be anywhere in a block, and becomes one op there
	declaresType
	declaresScalar
	annotates
	special
)

// leadingIDs returns where the ids end among the operands code[start:end], which follow the result, provided that the
// rest are literals which need no further check. Otherwise it returns -1.
func (f *opLayout) leadingIDs(code []uint32, start, end int) int {
	switch ids := start + int(f.ids); {
	case uint(end-ids) < uint(f.spare):
		return min(end, ids+int(f.moreIDs))
	case end == ids+1 && f.enum.StandsAlone(code[ids]):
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
	f.start = 1 + f.head
	switch rest := info.Operands[f.ids:]; {
	case code == spirv.OpFunctionCall, code == spirv.OpCopyLogical: // see Decoder.readByGrammar
	case len(rest) == 0 || rest[0].Quantifier == spirv.Optional:
		f.spare = 1
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindIdRef:
		f.spare, f.moreIDs = words.MaxSize, words.MaxSize
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindLiteralInteger:
		f.spare = words.MaxSize
	default:
		if len(rest) == 1 || rest[1].Quantifier != spirv.One {
			f.enum = rest[0].Kind
		}
	}
	if code == spirv.OpVariable { // outside functions it becomes another op
		global := &d.layouts[spirv.OpGlobalVariable]
		*global = *f
		global.code = spirv.OpGlobalVariable
	}
}

func roleOf(code spirv.Op) role {
	switch code {
	case spirv.OpVariable:
		return ordinary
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
