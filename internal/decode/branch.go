package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// edge is one successor of a terminator. Values that escape add to its arguments.
type edge struct {
	branch    ir.Op
	successor int32
	region    regionIndex
	next      int32 // in the list of edges to the same block
}

// terminator decodes the last instruction of a block into d.op.Block.
func (d *Decoder) terminator(from blockIndex) {
	code, operands := d.read(int(d.body.blocks[from].terminator))
	d.clearOperands()
	var labels []uint32
	var buffer [8]uint32
	switch code {
	case spirv.OpBranch:
		d.need(operands, 1, 1)
		labels = operands
	case spirv.OpBranchConditional:
		d.need(operands, 3, len(operands))
		d.values(operands[:1])
		labels, d.lits = operands[1:3], append(d.lits, operands[3:]...)
	case spirv.OpSwitch:
		labels = d.switchOperands(buffer[:0], operands)
	default:
		d.operands(code, operands)
	}
	branch := d.place(d.m.NewOp(code, 0, d.args, d.lits))
	offered := d.offerPhiValues(from)
	for _, label := range labels {
		offered -= d.successor(branch, from, label)
	}
	if offered != 0 {
		d.failf("a phi takes a value from this block, which does not branch to it")
	}
	d.m.Append(d.op.Block, branch)
}

// switchOperands decodes the selector and the case values, and appends the targets to labels.
func (d *Decoder) switchOperands(labels, operands []uint32) []uint32 {
	d.need(operands, 2, len(operands))
	d.values(operands[:1])
	selector, size := d.m.Info(d.m.Type(d.args[0])), 1
	if selector.Kind != ir.KindInt {
		d.failf("the selector %s is no integer", d.describeID(operands[0]))
	}
	if selector.Width > 32 {
		size = 2
	}
	labels = append(labels, operands[1])
	for cases := operands[2:]; len(cases) > 0; cases = cases[size+1:] {
		d.need(cases, size+1, len(cases))
		d.lits, labels = append(d.lits, cases[:size]...), append(labels, cases[size])
	}
	return labels
}

// offerPhiValues gives each phi that lists a block as a predecessor its incoming value from that block, and
// returns how many such phis there are.
func (d *Decoder) offerPhiValues(from blockIndex) int {
	b, count := &d.body, 0
	for i := b.blocks[from].sources; i != 0; i = b.sources[i].next {
		p := &b.phis[b.sources[i].phi]
		if p.from == from+1 {
			d.at = p.at
			d.failf("it names one block twice")
		}
		p.from, p.value, p.taken = from+1, b.sources[i].value, false
		count++
	}
	return count
}

// successor adds the edge to a label. It returns how many phis take their offered value for the first time
// on this edge.
func (d *Decoder) successor(branch ir.Op, from blockIndex, label uint32) (taken int) {
	m, b := d.m, &d.body
	i := d.blockOf(label)
	to := &b.blocks[i]
	if i == 0 {
		d.failf("it branches to the first block of the function")
	}
	cutOff := b.orphaned && to.target != 0 && to.target < b.firstOrphan

	d.args = d.args[:0]
	for n := to.firstPhi; n < to.endPhi; n++ {
		p := &b.phis[n]
		if p.from != from+1 {
			d.at = p.at
			d.failf("it has no value for the branch from %s", d.describeID(b.blocks[from].id))
		}
		if !p.taken {
			p.taken = true
			taken++
		}
		if !cutOff {
			d.values([]uint32{p.value})
		}
	}
	d.checkGrowth(len(b.edges) + b.escapes.work)
	b.escapes.work += len(d.args)

	switch {
	case cutOff:
		end := m.AddBlock(b.regions[b.region].op)
		m.AtEnd(end, branch).Op(spirv.OpUnreachable, 0)
		m.AddSuccessor(branch, end)
		return taken
	case to.target == 0:
		d.enqueue(i)
	case !b.regions[to.region].isOpen():
		d.failf("it enters a selection or a loop at %s, which is not its header", d.describeID(label))
	}
	current := &b.regions[b.region]
	current.outermost = min(current.outermost, to.region)
	to.reached = to.reached || b.reached
	if to.target == to.first {
		b.edges = append(b.edges, edge{branch: branch, successor: int32(len(m.Successors(branch))), region: b.region, next: to.edges})
		to.edges = int32(len(b.edges) - 1)
	}
	m.AddSuccessor(branch, to.target, d.args...)
	return taken
}
