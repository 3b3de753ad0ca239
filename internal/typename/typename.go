// Package typename holds the words with which a type is spelled, in messages and in MLIR
// text alike. It is apart from package opname so that a program which reads and writes no
// MLIR need not link the rest of the dialect's names.
//
// It assumes only the tables of package spirv.
package typename

import (
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// The dialect's names for operands of types, indexed by their values.
var (
	// Dims and MatrixUses replace the first names of the grammar's Dim and CooperativeMatrixUse.
	Dims       = []string{"Dim1D", "Dim2D", "Dim3D"}
	MatrixUses = []string{"MatrixA", "MatrixB", "MatrixAcc"}

	// The grammar has plain numbers for these operands of OpTypeImage.
	Depth        = []string{"NoDepth", "IsDepth", "DepthUnknown"}
	Arrayed      = []string{"NonArrayed", "Arrayed"}
	Multisampled = []string{"SingleSampled", "MultiSampled"}
	Sampled      = []string{"SamplerUnknown", "NeedSampler", "NoSampler"}
)

// Enumerant returns the name of a value of an enum that occurs in types, or "" if it has none.
func Enumerant(kind spirv.Kind, value uint32) string {
	switch found := kind.Enumerant(value); {
	case found == nil:
		return ""
	case kind == spirv.KindDim && int(value) < len(Dims):
		return Dims[value]
	case kind == spirv.KindCooperativeMatrixUse && int(value) < len(MatrixUses):
		return MatrixUses[value]
	case strings.HasSuffix(found.Name, "ALTERA") && len(found.Aliases) > 0:
		return found.Aliases[0] // MLIR knows these by their older names.
	default:
		return found.Name
	}
}

// Of returns the name of a type that has no syntax of its own, such as "ray_query_khr".
func Of(code spirv.Op) string { return SnakeCase(strings.TrimPrefix(code.Info().Name, "OpType")) }

// SnakeCase turns "FPFastMathMode" into "fp_fast_math_mode".
func SnakeCase(name string) string {
	upper := func(i int) bool { return i < len(name) && name[i] >= 'A' && name[i] <= 'Z' }
	lower := func(i int) bool { return i < len(name) && name[i] >= 'a' && name[i] <= 'z' }
	text := make([]byte, 0, len(name)+4)
	for i := range len(name) {
		if upper(i) && i > 0 && (!upper(i-1) || lower(i+1)) {
			text = append(text, '_')
		}
		text = append(text, name[i])
	}
	return strings.ToLower(string(text))
}
