package cli

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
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

// readInput returns the content of a file or of standard input, in the memory of room if it fits.
// The error does not name the file; give it to report.
func readInput(room []byte, path string, limit int) ([]byte, error) {
	file := os.Stdin
	if path != standardStream {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, readError(err)
		}
		defer file.Close()
	}
	content := bytes.NewBuffer(room[:0])
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if info.Size() > int64(limit) {
			return nil, tooLarge(limit)
		}
		content.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := content.ReadFrom(io.LimitReader(file, int64(limit)+1)); err != nil {
		return nil, readError(err)
	}
	if content.Len() > limit {
		return nil, tooLarge(limit)
	}
	return content.Bytes(), nil
}

// readStart returns the first bytes of a file, or none if it cannot be read.
func readStart(path string, size int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, size))
	return start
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
