package verify

import (
	"math"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// form is a digest of an instruction's rows in the tables, made when the Verifier first meets it.
type form struct {
	rule *rule
	// allowedIn is the number of the last module that was found to have it available.
	allowedIn  uint64
	hasType    bool
	global     bool // it cannot be in a function
	terminator bool
	// ids is how many operands it has if they are all plain ids; then open says that more may follow.
	ids  uint8
	open bool
}

// irregular is the form.ids of an instruction that always has other operands.
const irregular = math.MaxUint8

func formOf(code spirv.Op) form {
	info := code.Info()
	f := form{rule: ruleOf(code), hasType: info.HasType, terminator: ir.IsTerminator(code)}
	f.global = info.Class == spirv.ClassConstantCreation || info.Class == spirv.ClassModeSetting || info.Class == spirv.ClassDebug ||
		code == spirv.OpGlobalVariable || code == spirv.OpExtInstImport
	for _, operand := range info.Operands {
		switch {
		case operand.Quantifier != spirv.One:
			f.open = operand.Quantifier == spirv.Variadic && operand.Kind == spirv.KindIdRef
		case operand.Kind != spirv.KindIdRef:
			f.ids = irregular
		case f.ids != irregular:
			f.ids++
		}
	}
	return f
}

// shape checks that the op in focus is available, and has the operands that the grammar gives it.
func (v *Verifier) shape() *form {
	f := &v.forms[v.code]
	if f.allowedIn != v.modules {
		v.admit(f)
	}
	switch n := len(v.args); {
	case f.hasType != (v.result != 0):
		v.failResult(f.hasType)
	case f.global && v.function != 0:
		v.fail("it must be outside functions")
	case len(v.lits) > 0 || f.ids == irregular || n < int(f.ids) || n > int(f.ids) && !f.open:
		v.irregularShape(f)
	}
	return f
}

func (v *Verifier) admit(f *form) {
	if f.allowedIn == 0 {
		if !isOrdinary(v.code) {
			v.fail("it cannot be an op of a module in the direct form")
		}
		*f = formOf(v.code)
	}
	v.needOp(v.code)
	f.allowedIn = v.modules
}

func (v *Verifier) failResult(expected bool) {
	if expected {
		v.fail("it must have a result type")
	}
	v.fail("it has no result, but found one of type %s", v.show(v.result))
}

func (v *Verifier) irregularShape(f *form) {
	switch v.code {
	case spirv.OpConstant, spirv.OpSpecConstant, spirv.OpVariable, spirv.OpGlobalVariable:
		return // their rules check their operands
	case spirv.OpCompositeExtract, spirv.OpCompositeInsert, spirv.OpVectorShuffle:
		if len(v.args) == int(f.ids) {
			return
		}
	case spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR:
		if v.m.Code(v.m.Arg(v.op, 0)) != spirv.OpExtInstImport || len(v.lits) == 0 {
			v.fail("expected an imported instruction set and the number of an instruction")
		}
		return
	}
	v.followGrammar(v.code.Info().Operands)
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
	args, lits := v.args, v.lits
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
