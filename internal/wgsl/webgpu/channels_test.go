package webgpu

import (
	"fmt"
	"testing"

	"github.com/spvkit/spvkit/internal/spirv"
)

func TestLayouts(t *testing.T) {
	for format, want := range map[spirv.ImageFormat]string{
		spirv.ImageFormatR8Snorm:      fmt.Sprint("[{0 8}] ", Snorm, " 1"),
		spirv.ImageFormatRg32ui:       fmt.Sprint("[{0 32} {32 32}] ", Uint, " 8"),
		spirv.ImageFormatR11fG11fB10f: fmt.Sprint("[{0 11} {11 11} {22 10}] ", Ufloat, " 4"),
		spirv.ImageFormatRgb10A2:      fmt.Sprint("[{0 10} {10 10} {20 10} {30 2}] ", Unorm, " 4"),
		BGRA8:                         fmt.Sprint("[{16 8} {8 8} {0 8} {24 8}] ", Unorm, " 4"),
	} {
		if got := fmt.Sprint(FormatOf(format).Layout()); got != "{"+want+"}" {
			t.Errorf("%s: got %s, want %s", FormatName(format), got, want)
		}
	}
}
