package spvkit

import (
	"bytes"
	"io"
)

// sink takes an output: for a writer, or if there is none, to keep.
type sink struct {
	writer io.Writer
	err    error // the writer's first
	kept   []byte
}

// write gives the writer a part of the output.
func (s *sink) write(part []byte) {
	if s.err == nil {
		_, s.err = s.writer.Write(part)
	}
}

// own takes the rest of the output, in memory that nothing else will use.
func (s *sink) own(text []byte) {
	if s.writer == nil {
		s.kept = text
	} else {
		s.write(text)
	}
}

// borrow takes the whole output, in memory that the worker will use again.
func (s *sink) borrow(parts ...[]byte) {
	if s.writer == nil {
		s.kept = bytes.Join(parts, nil)
		return
	}
	for _, part := range parts {
		s.write(part)
	}
}
