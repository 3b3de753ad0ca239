package driver

import (
	"bytes"
	"io"
)

// A Sink takes an output: for its Writer, or if there is none, to keep.
type Sink struct {
	Writer io.Writer
	Err    error // the Writer's first
	Kept   []byte
}

// Stream gives the Writer a part of the output.
func (s *Sink) Stream(part []byte) {
	if s.Err == nil {
		_, s.Err = s.Writer.Write(part)
	}
}

// Take takes the rest of the output, in memory that nothing else will use.
func (s *Sink) Take(text []byte) {
	if s.Writer == nil {
		s.Kept = text
	} else {
		s.Stream(text)
	}
}

// Copy takes the whole output, in memory that will be used again.
func (s *Sink) Copy(parts ...[]byte) {
	if s.Writer == nil {
		s.Kept = bytes.Join(parts, nil)
		return
	}
	for _, part := range parts {
		s.Stream(part)
	}
}
