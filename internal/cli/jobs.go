package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spvkit/spvkit/internal/input"
)

// job is one input of a command that takes many.
type job struct {
	path string
	name string // its file name, or its path below the folder that was given
	err  error  // why it cannot be done
}

// findJobs lists the inputs that paths name, and reports whether they are a
// batch: several, or a folder. It does not look into the folder skip.
func findJobs(paths []string, skip string) (jobs []job, batch bool, err error) {
	if len(paths) == 0 {
		return nil, false, usagef("name an input: a file, a folder, or - for standard input")
	}
	skipped, _ := os.Stat(skip)
	for _, path := range paths {
		if info, err := os.Stat(path); path == standardStream || err != nil || !info.IsDir() {
			jobs = append(jobs, job{path: path, name: filepath.Base(path)})
			continue
		}
		batch = true
		jobs = appendFolder(jobs, filepath.Clean(path)+string(filepath.Separator), "", skipped)
	}
	if len(jobs) == 0 {
		return nil, false, fmt.Errorf("%s holds no SPIR-V binary, assembly or MLIR file", paths[0])
	}
	return jobs, batch || len(paths) > 1, nil
}

// appendFolder appends the modules below root+below, but for hidden ones. It follows links to files only.
func appendFolder(jobs []job, root, below string, skipped fs.FileInfo) []job {
	entries, err := os.ReadDir(root + below)
	if err != nil {
		return append(jobs, job{path: root + below, name: below, err: readError(err)})
	}
	jobs = slices.Grow(jobs, len(entries))
	for _, entry := range entries {
		path, mode := root+below+entry.Name(), entry.Type()
		name := path[len(root):]
		if mode&fs.ModeSymlink != 0 {
			if target, err := os.Stat(path); err != nil || target.Mode().IsRegular() {
				mode = 0
			}
		}
		switch extension := filepath.Ext(name); {
		case entry.Name()[0] == '.':
		case mode.IsDir():
			if info, err := entry.Info(); err != nil || !os.SameFile(info, skipped) {
				jobs = appendFolder(jobs, root, name+string(filepath.Separator), skipped)
			}
		case mode.IsRegular() && (extension == ".spv" || extension == ".spvasm" || extension == ".mlir" || input.StartsModule(readStart(path, 1<<16))):
			jobs = append(jobs, job{path: path, name: name})
		}
	}
	return jobs
}
