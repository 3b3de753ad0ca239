package decode

import (
	"math"
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// Most of a module is runs of short instructions whose operands are at hand. The loops here
// take those without a call, and stop at any doubt, which Decoder.instruction or Decoder.note settles.

// window is the words from the start of an instruction on. It is indexed without checks.
type window [16]uint32

func (d *Decoder) windowAt(at uint) *window {
	if left := uint(len(d.words)) - at; left < uint(len(window{})) {
		return (*window)(d.last[uint(len(window{}))-left:])
	}
	return (*window)(d.words[at : at+uint(len(window{}))])
}

// copyLast keeps the module's last words where a window can reach beyond them.
func (d *Decoder) copyLast() {
	count := min(len(d.words), len(window{}))
	copy(d.last[len(window{})-count:], d.words[len(d.words)-count:])
}

// usualRun decodes a run from one word on and before another, and returns the word after it.
func (d *Decoder) usualRun(at, end int) int {
	first := ir.Op(d.m.NumOps())
	stop, count, noted := d.draftRun(uint(at), uint(end), first)
	if count > 0 {
		d.m.AppendRun(d.op.Block, d.op.Loc, &d.drafts, int(count))
	}
	for ; noted != 0; noted &= noted - 1 {
		i := bits.TrailingZeros64(noted)
		d.annotate(first+ir.Op(i), d.entry(d.drafts.Ops[i].ID))
	}
	return int(stop)
}

// draftRun fills d.drafts with ops whose handles will count up from first. It returns the
// word that it stopped at, how many ops there are, and a bit for each that has notes.
func (d *Decoder) draftRun(at, end uint, first ir.Op) (_, count uint, noted uint64) {
	const wide = uint(len(window{}))
	var args, lits uint8
	for r := &d.drafts; at < end && count < uint(len(r.Ops)) && args|lits < math.MaxUint8/2; count++ {
		w := d.windowAt(at)
		size := w[0] >> 16
		if uint16(w[0]) >= uint16(len(d.usual)) || size >= uint32(wide) {
			break
		}
		f := d.usual[uint16(w[0])]
		if f.sizes>>(size%16)&1 == 0 || f.code == spirv.OpVariable && spirv.StorageClass(w[3]) != spirv.StorageClassFunction {
			break
		}

		op, i, endOfIDs := &r.Ops[count], uint32(f.ids), min(uint32(f.endOfIDs), size)
		op.Code, op.Args, op.Lits, op.Type, op.Pos, op.ID = f.code, uint8(endOfIDs-i), uint8(size-endOfIDs), 0, words.Pos(int(at)), 0
		for ; i < endOfIDs; i, args = i+1, args+1 {
			if r.Args[args] = d.visibleValue(w[i%16]); r.Args[args] == 0 {
				return at, count, noted
			}
		}
		for ; i < size; i, lits = i+1, lits+1 {
			r.Lits[lits] = w[i%16]
		}
		if ids := d.ids.dense; f.ids > 1 {
			t, id := uint(w[1]), uint(w[2])
			if t >= uint(len(ids)) || id >= uint(len(ids)) || ids[t].kind != isType || ids[id].kind != undefined {
				break
			}
			op.Type, op.ID, ids[t].used = ir.Type(ids[t].handle), w[2], true
			e := &ids[id]
			if e.kind, e.handle, e.region = isValue, uint32(first)+uint32(count), d.body.region; e.notes != 0 {
				noted |= 1 << (count % 64)
			}
		}
		at += uint(size)
	}
	return at, count, noted
}

// usualForm is what a run needs to know of an instruction.
type usualForm struct {
	code          spirv.Op
	sizes         uint16 // a bit for each size in words at which it may be in a run
	ids, endOfIDs uint8  // the words that are id operands; any after them are literals
}

func (f *form) usual() usualForm {
	u := usualForm{code: f.code, ids: 1 + f.head, endOfIDs: 1 + f.head + f.ids}
	least := uint16(1) << u.endOfIDs
	switch {
	case f.role == declaresVariable:
		u.sizes = least << 1
	case f.role != ordinary, f.head == 1, f.tail == requiredTail:
	case f.tail == optionalTail:
		u.sizes = least
	case f.tail == idsTail:
		u.sizes, u.endOfIDs = -least, math.MaxUint8
	default:
		u.sizes = -least
	}
	return u
}

// usualNotes records a run of names, or of decorations that have one word at most, and returns the word after it.
func (d *Decoder) usualNotes(at int) int {
	t, ofID, ofMember := &d.notes, spirv.OpDecorate, spirv.OpMemberDecorate
	if d.section == names {
		ofID, ofMember = spirv.OpName, spirv.OpMemberName
	}
	for t.applied == nil && len(t.list) < cap(t.list) && at+len(window{}) <= len(d.words) {
		w := (*window)(d.words[at : at+len(window{})])
		code, rest, member := words.Op(w[0]), 2, uint32(0)
		if code == ofMember && w[2] < words.MaxSize {
			rest, member = 3, w[2]+1
		} else if code != ofID {
			break
		}
		size, kind, word := words.Size(w[0]), w[rest&3], w[rest&3+1]
		switch {
		case size <= rest || uint(w[1]) >= uint(len(d.ids.dense)) || d.ids.dense[w[1]].kind == isValue:
			return at
		case ofID == spirv.OpName:
			if kind, word = 0, uint32(spirv.StringLength(d.words[at+rest:at+size])); int(word/4) != size-rest-1 {
				return at
			}
		case size == rest+2 && spirv.KindDecoration.TakesNumber(kind):
		case size == rest+2 && spirv.Decoration(kind) == spirv.DecorationBuiltIn && spirv.KindBuiltIn.StandsAlone(word):
		case size == rest+1 && spirv.KindDecoration.StandsAlone(kind):
			word = 0
		default:
			return at
		}
		t.list = t.list[:len(t.list)+1]
		n := &t.list[len(t.list)-1]
		n.at, n.target, n.member, n.isName = uint32(at), w[1], member, ofID == spirv.OpName
		n.decoration = ir.Decoration{Kind: spirv.Decoration(kind), Word: word}
		t.link(&d.ids.dense[w[1]], n)
		at += size
	}
	return at
}
