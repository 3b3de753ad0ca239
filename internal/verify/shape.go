package verify

import (
	"cmp"
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A digest sums up an instruction's rows in the tables, made when the Verifier first meets it.
type digest struct {
	rule *rule
	// allowedIn is the number of the last module that was found to have it available, or always.
	allowedIn uint64
	// result fits the types that the result may have. It is zero if each op needs a closer look.
	result want
	// Without other operands, it takes ids plain ids and up to moreIDs more.
	ids, moreIDs uint32
	// freeLits says that its rule checks its literals.
	freeLits bool
	places   places
}

// places is a set of where an instruction may stand.
type places uint8

const (
	inBlock   places = 1 << iota // but not at its end
	elsewhere                    // for which the caller answers
)

// always is the digest.allowedIn of an instruction that needs nothing.
const always = math.MaxUint64

// irregular is the digest.ids of an instruction that only the grammar can follow.
const irregular = math.MaxInt32

func digestOf(code spirv.Op) digest {
	info := code.Info()
	f := digest{rule: ruleOf(code), result: noType, places: elsewhere}
	if !ir.IsTerminator(code) && code != spirv.OpGlobalVariable && code != spirv.OpExtInstImport &&
		info.Class != spirv.ClassConstantCreation && info.Class != spirv.ClassModeSetting && info.Class != spirv.ClassDebug {
		f.places |= inBlock
	}
	switch {
	case code == spirv.OpSpecConstantOp:
		f.result = 0
	case info.HasType:
		f.result = cmp.Or(f.rule.result, classes)
	}
	switch code {
	case spirv.OpConstant, spirv.OpSpecConstant:
		f.freeLits = true
		return f
	case spirv.OpVariable, spirv.OpGlobalVariable:
		f.moreIDs, f.freeLits = 1, true
		return f
	case spirv.OpCompositeExtract, spirv.OpCompositeInsert, spirv.OpVectorShuffle:
		f.freeLits = true
	}
	for _, operand := range info.Operands {
		switch {
		case operand.Quantifier == spirv.Variadic && operand.Kind == spirv.KindIdRef:
			f.moreIDs = math.MaxUint16
		case operand.Quantifier != spirv.One:
		case operand.Kind != spirv.KindIdRef:
			f.ids = irregular
		case f.ids != irregular:
			f.ids++
		}
	}
	return f
}

// hasShape reports whether an op with so many id operands is sure to pass shape in the module with the given number.
func (f *digest) hasShape(module uint64, args int, hasLits bool) bool {
	return f.allowedIn >= module && uint32(args)-f.ids <= f.moreIDs && (!hasLits || f.freeLits)
}

// shape checks that the op in focus is available, and has the operands that the grammar gives it.
func (v *Verifier) shape() {
	f := &v.digests[v.code]
	if f.allowedIn == 0 {
		if !isOrdinary(v.code) {
			v.fail("it cannot be an op of a module in the direct form")
		}
		*f = digestOf(v.code)
	}
	if f.allowedIn < v.modules {
		v.needOp(v.code)
		f.allowedIn = v.modules
		if a := &v.code.Info().Availability; a.Version == 0 && a.LastVersion == 0 && len(a.Capabilities) == 0 {
			f.allowedIn = always
		}
	}
	switch {
	case f.hasShape(v.modules, v.numArgs, v.hasLits):
	case f.freeLits:
		v.fail("it has the wrong number of operands")
	case v.code == spirv.OpExtInst || v.code == spirv.OpExtInstWithForwardRefsKHR:
		if v.m.Code(v.m.Arg(v.op, 0)) != spirv.OpExtInstImport || !v.hasLits {
			v.fail("expected an imported instruction set and the number of an instruction")
		}
	default:
		v.followGrammar(v.code.Info().Operands)
	}
}

// isOrdinary reports whether an instruction is an op in the IR just as it is in a binary.
func isOrdinary(code spirv.Op) bool {
	switch code {
	case spirv.OpGlobalVariable:
		return true
	case spirv.OpPhi, spirv.OpLabel, spirv.OpLoopMerge, spirv.OpSelectionMerge, spirv.OpFunction, spirv.OpFunctionParameter, spirv.OpFunctionEnd:
		return false
	}
	info := code.Info()
	return info.Set != spirv.SetUnknown && info.Class != spirv.ClassTypeDeclaration && info.Class != spirv.ClassAnnotation
}

// followGrammar checks the operands in focus one by one against a list of the grammar.
func (v *Verifier) followGrammar(operands []spirv.Operand) {
	args, lits := v.args(), v.lits()
	// Until an enumerant adds parameters, the list of the grammar is all there is to follow.
	for len(operands) > 0 {
		if kind := operands[0].Kind; kind == spirv.KindIdRef && len(args) > 0 {
			args = args[1:]
		} else if len(lits) == 0 {
			break
		} else if kind == spirv.KindLiteralInteger || kind.StandsAlone(lits[0]) && v.isBasic(kind, lits[0]) {
			lits = lits[1:]
		} else if size := spirv.StringWords(lits); kind == spirv.KindLiteralString && size > 0 {
			lits = lits[size:]
		} else {
			break
		}
		if operands[0].Quantifier != spirv.Variadic {
			operands = operands[1:]
		}
	}
	for v.cursor.Start(operands); len(args)+len(lits) > 0; {
		kind := v.cursor.Next()
		isID := kind.Info().Category == spirv.CategoryId
		switch {
		case kind == spirv.KindNone || isID && len(args) == 0 || !isID && len(lits) == 0:
			v.fail("it has more operands than %s takes", v.code)
		case isID:
			v.controlOperand(kind, args[0])
			args = args[1:]
		default:
			lits = lits[v.literal(kind, lits):]
		}
	}
	if !v.cursor.Complete() {
		v.fail("it has fewer operands than %s takes", v.code)
	}
}

// literal checks the operand at the start of lits, and returns how many words it takes.
func (v *Verifier) literal(kind spirv.Kind, lits []uint32) int {
	switch category := kind.Info().Category; {
	case kind == spirv.KindLiteralString:
		size := spirv.StringWords(lits)
		if size == 0 {
			v.fail("its string has no end")
		}
		return size
	case category == spirv.CategoryValueEnum:
		v.needEnumerant(kind, lits[0])
	case category == spirv.CategoryBitEnum:
		v.needBits(kind, lits[0])
	}
	if !v.cursor.Literal(kind, lits[0]) {
		v.fail("%d is no instruction", lits[0])
	}
	return 1
}
