package encode

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// kindInSection is the instructions of one opcode in one section. They keep their order, even when phis go between them.
type kindInSection struct {
	section section
	code    spirv.Op
}

// Places encodes a module that Encode has taken, and returns for the position of each instruction that of the op it was written for.
func (e *Encoder) Places(m *ir.Module, module ir.Op) map[diag.Pos]diag.Pos {
	e.origins = map[kindInSection][]diag.Pos{}
	defer func() { e.origins = nil }()
	sections, _ := e.encodeSections(m, module)
	places, start := map[diag.Pos]diag.Pos{}, words.HeaderSize
	for s := capabilities; int(s) < len(sections); s++ {
		for at := 0; at < len(sections[s]); at += words.Size(sections[s][at]) {
			kind := kindInSection{min(s, declarations), words.Op(sections[s][at])}
			if origins := e.origins[kind]; len(origins) > 0 {
				places[words.Pos(start+at)], e.origins[kind] = origins[0], origins[1:]
			}
		}
		start += len(sections[s])
	}
	return places
}

// noteOrigin records which op an instruction is written for. The sections of functions count as one.
func (e *Encoder) noteOrigin(s section, code spirv.Op) {
	kind := kindInSection{min(s, declarations), code}
	e.origins[kind] = append(e.origins[kind], e.m.Pos(e.current))
}
