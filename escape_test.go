package spvkit_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spvkit/spvkit"
)

// inLoops puts a body in the innermost of some loops. Each runs it at least once, so that it dominates what follows.
func inLoops(depth int, body string) string {
	text := repeat(depth, "OpBranch %h#\n%h# = OpLabel\nOpLoopMerge %m# %k# None\nOpBranch %in#\n%in# = OpLabel\n") + body
	for i := depth - 1; i >= 0; i-- {
		text += fmt.Sprintf("OpBranch %%k%d\n%%k%[1]d = OpLabel\nOpBranchConditional %%test %%h%[1]d %%m%[1]d\n%%m%[1]d = OpLabel\n", i)
	}
	return text
}

func loads(n int) string  { return repeat(n, "%v# = OpLoad %t0 %out\n") }
func stores(n int) string { return repeat(n, "OpStore %out %v#\n") }

func escapingValues(values, depth int) greedy {
	return greedy{body: test + inLoops(depth, loads(values)) + stores(values)}
}

// Spelled out as results and block arguments, these would take the product of two sizes.
func TestEscapingValuesTakeLinearRoom(t *testing.T) {
	const n = 2500
	for name, shader := range map[string]greedy{
		"many breaks": {body: test + inLoops(1, "OpSelectionMerge %end None\nOpBranchConditional %test %no %yes\n%no = OpLabel\nOpReturn\n%yes = OpLabel\n"+loads(n)+
			repeat(n, "OpBranchConditional %test %m0 %n#\n%n# = OpLabel\n")+"OpBranch %end\n%end = OpLabel\n") + stores(n)},
		"many loops": {"", "%pair = OpTypeStruct %t0 %bool\n",
			test + inLoops(50, repeat(n*10, "%v# = OpCompositeConstruct %pair %x0 %test\n")) + repeat(n*10, "%w# = OpCompositeExtract %t0 %v# 0\nOpStore %out %w#\n")},
		"one pointer": {body: test + inLoops(1, "%q0 = OpAccessChain %cell %out\n"+repeat(500, "%q@ = OpAccessChain %cell %q#\n")) + repeat(n, "OpStore %q500 %c0\n")},
	} {
		input := shader.text()
		for _, format := range formats {
			output := convert(t, input, spvkit.Options{To: format})
			if len(output) > 8<<20+20*len(input) { // the allowance for results, and the rest
				t.Errorf("%s to %s: %d bytes became %d", name, format, len(input), len(output))
			}
			if format == spvkit.WGSL {
				continue
			}
			if err := spvkit.Verify(output, spvkit.Options{}); err != nil {
				t.Errorf("%s to %s: %v", name, format, err)
			}
		}
	}
}

func TestThousandValuesLeaveFiftyLoops(t *testing.T) {
	text := escapingValues(1000, 50).text()
	if assembly := convert(t, text, spvkit.Options{To: spvkit.Assembly}); bytes.Count(assembly, []byte("OpVariable")) != 1 {
		t.Error("the module gained variables on its way to assembly")
	}
	if variables := bytes.Count(convert(t, text, spvkit.Options{}), []byte("var ")); variables > 2000 {
		t.Errorf("the WGSL has %d variables", variables)
	}
}

func TestSpilledValue(t *testing.T) {
	crowd := test + inLoops(50, loads(100)) + stores(100)
	const choice = "OpSelectionMerge %end None\nOpBranchConditional %test %then %else\n%then = OpLabel\n%late = OpNot %t0 %x0\nOpBranch %end\n" +
		"%else = OpLabel\nELSE\n%end = OpLabel\nOpStore %out %late\n"
	valid := greedy{notes: `OpName %late "late"`, body: crowd + strings.Replace(choice, "ELSE", "OpReturn", 1)}
	text := string(convert(t, valid.text(), spvkit.Options{}))
	before, after, _ := strings.Cut(text, " = late;\n")
	if variable := before[strings.LastIndexByte(before, ' ')+1:]; !strings.HasSuffix(after, " = "+variable+";\n}\n") {
		t.Errorf("the value does not arrive:\n%s", text[len(text)-300:])
	}
	err := spvkit.Verify(greedy{body: crowd + strings.Replace(choice, "ELSE", "OpBranch %end", 1)}.text(), spvkit.Options{})
	if !errors.Is(err, spvkit.ErrInvalid) || !strings.Contains(err.Error(), "whose definition does not dominate it") {
		t.Errorf("a use that is not dominated gave %v", err)
	}
}
