package mlir

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// IsSharedPointer reports whether t points to memory beyond one invocation's own. A vector may hold such pointers, for
// a masked gather or scatter; one of other pointers gets the error of LLVM 22, which takes none.
func IsSharedPointer(m *ir.Module, t ir.Type) bool {
	info := m.Info(t)
	return info.Kind == ir.KindPointer && info.Storage != spirv.StorageClassFunction && info.Storage != spirv.StorageClassPrivate
}
