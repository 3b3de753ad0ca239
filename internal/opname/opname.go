// Package opname holds the words of MLIR's SPIR-V dialect: its names for
// instructions, enumerants, decorations and the fields of attributes.
// What MLIR lacks is named by the same rules.
//
// It assumes only the tables of package spirv.
package opname

import (
	"strings"
	"sync"

	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/typename"
)

// Of returns the dialect's name for an op, such as "spirv.GL.Sin",
// or "" if the text form has no such op.
func Of(code spirv.Op) string { return ops().names[code] }

// Op returns the op with the given name, or spirv.OpNone.
func Op(name string) spirv.Op { return ops().codes[name] }

// InMLIR reports whether LLVM 22 has the op.
func InMLIR(code spirv.Op) bool { return ops().inMLIR[code] }

type opTable struct {
	names  [spirv.NumOps]string
	inMLIR [spirv.NumOps]bool
	codes  map[string]spirv.Op
}

var ops = sync.OnceValue(func() *opTable {
	t := &opTable{codes: make(map[string]spirv.Op, spirv.NumOps)}
	for code := range spirv.NumOps {
		if name := spell(code); name != "" {
			t.names[code], t.codes[name] = name, code
		}
	}
	for name := range strings.FieldsSeq(mlirOps) {
		t.inMLIR[t.codes["spirv."+name]] = true
	}
	for _, code := range []spirv.Op{spirv.OpBuiltinModule, spirv.OpFuncFunc, spirv.OpFuncCall, spirv.OpFuncReturn} {
		t.inMLIR[code] = true
	}
	return t
})

var irregular = [spirv.NumOps]string{
	spirv.OpModule:                   "spirv.module",
	spirv.OpFunction:                 "spirv.func",
	spirv.OpGlobalVariable:           "spirv.GlobalVariable",
	spirv.OpSelection:                "spirv.mlir.selection",
	spirv.OpLoop:                     "spirv.mlir.loop",
	spirv.OpMerge:                    "spirv.mlir.merge",
	spirv.OpTypeDeclaration:          "spirv.mlir.type",
	spirv.OpDecorationGroup:          "spirv.DecorationGroup",
	spirv.OpGraphEndARM:              "spirv.ARM.GraphOutputs",
	spirv.OpGroupNonUniformRotateKHR: "spirv.GroupNonUniformRotateKHR",
}

func spell(code spirv.Op) string {
	info := code.Info()
	switch {
	case irregular[code] != "":
		return irregular[code]
	case info.Set == spirv.SetGLSL:
		return "spirv.GL." + info.Name
	case info.Set == spirv.SetOpenCL:
		return "spirv.CL." + info.Name
	case info.Set == spirv.SetTOSA:
		return "spirv.Tosa." + armName(info.Name)
	case info.Set == spirv.SetExperimentalML:
		return "spirv.ExperimentalML." + armName(info.Name)
	case info.Set == spirv.SetUnknown && strings.Contains(info.Name, "."):
		return info.Name
	case info.Set != spirv.SetCore || !isOp(code):
		return ""
	}
	name := strings.TrimPrefix(info.Name, "Op")
	for _, vendor := range vendors {
		if stem, ok := strings.CutSuffix(name, vendor); ok {
			return "spirv." + vendor + "." + stem
		}
	}
	return "spirv." + name
}

// armName turns the grammar's "AVG_POOL2D" into the dialect's "AvgPool2D".
func armName(name string) string {
	var camel string
	for word := range strings.SplitSeq(name, "_") {
		camel += word[:1] + strings.ToLower(word[1:])
	}
	return armWords.Replace(camel)
}

var armWords = strings.NewReplacer("Argmax", "ArgMax", "Matmul", "MatMul", "Intdiv", "IntDiv", "Rfft", "RFFT", "Fft", "FFT", "2d", "2D", "3d", "3D")

var vendors = [...]string{"KHR", "EXT", "AMD", "AMDX", "ARM", "ALTERA", "GOOGLE", "INTEL", "NV", "QCOM", "VALVE"}

// isOp reports whether a core instruction is an op of the text form. The others become types, attributes,
// blocks or regions.
func isOp(code spirv.Op) bool {
	switch code {
	case spirv.OpNone, spirv.OpName, spirv.OpMemberName, spirv.OpLine, spirv.OpNoLine,
		spirv.OpExtension, spirv.OpCapability, spirv.OpMemoryModel,
		spirv.OpConstant, spirv.OpConstantTrue, spirv.OpConstantFalse, spirv.OpConstantComposite,
		spirv.OpConstantCompositeReplicateEXT, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse,
		spirv.OpFunctionParameter, spirv.OpFunctionEnd,
		spirv.OpLabel, spirv.OpPhi, spirv.OpSelectionMerge, spirv.OpLoopMerge:
		return false
	}
	info := code.Info()
	return info.Class != spirv.ClassAnnotation && !strings.HasPrefix(info.Name, "OpType")
}

// Type returns the instruction to which typename.Of gives the name, or spirv.OpNone.
func Type(name string) spirv.Op { return types()[name] }

var types = sync.OnceValue(func() map[string]spirv.Op {
	codes := map[string]spirv.Op{}
	for code := range spirv.NumOps {
		info := code.Info()
		own := code >= spirv.OpTypeVoid && code <= spirv.OpTypeFunction && code != spirv.OpTypeOpaque || code == spirv.OpTypeUntypedPointerKHR
		if info.Set == spirv.SetCore && info.HasResult && strings.HasPrefix(info.Name, "OpType") && !own {
			codes[typename.Of(code)] = code
		}
	}
	return codes
})
