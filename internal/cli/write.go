package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/urfave/cli/v3"
)

// output is the content of one file, or of standard output if its path is empty or "-".
type output struct {
	path    string
	data    []byte
	spooled *spool // has the data instead
	binary  bool
}

// overwriteFlag is for every command that writes an output.
func overwriteFlag() cli.Flag {
	return &cli.BoolFlag{Name: "overwrite-input", Usage: "allow the output to replace the input"}
}

// checkNotInput refuses to write to the file that is being read, unless the command line allows it.
func checkNotInput(command *cli.Command, input, output string) error {
	if input != standardStream && !isStream(output) && !command.Bool("overwrite-input") && sameFile(input, output) {
		return usagef("the output %s is the input; name another, or add --overwrite-input", output)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil || !first.Mode().IsRegular() {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// isStream reports whether path names an open descriptor, which must be written and not replaced.
func isStream(path string) bool {
	return path == "" || path == standardStream || path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// writeOutputs writes files whole or not at all: each is written under another
// name first, and they take their own only when all have been.
func writeOutputs(outputs ...output) error {
	staging.RLock()
	defer staging.RUnlock()
	var buffer [2]stagedFile
	files := buffer[:0]
	defer func() {
		for _, f := range files {
			os.Remove(f.temporary)
		}
	}()
	for _, o := range outputs {
		staged, err := stage(o)
		if staged.temporary != "" {
			files = append(files, staged)
		}
		if err != nil {
			return writeError(o.path, err)
		}
	}
	for ; len(files) > 0; files = files[1:] {
		if err := rename(files[0].temporary, files[0].final); err != nil {
			return writeError(files[0].final, err)
		}
	}
	return nil
}

func writeError(path string, err error) error {
	if errors.As(err, new(usageError)) {
		return err
	}
	if path == "" || path == standardStream {
		path = "standard output"
	}
	return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
}

type stagedFile struct{ temporary, final string }

// stage writes o beside its file. What is no regular file it writes directly.
func stage(o output) (stagedFile, error) {
	if o.spooled != nil {
		return o.spooled.finish()
	}
	staged, file, err := createBeside(o.path)
	switch {
	case err != nil:
		return stagedFile{}, err
	case file == nil:
		return stagedFile{}, writeThrough(o)
	}
	_, err = file.Write(o.data)
	return staged, cmp.Or(err, file.Close())
}

// createBeside makes a temporary file that can take the place of path. It makes none if
// that is a stream, a device or a pipe. The caller must hold staging.
func createBeside(path string) (stagedFile, io.WriteCloser, error) {
	if isStream(path) {
		return stagedFile{}, nil, nil
	}
	old, err := modeOf(path)
	if err == nil && old&fs.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return stagedFile{}, nil, err
		}
		old, err = modeOf(path)
	}
	replaces := err == nil
	if replaces && !old.IsRegular() {
		return stagedFile{}, nil, nil
	}

	const create = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	finishWritesOnSignal()
	folder, _ := filepath.Split(path)
	temporary := folder + ".spvkit-" + strconv.FormatUint(rand.Uint64(), 32)
	file, err := openFile(temporary, create)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(folder, 0o777) == nil {
		file, err = openFile(temporary, create)
	}
	if err != nil {
		return stagedFile{}, nil, err
	}
	if replaces {
		_ = file.Chmod(old.Perm()) // Not every file system has modes.
	}
	return stagedFile{temporary, path}, file, nil
}

func writeThrough(o output) error {
	// A signal must end a write that waits for a reader.
	staging.RUnlock()
	defer staging.RLock()
	file := os.Stdout
	if o.path != "" && o.path != standardStream && o.path != "/dev/stdout" {
		var err error
		if file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		defer file.Close()
	}
	if o.binary && isTerminal(file) {
		return usagef("the output is binary and would go to a terminal; name a file with -o, or use a pipe")
	}
	_, err := file.Write(o.data)
	return err
}

// staging is held for reading while there are temporary files.
var staging sync.RWMutex

// finishWritesOnSignal makes Ctrl-C wait for the files being written, so that it leaves no temporary one.
var finishWritesOnSignal = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		staging.Lock()
		removeSpools()
		os.Exit(128 + int(number))
	}()
})
