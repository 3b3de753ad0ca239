package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
)

// standardStream is the path that stands for standard input or output.
const standardStream = "-"

// maxInputFlag is for every command that reads an input.
func maxInputFlag() cli.Flag {
	return &cli.Uint32Flag{
		Name: "max-input", Value: spvkit.DefaultMaxInputSize >> 20, Usage: "refuse an input larger than `MIB` mebibytes",
		Validator: func(mib uint32) error {
			if mib == 0 || mib > 2047 {
				return errors.New("it must be from 1 to 2047")
			}
			return nil
		},
	}
}

func maxInput(command *cli.Command) int { return int(command.Uint32("max-input")) << 20 }

// oneInput returns the path that a command with one input was given: standard input if none.
func oneInput(command *cli.Command) (string, error) {
	switch command.NArg() {
	case 0:
		return standardStream, nil
	case 1:
		return command.Args().First(), nil
	}
	return "", usagef("it takes one input, not %d", command.NArg())
}

// displayName is what diagnostics call an input.
func displayName(path string) string {
	if path == standardStream {
		return "<stdin>"
	}
	return path
}

// readInput returns the content of a file or of standard input.
// The error does not name the file; give it to report.
func readInput(path string, limit int) ([]byte, error) {
	return appendInput(nil, &job{path: path}, limit)
}

// appendInput is readInput into memory. After an error it returns memory as it was.
func appendInput(memory []byte, j *job, limit int) ([]byte, error) {
	if j.path == standardStream {
		return appendAll(memory, os.Stdin, os.Stdin.Stat, limit)
	}
	var file io.ReadCloser
	var err error
	if j.regular {
		file, err = openFile(j.path, os.O_RDONLY)
	} else {
		file, err = os.Open(j.path)
	}
	if err != nil {
		return memory, readError(err)
	}
	defer file.Close()
	return appendAll(memory, file, func() (fs.FileInfo, error) { return os.Stat(j.path) }, limit)
}

// usualSize is room enough for most inputs.
const usualSize = 64 << 10

func appendAll(memory []byte, file io.Reader, stat func() (fs.FileInfo, error), limit int) ([]byte, error) {
	start, sized := len(memory), false
	for memory = ir.Grow(memory, usualSize); len(memory)-start <= limit; {
		n, err := file.Read(memory[len(memory):cap(memory)])
		if memory = memory[:len(memory)+n]; err == io.EOF {
			return memory, nil
		} else if err != nil {
			return memory[:start], readError(err)
		}
		if len(memory) < cap(memory) {
			continue
		}
		more := min(len(memory), limit+1-(len(memory)-start))
		if info, err := stat(); !sized && err == nil && info.Mode().IsRegular() {
			if sized = true; info.Size() > int64(limit) {
				break
			}
			more = int(info.Size()) + 1 - (len(memory) - start)
		}
		allowForLarge(memory[start:], len(memory)-start+more)
		memory = slices.Grow(memory, max(more, 1))
	}
	return memory[:start], tooLarge(limit)
}

func tooLarge(limit int) error {
	return diag.Errorf(diag.Limit, 0, "the input is larger than the limit of %d MiB; raise it with --max-input", limit>>20)
}

func readError(err error) error {
	return diag.Errorf(diag.Invalid, 0, "cannot read it: %v", withoutPath(err))
}

// withoutPath returns the cause of a file system error.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}
