// Package casetest turns one line into a module, for the validator's tests. It assumes that the line is well formed.
//
// A line is steps with " ; " between them:
//
//	[Fragment vulkan1.1 v1.0 ScalarBlockLayout StructDepth=2]   the stage, the environment, the version and options
//	%r = OpFAdd %f32 %x_f32 %f32_1     an instruction, which goes to its section, or else into the entry function
//	global OpNop, last OpNop           one among the declarations, and one after the entry function
//	- OpCapability Float16             takes away the instructions that have this text
//	OpReturn => OpKill | OpNop         replaces the first such text; "|" ends a line
//
// The default is a compute shader for spv1.6. The capabilities and extensions that the grammar asks for
// are declared, the memory model follows them, global variables are listed, and ids are named. Ids of these forms define themselves:
//
//	%f32 %v3f32 %m4v3f32        a scalar (see library for others), a vector, and a matrix with its columns
//	%a4_T %r_T %s_T %b_T        an array, a runtime array, a struct of one member, and such a struct as a block
//	%p_CLASS_T %p_CLASS         a pointer, and an untyped one
//	%u32_7 %k_u32 %n_T %x_T     a constant, a specialization constant, a null, and an undefined value
//	%g_CLASS_T                  a variable, with a binding or a location if it needs one
//	%takes_T %maps_A_B_C        a function with one parameter, and one with three that returns f16
package casetest

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// Lines returns the cases of a file. Its other lines are blank, comments, or the indented faults of the case before.
func Lines(t testing.TB, path string) (cases []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(text), "\n") {
		if IsCase(line) {
			cases = append(cases, line)
		}
	}
	return cases
}

// IsCase reports whether a line of a file is a case.
func IsCase(line string) bool { return line != "" && line[0] != '#' && line[0] != '\t' }

// sections has a pattern for the instructions of each part of a module, in order. Those that match none go into the body.
var sections = [...]*regexp.Regexp{
	regexp.MustCompile(`^OpCapability`), regexp.MustCompile(`^OpExtension`), regexp.MustCompile(`OpExtInstImport`),
	regexp.MustCompile(`^OpMemoryModel`), regexp.MustCompile(`^OpSamplerImage`), regexp.MustCompile(`^OpEntryPoint`),
	regexp.MustCompile(`^OpExecutionMode`), regexp.MustCompile(`OpString|^OpSource`), regexp.MustCompile(`^Op(Member)?Name`),
	regexp.MustCompile(`^Op\w*Decorat|OpDecorationGroup`),
	regexp.MustCompile(`^global |OpType|Op(Spec|Graph)?Constant|OpUndef|Op(Untyped)?Variable\w* \S+ ([^F]|F[^u])`),
	regexp.MustCompile(`^%main = OpFunction|^%entry = `), regexp.MustCompile(`Op(Untyped)?Variable`), nil, regexp.MustCompile(`^last `),
}

const (
	memoryModel = 3
	entryPoints = 5
	names       = 8
	body        = 13
)

var (
	resultPattern = regexp.MustCompile(`(%\w+) = `)
	idPattern     = regexp.MustCompile(`%\w+`)
	globalName    = regexp.MustCompile(`^(?:global )?(%\w+) = Op(?:Untyped)?Variable\w* \S+ (\w+)`)
)

type builder struct {
	lines    [len(sections)][]string
	defined  map[string]bool
	location int
}

// Build returns the module of a case, and the options to validate it with.
func Build(t testing.TB, line string) (code []uint32, options rule.Options) {
	t.Helper()
	stage, version, steps := "GLCompute", spirv.Version(0), strings.Split(line, " ; ")
	options.Env = rule.Envs[0]
	if settings, first, found := strings.Cut(steps[0], "]"); found && line[0] == '[' {
		steps[0] = strings.TrimSpace(first)
		for word := range strings.FieldsSeq(settings[1:]) {
			name, value, isLimit := strings.Cut(word, "=")
			if env, known := rule.EnvNamed(word); known {
				options.Env = env
			} else if minor, found := strings.CutPrefix(word, "v1."); found {
				version = spirv.Version1_0 + spirv.Version(minor[0]-'0')<<8
			} else if limit, _ := strconv.Atoi(value); isLimit {
				reflect.ValueOf(&options.Limits).Elem().FieldByName(name).SetUint(uint64(limit))
			} else if flag := reflect.ValueOf(&options.Relaxations).Elem().FieldByName(word); flag.IsValid() {
				flag.SetBool(true)
			} else {
				stage = word
			}
		}
	}
	version = cmp.Or(version, options.Env.Version)
	b := builder{defined: map[string]bool{"%main": true, "%entry": true}}
	instructions := slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return step == "" || isEdit(step) })
	b.claim(strings.Join(instructions, " "))
	b.add(cmp.Or(stages[stage], "OpCapability Shader ; OpMemoryModel Logical GLSL450") + " ; %main = OpFunction %void None %action ; %entry = OpLabel")
	for _, step := range steps {
		if _, replacement, found := strings.Cut(step, " => "); found {
			b.define(replacement)
		} else if slices.Contains(instructions, step) {
			b.add(step)
		}
	}
	b.finish(stage, version)

	assemble := func(removes bool) []uint32 {
		text := strings.Join(slices.Concat(b.lines[:]...), "\n")
		for _, step := range steps {
			var edited string
			if old, replacement, found := strings.Cut(step, " => "); found {
				edited = strings.Replace(text, old, replacement, 1)
			} else if unwanted, found := strings.CutPrefix(step, "- "); found && removes {
				edited = regexp.MustCompile("(?m)^.*"+regexp.QuoteMeta(unwanted)+".*\n?").ReplaceAllString(text, "")
			} else {
				continue
			}
			if edited == text && removes {
				t.Errorf("%s\nthe step %q changes nothing", line, step)
			}
			text = edited
		}
		assembled, err := asm.Assemble([]byte(strings.ReplaceAll(text, " | ", "\n")), asm.Options{Version: version})
		if err != nil {
			t.Errorf("%s\n%v", line, err)
			return []uint32{spirv.Magic, 0, 0, 0, 0}
		}
		return assembled.Words
	}
	for b.declareNeeds(assemble(false)) {
	}
	return assemble(true), options
}

func isEdit(step string) bool { return strings.HasPrefix(step, "- ") || strings.Contains(step, " => ") }

// add puts instructions into their sections, after what they name.
func (b *builder) add(steps string) {
	for step := range strings.SplitSeq(steps, " ; ") {
		b.define(step)
		section := body
		for i, pattern := range sections {
			if pattern != nil && pattern.MatchString(step) && (section == body || strings.HasPrefix(step, "last ")) {
				section = i
			}
		}
		step = strings.TrimPrefix(strings.TrimPrefix(step, "global "), "last ")
		if section > 1 || !slices.Contains(b.lines[section], step) {
			b.lines[section] = append(b.lines[section], step)
		}
	}
}

// claim notes the ids that some instructions define.
func (b *builder) claim(text string) {
	for _, match := range resultPattern.FindAllStringSubmatch(text, -1) {
		b.defined[match[1]] = true
	}
}

func (b *builder) define(text string) {
	for _, id := range idPattern.FindAllString(text, -1) {
		if definition := b.definition(id[1:]); definition != "" && !b.defined[id] {
			definition = strings.ReplaceAll(definition, "@", id)
			b.claim(definition)
			b.add(definition)
		}
	}
}

func (b *builder) finish(stage string, version spirv.Version) {
	entry := "OpEntryPoint " + stage + ` %main "main"`
	for _, line := range slices.Concat(b.lines[:]...) {
		if m := globalName.FindStringSubmatch(line); m != nil && m[2] != "Function" && (version >= spirv.Version1_4 || m[2] == "Input" || m[2] == "Output") {
			entry += " " + m[1]
		}
		if id, _, found := strings.Cut(line, " = "); found && !strings.Contains(id, " ") {
			b.lines[names] = append(b.lines[names], fmt.Sprintf("OpName %s %q", id, id[1:]))
		}
	}
	if slices.Contains(b.lines[0], "OpCapability VulkanMemoryModel") {
		b.lines[memoryModel][0] = "OpMemoryModel Logical Vulkan"
	}
	if strings.Contains(strings.Join(slices.Concat(b.lines[:]...), " "), "PhysicalStorageBuffer") {
		b.lines[memoryModel][0] = strings.Replace(b.lines[memoryModel][0], "Logical", "PhysicalStorageBuffer64", 1)
	}
	b.lines[entryPoints] = slices.Insert(b.lines[entryPoints], 0, entry)
	b.lines[body] = append(b.lines[body], "OpReturn", "OpFunctionEnd")
}

// declareNeeds declares one thing that the grammar asks for and the module lacks, and reports whether there was one.
func (b *builder) declareNeeds(code []uint32) bool {
	var m listing.Module
	if m.Parse(code, new(diag.Poller)) != nil {
		return false
	}
	before := len(b.lines[0]) + len(b.lines[1])
	for in := range m.All() {
		needs := []spirv.Availability{in.Op.Info().Availability}
		for i, kind := range m.Kinds(in) {
			for _, e := range kind.Info().Enumerants {
				if e.Value == in.Args[i] || kind.Info().Category == spirv.CategoryBitEnum && e.Value&in.Args[i] != 0 {
					needs = append(needs, e.Availability)
				}
			}
		}
		for i, need := range needs {
			if need.Capabilities != nil && !m.HasAny(need.Capabilities...) {
				b.add("OpCapability " + need.Capabilities[0].String())
			} else if need.Extensions != nil && (i > 0 || need.Capabilities == nil) && !m.HasExtension(need.Extensions...) &&
				(m.Version < need.Version || in.Op == spirv.OpCapability) {
				b.add(fmt.Sprintf("OpExtension %q", need.Extensions[0]))
			}
			if len(b.lines[0])+len(b.lines[1]) > before {
				return true
			}
		}
	}
	return false
}
