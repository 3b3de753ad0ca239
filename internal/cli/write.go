package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// An output takes the content of one file, or of standard output if its path is empty or "-".
// Nothing shows at its path until commit. Whoever makes one calls discard in the end.
type output struct {
	path   string
	binary bool
	// printable says that the text is safe for a terminal as it is, so that its colours stay.
	printable bool

	held      bytes.Buffer // what is not in the temporary file yet
	temporary *os.File
	target    string // the path that the temporary file is to take
	direct    bool   // the path is a stream, a device or a pipe, which is written and not replaced
}

// mostHeld is how much of an output waits in memory before it goes to the temporary file.
const mostHeld = 256 << 10

// isStream reports whether path names an open descriptor.
func isStream(path string) bool {
	return isStandardOutput(path) || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

func isStandardOutput(path string) bool {
	return path == "" || path == standardStream || path == "/dev/stdout"
}

// name is what messages call the output.
func (o *output) name() string {
	if o.path == "" || o.path == standardStream {
		return "standard output"
	}
	return o.path
}

func (o *output) Write(data []byte) (int, error) {
	if o.held.Len()+len(data) > mostHeld {
		if err := o.flush(); err != nil {
			return 0, o.failure(err)
		}
		if !o.direct {
			n, err := o.temporary.Write(data)
			return n, o.failure(err)
		}
	}
	return o.held.Write(data)
}

// flush moves what is held to the temporary file, unless the output is direct.
func (o *output) flush() (err error) {
	if o.temporary == nil && !o.direct {
		err = o.open()
	}
	if err == nil && !o.direct {
		_, err = o.held.WriteTo(o.temporary)
	}
	return err
}

// open makes the temporary file beside the target, or finds that the output is direct.
func (o *output) open() error {
	if o.direct = isStream(o.path); o.direct {
		return nil
	}
	o.target = realPath(o.path)
	old, err := os.Lstat(o.target)
	if o.direct = err == nil && !old.Mode().IsRegular(); o.direct {
		return nil
	}
	folder, _ := filepath.Split(o.target)
	if o.temporary, err = createTemporary(folder); errors.Is(err, fs.ErrNotExist) && os.MkdirAll(folder, 0o777) == nil {
		o.temporary, err = createTemporary(folder)
	}
	if err == nil && old != nil {
		_ = o.temporary.Chmod(old.Mode().Perm()) // Not every file system has modes.
	}
	return err
}

// finish writes all of o: to its temporary file, or if it is direct to its path.
func (o *output) finish() error {
	if err := o.flush(); err != nil {
		return err
	}
	if !o.direct {
		return o.temporary.Close()
	}
	return o.withStream(func(file *os.File) error {
		content := o.held.Bytes()
		switch {
		case o.binary && isTerminal(file):
			return usagef("the output is binary and would go to a terminal; name a file with -o, or use a pipe")
		case !o.printable:
			content = safeFor(file, content)
		}
		_, err := file.Write(content)
		return err
	})
}

// withStream opens a direct output for a function.
func (o *output) withStream(use func(*os.File) error) error {
	if isStandardOutput(o.path) {
		return use(os.Stdout)
	}
	file, err := os.OpenFile(o.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

// isTerminal reports whether o goes to a terminal. It opens only devices, since a pipe's reader would notice.
func (o *output) isTerminal() (terminal bool) {
	if info, err := os.Stat(o.path); isStandardOutput(o.path) || err == nil && info.Mode()&fs.ModeCharDevice != 0 {
		_ = o.withStream(func(file *os.File) error { terminal = isTerminal(file); return nil }) // finish reports a failure
	}
	return terminal
}

// commit writes files whole or not at all: they take their names only when all have been written.
func commit(outputs ...*output) error {
	for _, o := range outputs {
		if err := o.finish(); err != nil {
			return o.failure(err)
		}
	}
	temporaries.renaming.RLock()
	defer temporaries.renaming.RUnlock()
	for _, o := range outputs {
		if o.direct {
			continue
		}
		if err := os.Rename(o.temporary.Name(), o.target); err != nil {
			return o.failure(err)
		}
		temporaries.files.Delete(o.temporary)
		o.temporary = nil
	}
	return nil
}

// discard removes what is left of outputs that were not committed.
func discard(outputs ...*output) {
	for _, o := range outputs {
		if o.temporary != nil {
			removeTemporary(o.temporary)
		}
	}
}

// writeWhole commits an output whose content is all in data, which it takes over.
func (o *output) writeWhole(data []byte) error {
	defer discard(o)
	o.held = *bytes.NewBuffer(data)
	return commit(o)
}

// failure names the output in an error of the file system.
func (o *output) failure(err error) error {
	if err == nil || errors.As(err, new(usageError)) {
		return err
	}
	return fmt.Errorf("cannot write %s: %w", o.name(), withoutPath(err))
}
