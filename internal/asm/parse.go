package asm

import (
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// idEntry is what the disassembler knows about an id.
type idEntry struct {
	idInfo
	name    string // empty if it goes by its number
	named   bool
	defined bool
}

// idTable is indexed by id. Its memory follows the module's size and not its bound.
type idTable struct {
	dense  []idEntry
	sparse map[uint32]*idEntry
}

func (t *idTable) at(id uint32) *idEntry {
	if uint64(id) < uint64(len(t.dense)) {
		return &t.dense[id]
	}
	return t.sparseAt(id)
}

func (t *idTable) sparseAt(id uint32) *idEntry {
	entry := t.sparse[id]
	if entry == nil {
		entry = new(idEntry)
		t.sparse[id] = entry
	}
	return entry
}

func (t *idTable) appendName(dst []byte, id uint32) []byte {
	if name := t.at(id).name; name != "" {
		return append(dst, name...)
	}
	return appendWord(dst, id)
}

// instruction is one instruction of a binary, split by the grammar.
type instruction struct {
	pos         diag.Pos
	words       []uint32
	op          spirv.Op // OpNone if it is unknown
	typ, result uint32
	operands    []uint32 // the words after the type and the result
	fields      []field  // how those split
	// opaque says that the opcode, the extended instruction or an enumerant is unknown, so that fields is incomplete.
	opaque bool
}

// hasOperands reports whether no required operand is missing, as one may be after an unknown enumerant.
func (in *instruction) hasOperands() bool {
	return !in.opaque || len(in.operands) >= len(in.op.Info().Operands)
}

// field is one operand.
type field struct {
	kind     spirv.Kind
	extended spirv.Op // the instruction that an operand of KindLiteralExtInstInteger names
	size     uint16
	number   numberType // of a literal number
}

// parser splits the instructions of a binary into their operands.
type parser struct {
	instruction
	ids         idTable
	cursor      spirv.Cursor
	keepUnknown bool
}

// parse reads the instruction that starts at module[at].
func (p *parser) parse(module []uint32, at int) {
	size := words.Size(module[at])
	p.pos, p.op, p.typ, p.result, p.fields = words.Pos(at), words.Op(module[at]), 0, 0, p.fields[:0]
	p.opaque = false
	if size == 0 || size > len(module)-at {
		fail(p.pos, "an instruction has a word count of %d, and the module has %d words left", size, len(module)-at)
	}
	p.words, p.operands = module[at:at+size], module[at+1:at+size]
	if p.op == spirv.OpNone {
		p.unknown("opcode", module[at]&0xffff)
		return
	}
	info := p.op.Info()
	if info.HasType {
		p.typ = p.leadingID("result type")
	}
	if info.HasResult {
		p.result = p.leadingID("result id")
	}
	p.cursor.Start(info.Operands)
	p.split()
}

func (p *parser) unknown(what string, number uint32) {
	if !p.keepUnknown {
		fail(p.pos, "unknown %s %d; --handle-unknown-opcodes prints its words", what, number)
	}
	p.opaque = true
}

func (p *parser) leadingID(what string) uint32 {
	if len(p.operands) == 0 || p.operands[0] == 0 {
		fail(p.pos, "%s lacks its %s", p.op, what)
	}
	id := p.operands[0]
	p.operands = p.operands[1:]
	return id
}

func (p *parser) split() {
	nonSemantic := false
	for rest := p.operands; len(rest) > 0; {
		f := field{kind: p.cursor.Next(), size: 1}
		if f.kind == spirv.KindNone && nonSemantic {
			f.kind = spirv.KindIdRef
		}
		switch category := f.kind.Info().Category; {
		case category == spirv.CategoryId:
			if rest[0] == 0 {
				fail(p.pos, "%s has the id 0 as an operand", p.op)
			}
		case f.kind == spirv.KindNone:
			fail(p.pos, "%s has %d words, but its operands end after %d", p.op, len(p.words), len(p.words)-len(rest))
		case f.kind == spirv.KindLiteralExtInstInteger:
			if f.extended, nonSemantic = p.extendedOp(rest[0]); p.opaque {
				return
			}
		case category == spirv.CategoryLiteral && f.kind != spirv.KindLiteralSpecConstantOpInteger:
			p.measureLiteral(&f, rest)
		case p.cursor.Literal(f.kind, rest[0]):
		case p.keepUnknown && category != spirv.CategoryLiteral:
			p.opaque = true
			return
		default:
			fail(p.pos, "%s has %d where it needs %s", p.op, rest[0], describe(f.kind))
		}
		p.fields, rest = append(p.fields, f), rest[f.size:]
	}
	if !p.cursor.Complete() {
		fail(p.pos, "%s lacks an operand: expected %s", p.op, describe(p.cursor.Next()))
	}
}

func (p *parser) extendedOp(number uint32) (op spirv.Op, nonSemantic bool) {
	from := p.ids.at(p.operands[0]).imports
	if !from.exists() {
		fail(p.pos, "the set of %s must be an OpExtInstImport that comes before it", p.op)
	}
	if op = from.set.Op(number); op != spirv.OpNone {
		p.cursor.Start(op.Info().Operands)
	} else if !from.nonSemantic {
		p.unknown(strings.TrimSuffix(from.set.ImportName(), ".")+" instruction", number)
	}
	return op, from.nonSemantic
}

func (p *parser) measureLiteral(f *field, rest []uint32) {
	switch {
	case f.kind == spirv.KindLiteralString:
		if f.size = uint16(spirv.StringWords(rest)); f.size == 0 {
			fail(p.pos, "a string in %s has no end", p.op)
		}
		return
	case f.kind == spirv.KindLiteralFloat:
		f.number = float32Type
	case f.kind == spirv.KindLiteralContextDependentNumber:
		if f.number = p.ids.at(p.typ).declares(); f.number.width == 0 {
			fail(p.pos, "the type of %s must be an integer or float type that is declared before it", p.op)
		}
	case p.op == spirv.OpSwitch:
		if f.number = p.ids.at(p.operands[0]).valueOf(); f.number.width == 0 || f.number.kind == float {
			fail(p.pos, "the selector of OpSwitch must be an integer that is defined before it")
		}
	default:
		f.number = wordType
	}
	if f.number.words() > len(rest) {
		fail(p.pos, "%s ends in the middle of a %s", p.op, f.number)
	}
	f.size = uint16(f.number.words())
}

// define records what later operands need to know about the result of the current instruction.
func (p *parser) define() {
	if p.result == 0 {
		return
	}
	entry := p.ids.at(p.result)
	if entry.defined {
		fail(p.pos, "the id %d is defined twice", p.result)
	}
	entry.defined = true
	switch {
	case p.typ != 0:
		entry.number = p.ids.at(p.typ).declares()
	case p.op == spirv.OpExtInstImport:
		name, _ := spirv.DecodeString(p.operands)
		if entry.imports = importOf(name); !entry.imports.exists() {
			fail(p.pos, "unknown extended instruction set %s", token{text: name})
		}
	default:
		entry.isType, entry.number = true, declaredNumber(p.op, p.operands)
	}
}
