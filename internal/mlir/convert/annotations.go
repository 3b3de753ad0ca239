package convert

import (
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The attributes that keep what MLIR drops. They are a stored format: see docs/mlir.md.
const (
	nameName        = mlir.OwnPrefix + "name"
	decorationsName = mlir.OwnPrefix + "decorations"
	blockAttrName   = mlir.OwnPrefix + "block"
	structsName     = mlir.OwnPrefix + "structs"
	typesName       = mlir.OwnPrefix + "types"
	debugName       = mlir.OwnPrefix + "debug"
	noBlocksName    = mlir.OwnPrefix + "no_implied_blocks"

	argumentDecoration = "spirv.decoration"
)

func isCacheControl(kind spirv.Decoration) bool {
	return kind == spirv.DecorationCacheControlLoadINTEL || kind == spirv.DecorationCacheControlStoreINTEL
}

func parametersOf(kind spirv.Decoration) []spirv.Operand {
	return spirv.KindDecoration.Enumerant(uint32(kind)).Parameters
}

// isDebugText reports whether an instruction is an entry of spvkit.debug. So is an OpString that nothing uses.
func isDebugText(code spirv.Op) bool {
	return code == spirv.OpSource || code == spirv.OpSourceContinued || code == spirv.OpSourceExtension || code == spirv.OpModuleProcessed
}
