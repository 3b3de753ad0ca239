package wgsl

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/snapshot"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// A testCase is a module and the options to translate it with.
type testCase struct {
	m       *ir.Module
	options unit.Options
}

// report returns the diagnostics, as comments, and the translation. It checks after each pass, and leaves the module as it is.
func (c testCase) report(translator *Translator) string {
	translator.VerifyEach = true
	sections, err := translator.Translate(c.m.Clone(), nil, &c.options)
	if err != nil {
		return snapshot.Comments(diag.ListOf(err))
	}
	return snapshot.Comments(translator.Unit.Diagnostics) + string(bytes.Join(sections, nil))
}

// An archiveSet is archives whose inputs are written in one shorthand. A section NAME
// is a case, and NAME.wgsl after it is the diagnostics and the translation.
type archiveSet struct {
	pattern string
	read    func(t *testing.T, name, input string) testCase
}

var archiveSets = [...]archiveSet{
	{"testdata/*.txtar", func(t *testing.T, _, input string) testCase { return testCase{m: read(t, input)} }},
	{"testdata/resources/*.txtar", resourceCase},
	{"testdata/stages/*.txtar", stageCase},
}

// wholeModules matches the archives that hold one module each. Their comment may end in flags.
const wholeModules = "testdata/modules/*/*.txtar"

func wholeModule(t *testing.T, comment, input string) testCase {
	_, flags, _ := strings.Cut(comment, "flags:")
	options := unit.Options{Spec: map[uint32]string{}}
	for flag := range strings.FieldsSeq(flags) {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "immediates":
			options.Immediates = true
		case "read-write":
			options.ReadWrite = map[unit.Slot]bool{{}: true}
		case "in-place": // binding 1 is binding 0
			options.AllReadWrite, options.Aliases = true, map[unit.Slot]unit.Slot{slot01: {}}
		case "minify":
			options.Minify = true
		case "zero-draw":
			options.ZeroDrawParameters = true
		case "sampler": // for the bindings 0 and 1
			options.Samplers = sampler01(value)
			options.Samplers[unit.Slot{}] = options.Samplers[slot01]
		case "spec": // ID:VALUE, with an id of one digit
			options.Spec[uint32(value[0]-'0')] = value[2:]
		default:
			t.Fatalf("no test knows the flag %s", flag)
		}
	}
	if !strings.HasPrefix(input, "; Version:") {
		input = "; Version: 1.3\n" + input
	}
	return testCase{snapshot.Module(t, input, 0), options}
}

func TestArchives(t *testing.T) {
	var translator Translator // one for all, so that anything left over from a module shows
	for _, set := range archiveSets {
		snapshot.Sections(t, set.pattern, ".wgsl", func(t *testing.T, name, input string) string {
			text := set.read(t, name, input).report(&translator)
			if strings.Contains(set.pattern, "resources") {
				text, _, _ = strings.Cut(text, "\n@fragment") // the frame's part
			}
			return text
		})
	}
	snapshot.Files(t, wholeModules, "output.wgsl", func(t *testing.T, comment, input string) string {
		return wholeModule(t, comment, input).report(&translator)
	})
}

// allCases returns the cases of all archives, by their place.
func allCases(t *testing.T) map[string]testCase {
	cases := map[string]testCase{}
	each := func(pattern string, visit func(path string, archive *txtar.Archive)) {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			visit(path, archive)
		}
	}
	for _, set := range archiveSets {
		each(set.pattern, func(path string, archive *txtar.Archive) {
			for _, file := range archive.Files {
				if !strings.HasSuffix(file.Name, ".wgsl") {
					cases[path+"/"+file.Name] = set.read(t, file.Name, string(file.Data))
				}
			}
		})
	}
	each(wholeModules, func(path string, archive *txtar.Archive) {
		cases[path] = wholeModule(t, string(archive.Comment), string(archive.Files[0].Data))
	})
	return cases
}
