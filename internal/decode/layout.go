package decode

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// opLayout says where an instruction may stand and what takes it. It is computed when the opcode is first met.
type opLayout struct {
	code    spirv.Op
	role    role
	section section
	head    uint8 // how many words the result type and the result id take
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
	*f = opLayout{code: code, role: roleOf(code), section: sectionOf(code)}
	if info.HasType {
		f.head = 2
	} else if info.HasResult {
		f.head = 1
	}
	if info.Code < regularCodes {
		d.shapes[info.Code] = shapeOf(f)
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
