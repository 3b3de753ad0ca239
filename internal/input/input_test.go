package input

import (
	"bytes"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
)

func TestDetect(t *testing.T) {
	const module = "\x03\x02\x23\x07\x00\x00\x01\x00"
	for name, c := range map[string]struct {
		in, out string
		format  Format
	}{
		"binary":          {module, module, Binary},
		"big-endian":      {"\x07\x23\x02\x03", "\x07\x23\x02\x03", Binary},
		"glslang -x":      {"\t// 1116.0.0\n\t0x07230203,0x00010000\n", module, Binary},
		"glslang --vn":    {"\t// 1116\n\t #pragma once\nconst uint32_t code[] = {\n\t0x07230203,0x00010000\n};\n", module, Binary},
		"glslc -mfmt=c":   {"{0x07230203,0x00010000}\n", module, Binary},
		"bytes":           {"unsigned char a[] = { 0x03, 0x02, 0x23, 0x07, /* v */ 0x00, 0x00, 0x01, 0x00, };", module, Binary},
		"assembly":        {"; SPIR-V\nOpCapability Shader", "; SPIR-V\nOpCapability Shader", Assembly},
		"result first":    {"%1 = OpTypeVoid", "%1 = OpTypeVoid", Assembly},
		"mark and CRLF":   {"\xef\xbb\xbfOpNop\r\nOpNop\r\n", "OpNop\nOpNop\n", Assembly},
		"CR":              {"; a\rOpNop\r", "; a\nOpNop\n", Assembly},
		"CRLF in strings": {"OpSource \"a\r\n\"\n", "OpSource \"a\r\n\"\n", Assembly},
		"UTF-16":          {"\xff\xfeO\x00p\x00N\x00o\x00p\x00", "OpNop", Assembly},
		"UTF-16 BE":       {"\xfe\xff\x00O\x00p\x00N\x00o\x00p", "OpNop", Assembly},
		"MLIR":            {"// RUN\nspirv.module", "// RUN\nspirv.module", MLIR},
		"MLIR alias":      {"!t = f32", "!t = f32", MLIR},
		"MLIR generic":    {`"builtin.module"()`, `"builtin.module"()`, MLIR},
		"MLIR of LLVM":    {"llvm.func @f()", "llvm.func @f()", MLIR},
		"MLIR of a test":  {`"test.op"()`, `"test.op"()`, MLIR},
	} {
		format, out, err := Detect([]byte(c.in), diag.Poller{})
		if err != nil || format != c.format || !bytes.Equal(out, []byte(c.out)) {
			t.Errorf("%s: got %d, %q, %v; want %d, %q", name, format, out, err, c.format, c.out)
		}
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	for in, want := range map[string]string{
		"":                                "empty",
		"// nothing\n":                    "only comments",
		"#version 450\nvoid main() {}":    "GLSL source",
		"@fragment fn main() {}":          "WGSL",
		"float4 main() : SV_Target {}":    "HLSL",
		"DXBC\x01\x02":                    "DXIL",
		"ML\xefR\x0d":                     "MLIR bytecode",
		"version https://git-lfs.github.": "git lfs pull",
		"\xff\xfe\x03\x00\x02\x00#\x00":   "saved as text",
		"\x89PNG\x00\x00":                 "magic number",
		"\x1b[1;30m; SPIR-V\n":            "colour codes",
		"0x07230203, oops":                "not SPIR-V",
	} {
		if _, _, err := Detect([]byte(in), diag.Poller{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a message with %q", in, err, want)
		}
	}
}
