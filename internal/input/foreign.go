package input

import (
	"bytes"

	"github.com/spvkit/spvkit/internal/diag"
)

const damagedByShell = "this is a SPIR-V binary that was saved as text, which damaged it; write it with the compiler's -o instead of a shell's >"

var signatures = [...]struct{ prefix, message string }{
	{"DXBC", "this is a DirectX shader (DXIL or DXBC), not SPIR-V; compile its source with dxc -spirv"},
	{"ML\xefR", "this is MLIR bytecode; turn it into text with mlir-opt"},
	{"BC\xc0\xde", "this is LLVM bitcode or bare DXIL, not SPIR-V; compile its source to SPIR-V"},
	{"MTLB", "this is a Metal library, not SPIR-V; compile the shader's source to SPIR-V"},
	{"\x1f\x8b", "this is a gzip file; unpack it first"},
	{"PK\x03\x04", "this is a zip archive; unpack it first"},
	{"version https://git-lfs", "this is a Git LFS pointer, not the file itself; run git lfs pull"},
	{"\xff\xfe\x03\x00\x02\x00#\x00", damagedByShell},
	{"\xef\xbb\xbf\x03\x02#", damagedByShell},
}

// Foreign returns an error that says what data is, if it starts like a known file that is not SPIR-V.
func Foreign(data []byte) error {
	for _, s := range signatures {
		if hasPrefix(data, s.prefix) {
			return diag.Errorf(diag.Invalid, 0, "%s", s.message)
		}
	}
	return nil
}

var languages = [...]struct {
	marks   []string
	message string
}{
	{[]string{"#version"}, "this is GLSL source, not SPIR-V; compile it first, with glslang -V or glslc"},
	{[]string{"@vertex", "@fragment", "@compute", "@group(", "var<"}, "this is WGSL, which spvkit writes but does not read; give it SPIR-V"},
	{[]string{"SV_", "[numthreads", "cbuffer", "float4 ", "[shader("}, "this is HLSL or Slang source, not SPIR-V; compile it first, with dxc -spirv or slangc -target spirv"},
	{[]string{"void main", "gl_", "layout(", "layout ("}, "this is GLSL source, not SPIR-V; compile it first, with glslang -V or glslc"},
	{[]string{"fn "}, "this is WGSL or Rust source, not SPIR-V; give spvkit the compiled shader"},
}

// describeText says what a file is that has none of the three formats.
func describeText(text, first []byte) string {
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return "the file is empty; check that the step which writes it succeeded"
	case len(first) == 0:
		return "the file holds only comments; check that the step which writes it succeeded"
	case bytes.IndexByte(text, 0) >= 0 || len(text) < 4:
		return "not SPIR-V: a binary starts with the magic number 0x07230203; give the file that the shader compiler wrote"
	case bytes.Contains(first, []byte("\x1b[")):
		return "the text holds a terminal's colour codes; write it again without colour (spirv-dis --no-color)"
	}
	for _, language := range languages {
		for _, mark := range language.marks {
			if bytes.Contains(first, []byte(mark)) {
				return language.message
			}
		}
	}
	return "not SPIR-V: expected a binary, assembly that starts with an instruction, or MLIR with a spirv.module"
}
