package decode

import (
	"math/bits"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// Most of a module is runs of short instructions whose operands are at hand. The loops here
// take those without a call, and stop at any doubt, which Decoder.instruction or Decoder.note settles.

// window is the words from the start of an instruction on. It is indexed without checks.
type window [16]uint32

// usualRun decodes a run from one word on and before another, and returns the word after it.
func (d *Decoder) usualRun(at, end int) int {
	first := ir.Op(d.m.NumOps())
	at, count, noted := d.draftRun(at, end, first)
	if count > 0 {
		d.m.AppendRun(d.op.Block, d.op.Loc, &d.drafts, count)
	}
	for ; noted != 0; noted &= noted - 1 {
		i := bits.TrailingZeros64(noted)
		d.annotate(first+ir.Op(i), d.entry(d.drafts.Ops[i].ID))
	}
	return at
}

// draftRun fills d.drafts with ops whose handles will count up from first. It returns the
// word that it stopped at, how many ops there are, and a bit for each that has notes.
func (d *Decoder) draftRun(at, end int, first ir.Op) (_, count int, noted uint64) {
	const mask = len(window{}) - 1
	var args, lits int
	end = min(end, cap(d.words)-mask)
	for r := &d.drafts; at < end && count < len(r.Ops) && args|lits < len(r.Args)/2; count++ {
		w := (*window)(d.words[at : at+len(window{})])
		f, size := &d.forms[words.Op(w[0])], words.Size(w[0])
		from, to := 1+int(f.head), size
		switch fixed := from + int(f.ids); {
		case f.usual>>size&1 == 0:
			return at, count, noted
		case f.tail == idsTail:
		case f.tail == requiredTail && !f.enum.StandsAlone(w[fixed&mask]):
			return at, count, noted
		default:
			to = fixed
		}

		op := &r.Ops[count%len(r.Ops)]
		op.Code, op.Args, op.Lits, op.Type, op.Pos, op.ID = f.code, uint8(to-from), uint8(size-to), 0, words.Pos(at), 0
		for ; from < to; from, args = from+1, args+1 {
			v := d.visibleValue(w[from&mask])
			if v == 0 {
				return at, count, noted
			}
			r.Args[uint8(args)] = v
		}
		for ; to < size; to, lits = to+1, lits+1 {
			r.Lits[uint8(lits)] = w[to&mask]
		}
		if ids := d.ids.dense; f.head != 0 {
			t, id := uint(w[1]), uint(w[2])
			if t >= uint(len(ids)) || id >= uint(len(ids)) || ids[t].kind != isType || ids[id].kind != undefined {
				return at, count, noted
			}
			op.Type, op.ID, ids[t].used = ir.Type(ids[t].handle), w[2], true
			e := &ids[id]
			if e.kind, e.handle, e.region = isValue, uint32(first)+uint32(count), d.body.region; e.notes != 0 {
				noted |= 1 << (count % 64)
			}
		}
		at += size
	}
	return at, count, noted
}

// usualSizes returns a bit for each size in words at which an instruction may be in a run.
func (f *form) usualSizes() uint16 {
	least := uint16(1) << (1 + int(f.head) + int(f.ids))
	switch {
	case f.role != ordinary && f.role != declaresVariable, f.head == 1:
		return 0
	case f.tail == optionalTail:
		return least
	case f.tail == requiredTail:
		return least << 1
	}
	return ^(least - 1)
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
		case size <= rest || uint(w[1]) >= uint(len(d.ids.dense)) || d.ids.dense[w[1]].kind != undefined:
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
