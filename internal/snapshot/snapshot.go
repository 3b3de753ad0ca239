// Package snapshot is what the tests of several packages share: archives that
// hold inputs beside their expected outputs, and modules made from assembly.
package snapshot

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/verify"
)

var update = flag.Bool("update", false, "rewrite the expected outputs")

// Sections runs archives of many cases: a section NAME is an input, and the
// section after it, NAME plus suffix, what run gives for it.
func Sections(t *testing.T, pattern, suffix string, run func(t *testing.T, name, input string) string) {
	t.Helper()
	each(t, pattern, func(t *testing.T, archive *txtar.Archive) (files []txtar.File) {
		for _, file := range archive.Files {
			if !strings.HasSuffix(file.Name, suffix) {
				files = append(files, file, txtar.File{Name: file.Name + suffix, Data: []byte(run(t, file.Name, string(file.Data)))})
			}
		}
		return files
	})
}

// Files runs archives of one case each: the first section is the input, and the
// section with the name output is what run gives for it and the archive's comment.
func Files(t *testing.T, pattern, output string, run func(t *testing.T, comment, input string) string) {
	t.Helper()
	each(t, pattern, func(t *testing.T, archive *txtar.Archive) []txtar.File {
		input := archive.Files[0]
		return []txtar.File{input, {Name: output, Data: []byte(run(t, string(archive.Comment), string(input.Data)))}}
	})
}

// each compares the archives that match a pattern with what remake makes of them, or with -update rewrites them.
func each(t *testing.T, pattern string, remake func(*testing.T, *txtar.Archive) []txtar.File) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no archive matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got := txtar.Format(&txtar.Archive{Comment: want.Comment, Files: remake(t, want)})
			if *update {
				if err := os.WriteFile(path, got, 0o600); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(txtar.Format(want)), string(got)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

// Assemble returns the words that text spells. A version of zero is that of the text's comment.
func Assemble(t testing.TB, text string, version spirv.Version) []uint32 {
	t.Helper()
	assembled, err := asm.Assemble([]byte(text), asm.Options{Version: version})
	if err != nil {
		t.Fatalf("%v\n%.4000s", err, text)
	}
	return assembled.Words
}

// Module returns the verified module, in the direct form, that text spells.
func Module(t testing.TB, text string, version spirv.Version) *ir.Module {
	t.Helper()
	m := ir.NewModule()
	err := new(decode.Decoder).Decode(m, Assemble(t, text, version))
	if err == nil {
		err = new(verify.Verifier).Verify(m).Err()
	}
	if err != nil {
		t.Fatalf("%v\n%.4000s", err, text)
	}
	return m
}

// Comments returns diagnostics as lines of comment.
func Comments(list diag.List) string {
	var text []byte
	for _, d := range list {
		text = fmt.Appendf(text, "// %s: %s\n", d.Severity, d.Message)
	}
	return string(text)
}
