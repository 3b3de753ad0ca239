package cli

import (
	"io"
	"os"
	"sync"

	"github.com/spvkit/spvkit/internal/ir"
)

// A spool takes the output of a large input straight to its temporary file, so that the
// command keeps no copy. If the destination cannot be replaced, it keeps the output instead.
type spool struct {
	path   string
	staged stagedFile
	file   io.WriteCloser
	kept   []byte
}

// spools is the set of those that have a file.
var spools sync.Map

func (s *spool) Write(data []byte) (int, error) {
	if s.file == nil && s.kept == nil {
		if err := s.open(); err != nil {
			return 0, writeError(s.path, err)
		}
	}
	if s.file == nil {
		s.kept = append(ir.Grow(s.kept, len(data)), data...)
	} else if n, err := s.file.Write(data); err != nil {
		return n, writeError(s.path, err)
	}
	return len(data), nil
}

func (s *spool) open() (err error) {
	staging.RLock()
	defer staging.RUnlock()
	if s.staged, s.file, err = createBeside(s.path); s.file != nil {
		spools.Store(s, s.staged.temporary)
	}
	return err
}

// output returns what was written, for writeOutputs.
func (s *spool) output() output {
	if s.file == nil {
		return output{path: s.path, data: s.kept}
	}
	return output{path: s.path, spooled: s}
}

// finish hands the file to the caller, which must hold staging.
func (s *spool) finish() (stagedFile, error) {
	spools.Delete(s)
	return s.staged, s.file.Close()
}

func (s *spool) discard() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.staged.temporary)
		spools.Delete(s)
	}
}

func removeSpools() {
	for _, temporary := range spools.Range {
		os.Remove(temporary.(string))
	}
}
