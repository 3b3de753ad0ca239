package spvkit_test

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spvkit/spvkit"
)

var preamble = regexp.MustCompile(`^(?s)((?:(?:;|OpCapability|OpExtension|\S+ = OpExtInstImport)[^\n]*\n)*)` +
	`((?:(?:OpEntryPoint|Op\w*Decorate|\S+ = Op(?:DecorationGroup|Alias))[^\n]*\n)*)(.*)`)

// asLibrary puts the declarations that most modules need around a part of one.
func asLibrary(text string) string {
	if strings.Contains(text, "OpMemoryModel") {
		return text
	}
	return preamble.ReplaceAllString(text, "OpCapability Shader\nOpCapability Linkage\n${1}OpMemoryModel Logical GLSL450\n${2}"+
		"%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpTypeFloat 32\n%u = OpTypeInt 32 0\n%4 = OpConstant %u 4\n${3}")
}

func TestValidModulesSurvive(t *testing.T) {
	file, err := os.ReadFile("testdata/valid.txt")
	if err != nil {
		t.Fatal(err)
	}
	keeps := regexp.MustCompile(`(?m)^; keeps (.*)`)
	for _, text := range strings.Split(string(file), "\n\n")[1:] {
		name, _, _ := strings.Cut(text[len("; "):], "\n")
		t.Run(name, func(t *testing.T) {
			input := []byte(asLibrary(text))
			for _, route := range []spvkit.Format{spvkit.Binary, spvkit.MLIR} {
				got := convert(t, convert(t, input, spvkit.Options{To: route}), spvkit.Options{To: spvkit.Assembly})
				for _, match := range keeps.FindAllStringSubmatch(text, -1) {
					if !regexp.MustCompile(match[1]).Match(got) {
						t.Errorf("after %s the module does not match %s:\n%s", route, match[1], got)
					}
				}
			}
			if _, err := spvkit.Reflect(input, spvkit.Options{}); err != nil {
				t.Errorf("reflection is refused: %v", err)
			}
		})
	}
}

func TestRulesOfGraphicsAPIsHoldForWGSL(t *testing.T) {
	input := []byte(asLibrary(`OpEntryPoint Vertex %main "main" %out
OpDecorate %out BuiltIn Position
%p = OpTypePointer Output %f
%out = OpVariable %p Output
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd`))
	convert(t, input, spvkit.Options{To: spvkit.Binary})
	_, translation := spvkit.Convert(input, spvkit.Options{})
	_, check := spvkit.Convert(input, spvkit.Options{To: spvkit.Binary, TargetEnv: "webgpu"})
	for _, err := range []error{translation, check, spvkit.Verify(input, spvkit.Options{To: spvkit.Binary})} {
		if !errors.Is(err, spvkit.ErrInvalid) || !strings.Contains(err.Error(), "the built-in Position must be") {
			t.Errorf("got %v, want a fault of the built-in", err)
		}
	}
}

func TestIndexThatPassesMakeNegative(t *testing.T) {
	module := asLibrary(`OpDecorate %main LinkageAttributes "main" Export
%s = OpTypeInt 32 1
%one = OpConstant %s 1
%two = OpConstant %s 2
%minus = OpConstant %s -1
%row = OpTypeArray %s %4
%whole = OpTypePointer Private %row
%part = OpTypePointer Private %s
%cells = OpVariable %whole Private
%takes = OpTypeFunction %void %s
%set = OpFunction %void None %takes
%at = OpFunctionParameter %s
%start = OpLabel
%cell = OpAccessChain %part %cells %at
OpStore %cell %one
OpReturn
OpFunctionEnd
%main = OpFunction %void None %fn
%entry = OpLabel
BODY
OpReturn
OpFunctionEnd`)
	for passes, body := range map[string]string{
		"inline":       "%call = OpFunctionCall %void %set %minus",
		"canonicalize": "%less = OpISub %s %one %two\n%other = OpAccessChain %part %cells %less\nOpStore %other %one",
	} {
		assembly := []byte(strings.Replace(module, "BODY", body, 1))
		for _, input := range [][]byte{assembly, convert(t, assembly, spvkit.Options{To: spvkit.MLIR})} {
			got := convert(t, input, spvkit.Options{To: spvkit.Assembly, Passes: passes})
			if !regexp.MustCompile(`OpAccessChain .* %uint_4294967295\n`).Match(got) {
				t.Errorf("after %s no index has the bits of -1:\n%s", passes, got)
			}
		}
	}
}
