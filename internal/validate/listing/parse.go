package listing

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/is"
	"github.com/spvkit/spvkit/internal/words"
)

type parser struct {
	*Module
	cursor spirv.Cursor
	faults diag.List
}

// Parse lists the instructions of words that [words.Read] has returned. It returns a fault for
// each one that does not follow the grammar. The listing is fit for use only if there is none.
func (m *Module) Parse(code []uint32, poller *diag.Poller) diag.List {
	count, labels := 0, 0
	for at := words.HeaderSize; at < len(code); at += words.Size(code[at]) {
		if count++; words.Op(code[at]) == spirv.OpLabel {
			labels++
		}
	}
	m.blocks.reserve(labels)
	m.edges.reserve(5 * labels) // a block is in its function's list, and most have short lists of edges in and out
	m.Words, m.Version, m.Poller = code, spirv.Version(code[words.Version]), poller
	m.Insts, m.kinds = m.insts.take(count), m.kindsOfAll.take(len(code))
	m.dense = m.lists.take(int(min(int64(code[words.Bound]), int64(len(code)))))
	m.sparse, m.extensions = map[uint32]*Inst{}, map[string]bool{}
	p := parser{Module: m}
	for id := range p.dense {
		p.dense[id] = None
	}
	at := words.HeaderSize
	for in := range p.All() {
		end := at + words.Size(code[at])
		in.Op, in.At, in.Type, in.Args, in.Root, in.Shape = words.Op(code[at]), uint32(at), None, code[at+1:end], in, None.Shape
		if p.result(in) && p.operands(in) {
			p.note(in)
		}
		at = end
	}
	if p.faults == nil {
		p.annotate()
	}
	return p.faults
}

// fail records a fault, and returns false.
func (p *parser) fail(in *Inst, format string, args ...any) bool {
	message := fmt.Sprintf(format, args...)
	if in.Op != spirv.OpNone {
		message = in.Op.String() + ": " + message
	}
	p.faults = append(p.faults, diag.Diagnostic{Pos: in.Pos(), Message: message})
	return false
}

// result takes the result and its type off in.Args, and defines the id.
func (p *parser) result(in *Inst) bool {
	info := in.Op.Info()
	if in.Op == spirv.OpNone {
		return p.fail(in, "there is no instruction with the opcode %d", p.Words[in.At]&0xffff)
	}
	if info.HasType && len(in.Args) > 0 {
		in.Type, in.Args = p.Def(in.Args[0]), in.Args[1:]
	}
	if !info.HasResult {
		return true
	}
	if len(in.Args) == 0 {
		return p.fail(in, "it ends before its result")
	}
	in.ID, in.Args = in.Args[0], in.Args[1:]
	switch bound := p.Words[words.Bound]; {
	case in.ID == 0 || in.ID >= bound:
		return p.fail(in, "its result %%%d must be above 0 and below the bound of the header, %d", in.ID, bound)
	case p.Def(in.ID) != None:
		return p.fail(in, "%%%d is defined a second time", in.ID)
	case int64(in.ID) < int64(len(p.dense)):
		p.dense[in.ID] = in
	default:
		p.sparse[in.ID] = in
	}
	return true
}

// operands finds the kind of each operand.
func (p *parser) operands(in *Inst) bool {
	kinds, info := p.Kinds(in), in.Op.Info()
	i := min(int(info.LeadingIDs), len(in.Args))
	in.LeadingIDs = uint8(i)
	for j := range i {
		kinds[j] = info.Operands[j].Kind
	}
	if i == len(in.Args) && (i == len(info.Operands) || info.Operands[i].Quantifier != spirv.One) {
		return true
	}
	p.cursor.Start(info.Operands[i:])
	for i < len(in.Args) {
		kind, size := p.cursor.Next(), 1
		if kind == spirv.KindNone && p.IsNonSemantic(in) {
			kind = spirv.KindIdRef // a later version of the set may have added it
		}
		switch word := in.Args[i]; {
		case kind == spirv.KindNone:
			return p.fail(in, "it has %d word(s) more than its operands take", len(in.Args)-i)
		case IsID(kind), kind == spirv.KindLiteralInteger && in.Op != spirv.OpSwitch:
		case kind == spirv.KindLiteralString:
			if size = spirv.StringWords(in.Args[i:]); size == 0 {
				return p.fail(in, "its string has no end")
			}
		case kind == spirv.KindLiteralContextDependentNumber, kind == spirv.KindLiteralInteger:
			t, want := in.Type, is.Number
			if in.Op == spirv.OpSwitch {
				t, want = p.Ref(in, 0).Type, is.Int
			}
			if !t.Is(want) {
				return p.fail(in, "the type of its literal must be %v that is declared before it", want)
			}
			size = int(max(1, (uint64(t.Width)+31)/32))
		case kind == spirv.KindLiteralExtInstInteger:
			if !p.extended(in) {
				return false
			}
		case !p.cursor.Literal(kind, word):
			return p.fail(in, "%d is no known %v", word, kind)
		case kind == spirv.KindLiteralSpecConstantOpInteger:
			in.Sub = spirv.CoreOp(word)
		}
		kinds[i] = kind
		i += size
	}
	if i > len(in.Args) || !p.cursor.Complete() {
		return p.fail(in, "it ends before its operands do")
	}
	return true
}

var anyIDs = []spirv.Operand{{Kind: spirv.KindIdRef, Quantifier: spirv.Variadic}}

// extended goes on with the operands that an instruction of an imported set has.
func (p *parser) extended(in *Inst) bool {
	imported := p.Ref(in, 0)
	if imported.Op != spirv.OpExtInstImport || imported.notes == nil {
		return p.fail(in, "its set %%%d must be an OpExtInstImport before it", in.Arg(0))
	}
	if set := imported.notes.set; set != spirv.SetUnknown {
		in.Sub = set.Op(in.Arg(1))
	}
	switch {
	case in.Sub != spirv.OpNone:
		p.cursor.Start(in.Sub.Info().Operands)
	case spirv.IsNonSemantic(imported.SetName()):
		p.cursor.Start(anyIDs)
	default:
		return p.fail(in, "the set %s has no instruction %d", Quote(imported.SetName()), in.Arg(1))
	}
	return true
}

// note records what later instructions, and the rules, ask about in.
func (p *parser) note(in *Inst) {
	switch in.Op {
	case spirv.OpCapability:
		p.declare(spirv.Capability(in.Arg(0)))
	case spirv.OpConditionalCapabilityINTEL:
		p.declare(spirv.Capability(in.Arg(1)))
	case spirv.OpExtension:
		p.extensions[in.Text(0)] = true
	case spirv.OpConditionalExtensionINTEL:
		p.extensions[in.Text(1)] = true
	case spirv.OpExtInstImport:
		notes := p.notesOf(in)
		notes.setName = in.Text(0)
		if notes.set = spirv.ImportedSet(notes.setName); notes.set == spirv.SetUnknown && !spirv.IsNonSemantic(notes.setName) {
			p.fail(in, "%s is no known instruction set", Quote(notes.setName))
		}
	case spirv.OpMemoryModel:
		p.Addressing, p.MemoryModel = spirv.AddressingModel(in.Arg(0)), spirv.MemoryModel(in.Arg(1))
	case spirv.OpVariable, spirv.OpUntypedVariableKHR:
		p.Variables = p.lists.add(p.Variables, in)
	case spirv.OpCopyObject:
		in.Root = p.earlier(in, 0).Root
	default:
		if base := in.BaseIndex(); base >= 0 {
			in.Root = p.earlier(in, base).Root
		} else if in.ID != 0 && DeclaresType(in.Op) {
			p.shape(in)
		}
	}
}

// earlier returns the definition of an operand if it precedes in, and otherwise None.
func (p *parser) earlier(in *Inst, i int) *Inst {
	if def := p.Ref(in, i); def != in {
		return def
	}
	return None
}

func (p *parser) declare(c spirv.Capability) {
	if !p.Has(c) {
		p.capabilities[c/64%128] |= 1 << (c % 64)
		for _, implied := range spirv.KindCapability.Enumerant(uint32(c)).Capabilities {
			p.declare(implied)
		}
	}
}
