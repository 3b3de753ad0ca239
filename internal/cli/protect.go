package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/words"
)

const overwriteFlagName = "overwrite-input"

// overwriteFlag is for every command that writes an output.
func overwriteFlag() cli.Flag {
	return &cli.BoolFlag{Name: overwriteFlagName, Usage: "allow an output to replace a file that is read, or text to replace a binary"}
}

// A fileGuard keeps a command from destroying files. Tell it all that the command reads, and
// claim each output before anything is written. It goes by which file a path leads to, not by
// how the path is spelled.
type fileGuard struct {
	overwrite bool
	read      map[fileStamp][]readFile
	claimed   map[string]string // by the real path of an output, the input that it is made from
	folders   map[string]string // their real paths
}

// fileStamp is equal for all paths to one file, and for few others, so that few need os.SameFile.
type fileStamp struct{ size, modified int64 }

func stampOf(info fs.FileInfo) fileStamp { return fileStamp{info.Size(), info.ModTime().UnixNano()} }

type readFile struct {
	path string
	info fs.FileInfo
}

func newFileGuard(command *cli.Command, inputs ...string) *fileGuard {
	g := &fileGuard{overwrite: command.Bool(overwriteFlagName), read: map[fileStamp][]readFile{}, claimed: map[string]string{}, folders: map[string]string{}}
	for _, path := range inputs {
		if info, err := stat(path, os.Stdin); err == nil && info.Mode().IsRegular() {
			g.read[stampOf(info)] = append(g.read[stampOf(info)], readFile{path, info})
		}
	}
	return g
}

// stat describes the file at a path, or a standard stream if the path stands for it.
func stat(path string, stream *os.File) (fs.FileInfo, error) {
	if path == standardStream || path == "" {
		return stream.Stat()
	}
	return os.Stat(path)
}

// claim returns why an output, which is made from the given input, must not be written.
func (g *fileGuard) claim(input string, out *output) error {
	path := out.path
	if !isStream(path) {
		path = realPath(path)
		key := g.identity(path)
		if other, taken := g.claimed[key]; taken {
			return usagef("its result would replace that of %s in %s; give them different names, or convert their common folder", other, out.path)
		}
		g.claimed[key] = displayName(input)
	}
	info, err := stat(path, os.Stdout)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // Nothing is there to lose, and writing reports what else is wrong.
	}
	if loss := g.loss(path, info, out); loss != "" && !g.overwrite {
		return usagef("writing the result of %s to %s would replace %s; name another output, or add --%s", displayName(input), out.name(), loss, overwriteFlagName)
	}
	if !isStream(path) && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("cannot write the result of %s to %s: it is read-only", displayName(input), out.path)
	}
	return nil
}

// identity returns the one spelling that all paths to an output have.
func (g *fileGuard) identity(path string) string {
	folder, name := filepath.Split(path)
	if g.folders[folder] == "" {
		real, _ := filepath.Abs(resolve(folder+".", maxLinks))
		g.folders[folder] = resolve(real, maxLinks) // the working folder may be behind a link too
	}
	return filepath.Join(g.folders[folder], name)
}

// loss describes the file that out would replace, if that is worth a question. Besides an input,
// that is a module in the other form, which "-o *.spv" or "-o *.spvasm" names by mistake.
func (g *fileGuard) loss(path string, info fs.FileInfo, out *output) string {
	for _, file := range g.read[stampOf(info)] {
		if os.SameFile(file.info, info) {
			return "the input " + displayName(file.path)
		}
	}
	switch extension := filepath.Ext(path); {
	case isStream(path):
	case !out.binary && words.IsBinary(readStart(path, 4*words.HeaderSize)):
		return "a SPIR-V binary with text"
	case out.binary && (extension == ".spvasm" || extension == ".mlir") && info.Size() > 0 && !words.IsBinary(readStart(path, 4*words.HeaderSize)):
		return "a module's text with a binary"
	}
	return ""
}

// realPath returns where writing to path ends up: at the end of its links, and
// with "new/.." read as it will be once the missing folder is made.
func realPath(path string) string {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink == 0 || err != nil && !strings.Contains(path, "..") {
		return path
	}
	return resolve(path, maxLinks)
}

// maxLinks ends the walk along links that form a circle.
const maxLinks = 40

// resolve is filepath.EvalSymlinks for a path of which some parts may be missing.
func resolve(path string, links int) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	folder, name := filepath.Split(strings.TrimRightFunc(path, func(c rune) bool { return c == '/' || c == filepath.Separator }))
	if name == "" {
		return path
	}
	if folder != "" {
		folder = resolve(folder, links) + string(filepath.Separator)
	}
	path = filepath.Join(folder, name)
	switch target, err := os.Readlink(path); {
	case err != nil || links == 0:
		return path
	case filepath.IsAbs(target):
		return resolve(target, links-1)
	default:
		return resolve(folder+target, links-1)
	}
}
