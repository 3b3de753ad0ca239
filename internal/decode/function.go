package decode

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// body is the state of decoding one function.
type body struct {
	function      ir.Op
	firstFunction ir.Op
	start         int // the word of its OpFunction

	blocks  []block
	phis    []phi
	sources []phiSource
	edges   []edge
	queue   []blockIndex
	// debugMarkers lists the word offsets of debug scopes and lines that stand outside any block, as spirv-opt
	// leaves them.
	debugMarkers []int

	regions []region // of all functions so far
	region  regionIndex
	scope   scope  // of that region
	isOpen  []bool // by scope
	// reached says that the current block is reachable from the entry. orphaned says that no branch or merge
	// instruction leads to it at all.
	reached, orphaned bool
	firstOrphan       ir.Block

	regionOf ir.Table[ir.Op, regionIndex]
	escapes  escapes
	spills   spills
}

func (b *body) reset() {
	b.function, b.firstFunction, b.region = 0, 0, 0
	b.regions = append(b.regions[:0], region{end: stillOpen})
	b.scope, b.isOpen = moduleScope, append(b.isOpen[:0], false, true)
	b.regionOf.Reset(0)
	b.escapes.reset()
	b.spills.reset()
}

type blockIndex uint32

// block is a block of the binary.
type block struct {
	id                       uint32
	label, terminator, merge int32 // word offsets; merge is zero without a merge instruction
	firstPhi, endPhi         int32 // in body.phis
	sources                  int32 // the head of its list in body.sources

	// target is the IR block, in the given region, that a branch to this block goes to. It is zero until a
	// branch or a merge instruction names the block.
	target ir.Block
	region regionIndex
	// first is the first value of target. The target of a loop header changes when the loop opens, for its back
	// edge.
	first   ir.Block
	edges   int32 // the head of the list, in body.edges, of the branches to first
	reached bool
	// mentioned says that the merge instruction or the terminator of a block that nothing leads to names it.
	mentioned bool
}

// phi is an OpPhi, with the value that it gets from the block being decoded.
type phi struct {
	at    int
	from  blockIndex // plus one
	taken bool
	value uint32
}

// phiSource says that a phi gets a value when control comes from one block.
type phiSource struct {
	phi, next int32
	value     uint32
}

// function decodes the function at the current instruction, and returns the word after it.
func (d *Decoder) function(operands []uint32) int {
	d.need(operands, 4, 4)
	m, b := d.m, &d.body
	result, typ := d.typeOf(operands[0]), d.typeOf(operands[3])
	if m.Kind(typ) != ir.KindFunction {
		d.failf("%s is no function type", d.describeID(operands[3]))
	}
	d.clearOperands()
	d.walk(spirv.OpFunction.Info().Operands[:1], operands[2:3], d.value)
	function := d.add(spirv.OpFunction, typ, operands[1], d.lits...)
	if want := m.ReturnType(function); result != want {
		d.failf("it returns %s, but its function type returns %s", m.TypeString(result), m.TypeString(want))
	}
	b.function, b.start = function, d.at
	if b.firstFunction == 0 {
		b.firstFunction = function
	}

	head, end := d.scanBlocks(b.start + 1 + len(operands))
	d.openRegion(function)
	if len(b.blocks) > 0 {
		d.op.Block = m.AddBlock(function)
	}
	d.parameters(b.start+1+len(operands), head)
	if len(b.blocks) > 0 {
		for _, at := range b.debugMarkers { // the IR has no place between blocks
			d.at = at
			d.instruction()
		}
		d.linkPhis()
		d.structure()
	}
	d.closeRegion()
	b.function, d.op.Block, d.op.Loc = 0, m.Body(), 0
	return end
}

// parameters decodes the instructions between an OpFunction and its first block.
func (d *Decoder) parameters(at, end int) {
	m, function := d.m, d.body.function
	inputs, _ := m.Signature(m.Type(function))
	for ; at < end; at += words.Size(d.words[at]) {
		code, operands := d.read(at)
		if code == spirv.OpLine || code == spirv.OpNoLine {
			d.line(code, operands)
			continue
		}
		if d.isDebugMarker(at) {
			continue
		}
		if code != spirv.OpFunctionParameter {
			d.failf("it must be in a block")
		}
		d.need(operands, 2, 2)
		typ := d.typeOf(operands[0])
		if len(inputs) == 0 || inputs[0] != typ {
			d.failf("the function's type has no parameter of type %s here", m.TypeString(typ))
		}
		inputs = inputs[1:]
		d.define(operands[1], d.place(m.AddParam(function, typ)))
	}
	if d.at = d.body.start; len(inputs) > 0 {
		d.failf("it lacks %d of the parameters of its type", len(inputs))
	}
}

// scanBlocks finds the blocks and phis of the function whose first instruction after
// OpFunction is at a word. It returns where the blocks start and the word after the function.
func (d *Decoder) scanBlocks(at int) (head, end int) {
	b := &d.body
	b.blocks, b.phis, b.debugMarkers = b.blocks[:0], b.phis[:0], b.debugMarkers[:0]
	var current *block
	for ; at < len(d.words); at += words.Size(d.words[at]) {
		if current != nil {
			if at = d.skipOrdinary(at); at == len(d.words) {
				break
			}
		}
		switch code := words.Op(d.words[at]); {
		case code == spirv.OpLabel, code == spirv.OpFunctionEnd:
			_, operands := d.read(at)
			if current != nil {
				d.failf("the block before it has no terminator")
			}
			if head == 0 {
				head = at
			}
			if code == spirv.OpFunctionEnd {
				d.need(operands, 0, 0)
				return head, at + 1
			}
			d.need(operands, 1, 1)
			d.m.TickAt(uint32(at))
			e := d.newEntry(operands[0])
			e.kind, e.handle = isLabel, uint32(len(b.blocks))
			b.blocks = append(b.blocks, block{id: operands[0], label: int32(at), firstPhi: int32(len(b.phis)), endPhi: int32(len(b.phis))})
			current = &b.blocks[len(b.blocks)-1]
		case current == nil:
			if d.isDebugMarker(at) {
				b.debugMarkers = append(b.debugMarkers, at)
			} else if head != 0 && code != spirv.OpLine && code != spirv.OpNoLine {
				d.read(at)
				d.failf("it follows its block's terminator")
			}
		case code == spirv.OpPhi:
			b.phis = append(b.phis, phi{at: at})
			current.endPhi++
		case code == spirv.OpSelectionMerge, code == spirv.OpLoopMerge:
			if current.merge == 0 {
				current.merge = int32(at)
			}
		case ir.IsTerminator(code):
			current.terminator, current = int32(at), nil
		}
	}
	d.at = b.start
	d.failf("the module is cut short: OpFunctionEnd is missing")
	return 0, 0
}

// skipOrdinary returns the offset of the first instruction, from at on, that is not known to have the role
// ordinary.
func (d *Decoder) skipOrdinary(at int) int {
	for code := d.words; uint(at) < uint(len(code)) && d.layouts[words.Op(code[at])].role == ordinary; {
		at += words.Size(code[at])
	}
	return at
}

// isDebugMarker reports whether the instruction at a word begins or ends a debug scope or line, or describes a parameter.
func (d *Decoder) isDebugMarker(at int) bool {
	if words.Op(d.words[at]) != spirv.OpExtInst {
		return false
	}
	_, operands := d.read(at)
	d.need(operands, 4, len(operands))
	switch d.imports.Get(d.value(operands[2])).set.Op(operands[3]).String() {
	case "DebugScope", "DebugNoScope", "DebugLine", "DebugNoLine":
		return true
	case "DebugDeclare", "DebugValue":
		return len(d.body.blocks) == 0 || at < int(d.body.blocks[0].label)
	}
	return false
}

// isBlock reports whether an id is a label of the current function.
func (d *Decoder) isBlock(id uint32) bool {
	e, blocks := d.entry(id), d.body.blocks
	return e.kind == isLabel && int(e.handle) < len(blocks) && blocks[e.handle].id == id
}

// blockOf returns the block of the current function that a label operand names.
func (d *Decoder) blockOf(id uint32) blockIndex {
	if !d.isBlock(id) {
		d.failf("%s is no block of this function", d.describeID(id))
	}
	return blockIndex(d.entry(id).handle)
}

// linkPhis lists each incoming value of each phi under its predecessor block.
func (d *Decoder) linkPhis() {
	b := &d.body
	b.sources = append(b.sources[:0], phiSource{})
	for i := range b.phis {
		_, operands := d.read(b.phis[i].at)
		if len(operands) < 2 || len(operands)%2 != 0 {
			d.failf("operands are missing")
		}
		for pairs := operands[2:]; len(pairs) > 0; pairs = pairs[2:] {
			from := &b.blocks[d.blockOf(pairs[1])]
			b.sources = append(b.sources, phiSource{phi: int32(i), next: from.sources, value: pairs[0]})
			from.sources = int32(len(b.sources) - 1)
		}
	}
}

// blockInstructions decodes the ordinary instructions of a block.
func (d *Decoder) blockInstructions(b *block) {
	end, phis := int(b.terminator), b.endPhi-b.firstPhi
	if b.merge != 0 {
		end = int(b.merge)
	}
	d.op.Loc = 0
	for at := int(b.label) + 2; at < end; {
		code, operands := d.read(at)
		at += 1 + len(operands)
		switch f := d.layoutOf(code); {
		case f.role == ordinary && phis == 0:
			at = d.instructions(f, end)
		case f.role == ordinary:
			d.instruction()
		case code == spirv.OpPhi:
			phis--
			continue
		case code == spirv.OpLine, code == spirv.OpNoLine:
			d.line(code, operands)
			continue
		case code == spirv.OpUndef:
			d.undef(operands)
		default:
			d.failf("it cannot be in a block")
		}
		if phis > 0 && code != spirv.OpExtInst {
			d.failf("it comes before an OpPhi of its block")
		}
	}
}

// undef moves an OpUndef out of its function, so that it is visible everywhere.
func (d *Decoder) undef(operands []uint32) {
	d.m.Place(d.instruction(), d.m.Body(), d.body.firstFunction)
	d.entry(operands[1]).scope = moduleScope
}
