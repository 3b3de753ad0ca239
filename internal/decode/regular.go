package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// Most instructions of a block are regular: their shape tells their operands, these are values that are visible as
// they are, and nothing has referred to their result. A run of those becomes one ir.Batch. What ends the run is left to
// Decoder.instruction, which follows the grammar and reports the faults.

// regularCodes bounds the opcodes that have a shape. Those above are of extensions, and rare.
const regularCodes = 512

// A shape sums up the grammar of an instruction. The zero shape fits none.
type shape struct {
	code spirv.Op
	// It may have from least words on, in so many sizes. With enumSize words, its last must be an enumerant of the kind
	// enum that has no parameters.
	least, sizes, enumSize uint16
	// The words from firstID on are ids, up to endOfIDs at most, and the rest are literals.
	firstID, endOfIDs uint16
	enum              spirv.Kind
	// inner says that it is no label, phi, merge instruction or terminator.
	inner bool
}

func shapeOf(f *opLayout) shape {
	info := f.code.Info()
	s := shape{code: f.code, firstID: 1 + uint16(f.head), inner: f.role == ordinary || f.role == declaresVariable}
	if !s.inner || f.head == 1 || f.code == spirv.OpCopyLogical || f.code == spirv.OpFunctionCall { // see Decoder.instruction
		return s
	}
	s.endOfIDs = s.firstID + uint16(info.LeadingIDs)
	s.least = s.endOfIDs
	switch rest := info.Operands[info.LeadingIDs:]; {
	case len(rest) == 0 || rest[0].Quantifier == spirv.Optional:
		s.sizes = 1
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindIdRef:
		s.sizes, s.endOfIDs = batchWords, words.MaxSize
	case rest[0].Quantifier == spirv.Variadic && rest[0].Kind == spirv.KindLiteralInteger:
		s.sizes = batchWords
	case len(rest) == 1 || rest[1].Quantifier != spirv.One:
		s.enumSize, s.enum = s.least+1, rest[0].Kind
	}
	return s
}

// batchWords is the most words of input in one batch, and so bounds its ops and operands.
const batchWords = 1 << 10

// batchRoom is the memory of a batch.
type batchRoom struct {
	ops  [batchWords]ir.Draft
	args [batchWords]ir.Value
	lits [batchWords]uint32
	// annotated lists the results that have a name or a decoration.
	annotated [batchWords]uint32

	numOps, numArgs, numLits, numAnnotated uint
}

// regular decodes the regular instructions from a word on, short of end, and returns the word after them.
func (d *Decoder) regular(at, end int) int {
	room := &d.batch
	at = int(d.draft(d.words[:min(end, at+batchWords)], uint(at)))
	if room.numOps > 0 {
		d.m.AppendBatch(d.op.Block, d.op.Loc, &ir.Batch{Ops: room.ops[:room.numOps], Args: room.args[:room.numArgs], Lits: room.lits[:room.numLits]})
		for _, id := range room.annotated[:room.numAnnotated] {
			e := &d.ids.dense[id]
			d.annotate(ir.Value(e.handle), e)
		}
	}
	return at
}

// draft fills the batch from the regular instructions in code, from a word on, and returns the word after them. It
// binds their results to the handles that they will get.
func (d *Decoder) draft(code []uint32, at uint) uint {
	room, ids := &d.batch, d.ids.dense
	room.numOps, room.numArgs, room.numLits, room.numAnnotated = 0, 0, 0, 0
	for at < uint(len(code)) {
		opcode, size := code[at]&0xffff, uint(words.Size(code[at]))
		next := at + size
		if opcode >= regularCodes || next > uint(len(code)) {
			break
		}
		s := &d.shapes[opcode]
		if size-uint(s.least) >= uint(s.sizes) && (size != uint(s.enumSize) || !s.enum.StandsAlone(code[next-1])) {
			break
		}
		endOfIDs, numArgs := at+min(size, uint(s.endOfIDs)), room.numArgs
		for i := at + uint(s.firstID); i < endOfIDs; i++ {
			id := uint(code[i])
			if id >= uint(len(ids)) {
				return at
			}
			e := &ids[id]
			if e.kind != isValue || !d.body.regions[e.region].isOpen() {
				return at
			}
			room.args[numArgs%batchWords] = ir.Value(e.handle)
			numArgs++
		}
		op := &room.ops[room.numOps%batchWords]
		op.Code, op.NumArgs, op.NumLits, op.Pos = s.code, uint16(numArgs-room.numArgs), uint16(next-endOfIDs), words.Pos(int(at))
		if op.Type, op.ID = 0, 0; s.firstID > 1 {
			typ, id := uint(code[at+1]), uint(code[at+2])
			if typ >= uint(len(ids)) || id >= uint(len(ids)) {
				break
			}
			t, e := &ids[typ], &ids[id]
			if t.kind != isType || e.kind != undefined {
				break
			}
			t.used, op.Type, op.ID = true, ir.Type(t.handle), uint32(id)
			if e.kind, e.handle, e.region = isValue, uint32(d.m.NumOps())+uint32(room.numOps), d.body.region; e.lastAnnotation != 0 {
				room.annotated[room.numAnnotated%batchWords] = uint32(id)
				room.numAnnotated++
			}
		}
		room.numOps, room.numArgs = room.numOps+1, numArgs
		for at = endOfIDs; at < next; at++ {
			room.lits[room.numLits%batchWords] = code[at]
			room.numLits++
		}
	}
	return at
}
