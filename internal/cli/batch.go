package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spvkit/spvkit/internal/diag"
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
	for _, entry := range entries {
		name, mode := below+entry.Name(), entry.Type()
		if mode&fs.ModeSymlink != 0 {
			if target, err := os.Stat(root + name); err != nil || target.Mode().IsRegular() {
				mode = 0
			}
		}
		switch extension := filepath.Ext(name); {
		case entry.Name()[0] == '.':
		case mode.IsDir():
			if info, err := entry.Info(); err != nil || !os.SameFile(info, skipped) {
				jobs = appendFolder(jobs, root, name+string(filepath.Separator), skipped)
			}
		case mode.IsRegular() && (extension == ".spv" || extension == ".spvasm" || extension == ".mlir" || looksLikeSPIRV(root+name)):
			jobs = append(jobs, job{path: root + name, name: name})
		}
	}
	return jobs
}

// A task does one job. It returns the text of its warnings, and its error.
type task func(j *job, content []byte) (warnings []byte, err error)

// runJobs does the jobs on all cores, and prints what they report in their order.
func runJobs(jobs []job, limit int, do task) error {
	p := progress{reports: make([][]byte, len(jobs)), done: make([]bool, len(jobs)), shown: time.Now(), live: len(jobs) > 1 && isTerminal(os.Stderr)}
	var next, failed atomic.Int64
	work := func() {
		var buffer []byte
		for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
			j := &jobs[i]
			var text []byte
			content, err := readInput(buffer, j.path, limit)
			if j.err != nil {
				err = j.err
			}
			if err == nil {
				buffer = content
				text, err = do(j, content)
			}
			if err != nil {
				failed.Add(1)
				text = appendError(text, diag.Source{Name: displayName(j.path)}, err)
			}
			p.finish(int(i), text)
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(jobs)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	p.clear()

	switch {
	case failed.Load() == 0:
		return nil
	case len(jobs) > 1:
		fmt.Fprintf(os.Stderr, "spvkit: %d of %d inputs were refused\n", failed.Load(), len(jobs))
	}
	return errRefused
}

// looksLikeSPIRV reports whether a file starts like a module in one of the formats.
func looksLikeSPIRV(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 1<<16))
	return input.StartsModule(start)
}

// progress prints reports in the order of their jobs and, on a terminal, a count once a batch takes long.
type progress struct {
	sync.Mutex
	reports           [][]byte
	done              []bool
	printed, finished int
	live, showing     bool
	shown             time.Time
}

func (p *progress) finish(i int, text []byte) {
	p.Lock()
	defer p.Unlock()
	p.reports[i], p.done[i] = text, true
	p.finished++
	for ; p.printed < len(p.done) && p.done[p.printed]; p.printed++ {
		if text := p.reports[p.printed]; len(text) > 0 {
			p.clear()
			os.Stderr.Write(text)
			p.reports[p.printed] = nil
		}
	}
	if p.live && time.Since(p.shown) > time.Second/4 {
		fmt.Fprintf(os.Stderr, "\r%d of %d inputs", p.finished, len(p.done))
		p.showing, p.shown = true, time.Now()
	}
}

func (p *progress) clear() {
	if p.showing {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.showing = false
	}
}
