package decode

import (
	"cmp"
	"math"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// The blocks of a function are decoded by following its structure: a header,
// then what it reaches short of a merge block or a continue target, then the
// continue construct, then the merge block. That order meets each definition
// before its uses, and puts each block in its region without a dominator tree.

// regionIndex numbers regions in the order they open. Zero is the module's.
type regionIndex uint32

const stillOpen regionIndex = math.MaxUint32

// region is a function, a selection or a loop.
type region struct {
	op     ir.Op
	parent regionIndex
	end    regionIndex // the regions inside it are those after it and before end
	depth  int32
	// ancestor is a skew-binary jump pointer, by which a search outwards takes logarithmic time.
	ancestor regionIndex
	// outermost is the outermost region that a branch from inside it goes to.
	outermost regionIndex

	merge, continueTarget blockIndex
	// continueFrom is the first op of a loop's continue construct, once that is reached.
	continueFrom ir.Op
}

// A scope is the region of a value, plus one. Zero is that of every other id, and is never open.
type scope uint32

const moduleScope scope = 1

func (r *region) isOpen() bool { return r.end == stillOpen }

func (d *Decoder) openRegion(op ir.Op) regionIndex {
	b := &d.body
	index, depth := regionIndex(len(b.regions)), b.regions[b.region].depth+1
	if depth > diag.MaxControlNesting+1 {
		d.failLimit("selections and loops nest more than %d deep", diag.MaxControlNesting)
	}
	ancestor := b.region
	if far := &b.regions[b.regions[ancestor].ancestor]; depth-1-far.depth == far.depth-b.regions[far.ancestor].depth {
		ancestor = far.ancestor
	}
	b.regions = append(b.regions, region{op: op, parent: b.region, end: stillOpen, depth: depth, ancestor: ancestor, outermost: index})
	b.isOpen = append(b.isOpen, true)
	b.regionOf.Set(op, index)
	b.region, b.scope = index, moduleScope+scope(index)
	return index
}

func (d *Decoder) closeRegion() {
	b := &d.body
	r := &b.regions[b.region]
	b.isOpen[b.scope], b.scope = false, moduleScope+scope(r.parent)
	r.end, b.region = regionIndex(len(b.regions)), r.parent
	b.regions[r.parent].outermost = min(b.regions[r.parent].outermost, r.outermost)
}

// structure decodes the blocks of the current function, starting in d.op.Block.
func (d *Decoder) structure() {
	b := &d.body
	b.edges, b.queue, b.orphaned = append(b.edges[:0], edge{}), b.queue[:0], false
	entry := &b.blocks[0]
	if entry.endPhi > entry.firstPhi {
		d.at = b.phis[0].at
		d.failf("the first block cannot have a phi")
	}
	entry.target, entry.region, entry.reached = d.op.Block, b.region, true
	d.nameBlock(d.op.Block, entry)
	b.queue = append(b.queue, 0)
	d.decodeQueued(0)

	// Blocks that nothing leads to are kept at the end, cut off from the others.
	b.orphaned = true
	b.firstOrphan = ir.Block(d.m.NumBlocks())
	if d.markMentioned() {
		// They may be in any order, so a header goes before the blocks of its construct.
		for _, mentioned := range [...]bool{false, true} {
			for i := range b.blocks {
				if b.blocks[i].target == 0 && b.blocks[i].mentioned == mentioned {
					d.enqueue(blockIndex(i))
					d.decodeQueued(0)
				}
			}
		}
	}
	d.flushEscapes()
	d.checkReloads()
}

// markMentioned marks the blocks that those which are yet to be decoded name, and reports whether any are left. It may
// take a literal for a label, which changes only the order of dead code.
func (d *Decoder) markMentioned() (left bool) {
	blocks := d.body.blocks
	for i := range blocks {
		if b := &blocks[i]; b.target == 0 {
			left = true
			for _, id := range d.words[cmp.Or(b.merge, b.terminator) : int(b.terminator)+words.Size(d.words[b.terminator])] {
				if id < d.ids.bound && d.isBlock(id) {
					blocks[d.entry(id).handle].mentioned = true
				}
			}
		}
	}
	return left
}

// newTarget makes the block that branches to b go to, with an argument for each of its phis.
func (d *Decoder) newTarget(b *block) ir.Block {
	b.target, b.region = d.m.NewBlock(), d.body.region
	if b.first == 0 {
		b.first = b.target
	}
	at := d.at
	for _, p := range d.body.phis[b.firstPhi:b.endPhi] {
		d.at = p.at
		d.place(d.m.AddBlockArg(b.target, d.typeOf(d.words[p.at+1])))
	}
	d.at = at
	return b.target
}

func (d *Decoder) nameBlock(target ir.Block, b *block) {
	if e := d.entry(b.id); e.lastAnnotation != 0 {
		d.m.SetBlockName(target, d.nameOf(e))
		for _, n := range d.annotationsOf(e) {
			if !n.isName || n.member != 0 {
				d.at = int(n.at)
				d.failf("%s is a label, which takes only a name", d.describeID(n.target))
			}
		}
	}
}

func (d *Decoder) isLoopHeader(b *block) bool {
	return b.merge != 0 && words.Op(d.words[b.merge]) == spirv.OpLoopMerge
}

// enqueue adds a block to the current region.
func (d *Decoder) enqueue(i blockIndex) {
	b := &d.body
	d.m.PlaceBlock(d.newTarget(&b.blocks[i]), b.regions[b.region].op, 0)
	b.queue = append(b.queue, i)
}

// decodeQueued decodes the queued blocks from an index on, and those that they add.
func (d *Decoder) decodeQueued(from int) {
	b := &d.body
	for next := from; next < len(b.queue); next++ {
		i := b.queue[next]
		d.op.Block = b.blocks[i].target
		d.decodeBlock(i, d.m.BlockArgs(d.op.Block))
	}
	b.queue = b.queue[:from]
}

// decodeBlock decodes a block into d.op.Block, given the values of its phis. If it is a
// header, the construct follows, then the merge block, and so on.
func (d *Decoder) decodeBlock(i blockIndex, phis []ir.Value) {
	for {
		b := &d.body.blocks[i]
		d.body.reached = b.reached
		if d.isLoopHeader(b) {
			i, phis = d.loop(i, phis)
			continue
		}
		d.nameBlock(b.target, b)
		d.definePhis(b, phis)
		d.blockInstructions(b)
		if b.merge == 0 {
			d.terminator(i)
			return
		}
		i, phis = d.selection(i)
	}
}

func (d *Decoder) definePhis(b *block, values []ir.Value) {
	for n, p := range d.body.phis[b.firstPhi:b.endPhi] {
		d.at = p.at
		d.define(d.words[p.at+2], d.place(values[n]))
	}
}

// openConstruct opens the selection or loop that a header declares. It returns the
// op, and the label operands of the merge instruction.
func (d *Decoder) openConstruct(header *block, code spirv.Op, labels int) (ir.Op, []uint32) {
	merge, operands := d.read(int(header.merge))
	d.need(operands, labels+1, len(operands))
	next := words.Op(d.words[header.terminator])
	fits := next == spirv.OpBranchConditional || next == spirv.OpSwitch && code == spirv.OpSelection || next == spirv.OpBranch && code == spirv.OpLoop
	if header.terminator != header.merge+1+int32(len(operands)) || !fits {
		d.failf("it must come right before a branch that fits it")
	}
	d.clearOperands()
	d.walk(merge.Info().Operands[labels:], operands[labels:], d.value)
	op := d.append(code, 0, 0)
	index := d.openRegion(op)
	d.op.Block = d.m.AddBlock(op)
	d.body.regions[index].merge = d.claimBlock(operands[0], "merge block")
	return op, operands[:labels]
}

// claimBlock makes a block the merge block or the continue target of the current region.
func (d *Decoder) claimBlock(id uint32, role string) blockIndex {
	i := d.blockOf(id)
	b := &d.body.blocks[i]
	if b.target != 0 {
		d.failf("its %s %s is also reached from outside the construct, or has another role", role, d.describeID(id))
	}
	d.newTarget(b)
	return i
}

// closeConstruct closes the current selection or loop. It returns its merge block, and the values of that block's phis.
func (d *Decoder) closeConstruct(op ir.Op) (blockIndex, []ir.Value) {
	m, i := d.m, d.body.regions[d.body.region].merge
	merge := d.body.blocks[i].target
	m.PlaceBlock(merge, op, 0)
	m.AtEnd(merge, op).Op(spirv.OpMerge, 0, m.BlockArgs(merge)...)
	for _, v := range m.BlockArgs(merge) {
		m.AddResult(op, m.Type(v))
	}
	d.closeRegion()
	d.op.Block = m.BlockOf(op)
	return i, m.Results(op)
}

func (d *Decoder) selection(header blockIndex) (blockIndex, []ir.Value) {
	op, _ := d.openConstruct(&d.body.blocks[header], spirv.OpSelection, 1)
	queued := len(d.body.queue)
	d.terminator(header)
	d.decodeQueued(queued)
	return d.closeConstruct(op)
}

func (d *Decoder) loop(i blockIndex, initial []ir.Value) (blockIndex, []ir.Value) {
	m, b := d.m, &d.body
	header := &b.blocks[i]
	op, labels := d.openConstruct(header, spirv.OpLoop, 2)
	index, entry := b.region, d.op.Block

	// From here on a branch to the header is a back edge.
	start := d.newTarget(header)
	m.PlaceBlock(start, op, 0)
	d.nameBlock(start, header)
	m.AtEnd(entry, op).Branch(start, initial[:header.endPhi-header.firstPhi]...)
	continueTarget := i
	if d.blockOf(labels[1]) == i {
		d.newTarget(header) // the IR wants a continue block apart from the header
	} else {
		continueTarget = d.claimBlock(labels[1], "continue target")
	}
	b.regions[index].continueTarget = continueTarget

	queued := len(b.queue)
	d.op.Block = start
	d.definePhis(header, m.BlockArgs(start))
	d.blockInstructions(header)
	if m.Loc(op) == 0 {
		m.SetPlace(op, m.Pos(op), d.op.Loc)
	}
	d.terminator(i)
	d.decodeQueued(queued)

	latch := b.blocks[continueTarget].target
	m.PlaceBlock(latch, op, 0)
	if continueTarget == i {
		m.AtEnd(latch, op).Branch(start, m.BlockArgs(latch)...)
	} else {
		b.regions[index].continueFrom = ir.Op(m.NumOps())
		b.queue = append(b.queue, continueTarget)
		d.decodeQueued(queued)
		m.MarkContinueTarget(latch, m.LastBlock(op) != latch)
	}
	return d.closeConstruct(op)
}
