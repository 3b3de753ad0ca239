// Package asm turns assembly text into words and back, in the syntax of
// spirv-as and spirv-dis. It follows the grammar's operand lists and checks
// nothing else, so that invalid modules can be written down and looked at.
//
// It assumes nothing of the text or the words, and verifies nothing.
package asm

import (
	"sort"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// Options says how to assemble.
type Options struct {
	// Version goes into the header. If it is zero, a leading "; Version: 1.3"
	// comment gives it, and without one it is the newest.
	Version spirv.Version
	// PreserveNumericIDs makes %7 the id 7. Other ids then fill the gaps.
	PreserveNumericIDs bool
	Poller             diag.Poller
}

// Result is an assembled module.
type Result struct {
	Words []uint32
	// Unversioned says that nothing gave the version.
	Unversioned bool
	sourceMap   []sourceMapping
}

// sourceMapping is where an instruction starts in the binary and in the text.
type sourceMapping struct{ binary, text diag.Pos }

// Pos returns the position in the text of the instruction at a position in the binary, or zero.
func (r Result) Pos(binary diag.Pos) diag.Pos {
	after := sort.Search(len(r.sourceMap), func(i int) bool { return r.sourceMap[i].binary > binary })
	if after == 0 {
		return 0
	}
	return r.sourceMap[after-1].text
}

type assembler struct {
	scanner
	Result
	ids       idNames
	cursor    spirv.Cursor
	recentOps [256]spirv.Op // a cache indexed by a cheap hash of the name; a module uses few opcodes

	// The current instruction.
	op          spirv.Op
	operands    [3]idIndex // its first ids, in the order of the binary
	numIDs      int
	raw         bool // after a "!word", operands no longer follow the grammar
	nonSemantic bool // its set is non-semantic, so it may have more operands than the grammar knows
}

// Assemble returns the module that text spells. It stops at the first error.
func Assemble(text []byte, o Options) (_ Result, err error) {
	defer diag.Catch(&err)
	source := string(text)
	a := assembler{scanner: newScanner(source)}
	const bytesPerWord, bytesPerLine = 10, 40 // of a typical disassembly
	a.Words = make([]uint32, words.HeaderSize, words.HeaderSize+len(text)/bytesPerWord)
	a.sourceMap = make([]sourceMapping, 0, len(text)/bytesPerLine)
	a.ids = newIDNames(source, len(text)/bytesPerLine)
	if o.PreserveNumericIDs {
		a.ids.preserve()
	}
	if o.Version == 0 {
		o.Version = commentedVersion(source[:a.next.offset])
	}
	if a.Unversioned = o.Version == 0; a.Unversioned {
		o.Version = spirv.Version1_6
	}
	for a.next.text != "" {
		o.Poller.Tick()
		a.instruction()
	}
	a.Words[words.Magic], a.Words[words.Version], a.Words[words.Bound] = spirv.Magic, uint32(o.Version), a.ids.largest+1
	return a.Result, nil
}

// commentedVersion returns the version that the header comments of a disassembly state, or zero.
func commentedVersion(comments string) spirv.Version {
	for v := spirv.Version1_0; v <= spirv.Version1_6 && comments != ""; v += 1 << 8 {
		_, rest, found := strings.Cut(comments, "; Version: "+v.String())
		if found && (rest == "" || !isNameByte(rest[0])) {
			return v
		}
	}
	return 0
}

func (a *assembler) instruction() {
	start, first := len(a.Words), a.next
	a.sourceMap = append(a.sourceMap, sourceMapping{words.Pos(start), first.pos()})
	a.numIDs, a.raw, a.nonSemantic = 0, false, false
	if first.text[0] == '!' || first.text == "OpUnknown" {
		a.rawInstruction()
		return
	}
	result := a.opcode()
	info := a.op.Info()
	a.Words = append(a.Words, 0)
	if info.HasType {
		if a.atInstruction() {
			fail(first.pos(), "%s lacks its result type", a.op)
		}
		a.operand(spirv.KindIdResultType, a.take())
	}
	if info.HasResult {
		a.id(result)
	}
	afterResult := len(a.Words)
	a.operandList(first)
	if len(a.Words)-start > words.MaxSize {
		fail(first.pos(), "%s has %d words, and an instruction can have %d", a.op, len(a.Words)-start, words.MaxSize)
	}
	a.Words[start] = words.First(a.op, len(a.Words)-start)
	if info.HasResult {
		a.define(result, a.Words[afterResult:])
	}
}

// opcode reads up to the operands, and returns the result id if there is one.
func (a *assembler) opcode() (result token) {
	if a.next.text[0] == '%' {
		if result = a.take(); a.next.text != "=" {
			if strings.Contains(result.text, "=") || strings.HasPrefix(a.next.text, "=") {
				fail(result.pos(), `"=" needs a space on each side`)
			}
			a.failStray(result)
		}
		a.take()
	}
	name := a.take()
	a.op = a.coreOp(name, result)
	switch hasResult := a.op.Info().HasResult; {
	case hasResult && result.text == "":
		fail(name.pos(), "%s has a result: write %%name = %[1]s", a.op)
	case !hasResult && result.text != "":
		fail(result.pos(), "%s has no result to call %s", a.op, result)
	}
	return result
}

func (a *assembler) coreOp(name, result token) spirv.Op {
	var recent *spirv.Op
	if word := name.text; len(word) > 3 {
		recent = &a.recentOps[byte(len(word))*29+word[2]*7+word[3]*3+word[len(word)-1]]
		if recent.String() == word {
			return *recent
		}
	}
	op := spirv.SetCore.OpNamed(name.text)
	switch {
	case op != spirv.OpNone:
		*recent = op
	case strings.HasPrefix(name.text, "Op"):
		fail(name.pos(), "unknown instruction %s", name)
	case result.text != "":
		fail(name.pos(), `expected an instruction after "=", found %s`, name)
	default:
		a.failStray(name)
	}
	return op
}

// failStray reports a word that starts no instruction.
func (a *assembler) failStray(t token) {
	if n := len(a.sourceMap); n > 1 && !strings.Contains(a.text[a.sourceMap[n-2].text.Offset():t.offset], "\n") {
		fail(t.pos(), "%s takes no more operands, found %s", a.op, t)
	}
	fail(t.pos(), `expected an instruction, such as "OpReturn" or "%%void = OpTypeVoid", found %s`, t)
}

func (a *assembler) operandList(first token) {
	a.cursor.Start(a.op.Info().Operands)
	for !a.atInstruction() {
		kind := a.cursor.Next()
		switch {
		case a.raw:
			a.rawOperand(a.take())
		case kind != spirv.KindNone:
			a.operand(kind, a.take())
		case a.nonSemantic:
			a.operand(spirv.KindIdRef, a.take())
		default:
			return
		}
	}
	if !a.raw && !a.cursor.Complete() {
		fail(first.pos(), "%s lacks an operand: expected %s", a.op, describe(a.cursor.Next()))
	}
}

// rawInstruction reads "!0x20011 1" or "OpUnknown(17, 2) 1".
func (a *assembler) rawInstruction() {
	start, first := len(a.Words), a.next
	a.op = spirv.OpNone
	if first.text == "OpUnknown" {
		a.take()
		code, size := a.halfWordAfter("("), a.halfWordAfter(",")
		a.expect(")")
		a.Words = append(a.Words, size<<16|code)
	}
	for !a.atInstruction() {
		a.rawOperand(a.take())
	}
	if size := words.Size(a.Words[start]); first.text == "OpUnknown" && size != len(a.Words)-start {
		fail(first.pos(), "OpUnknown declares %d words and has %d", size, len(a.Words)-start)
	}
}

func (a *assembler) halfWordAfter(punctuation string) uint32 {
	a.expect(punctuation)
	return uint32(parseNumber(numberType{width: 16, kind: unsigned}, a.take()))
}

func (a *assembler) expect(punctuation string) {
	if t := a.take(); t.text != punctuation {
		fail(t.pos(), "expected %q in OpUnknown(opcode, word count), found %s", punctuation, t)
	}
}

// define records what later operands need to know about the result of the current instruction.
func (a *assembler) define(result token, operands []uint32) {
	switch info := a.op.Info(); {
	case info.HasType && a.numIDs >= 2:
		a.ids.at(a.operands[1]).number = a.ids.at(a.operands[0]).declares()
	case info.Class == spirv.ClassTypeDeclaration:
		id := a.ids.at(a.operands[0])
		if id.isType {
			fail(result.pos(), "the type %s is declared twice", result)
		}
		id.isType, id.number = true, declaredNumber(a.op, operands)
	case a.op == spirv.OpExtInstImport:
		name, _ := spirv.DecodeString(operands)
		id := a.ids.at(a.operands[0])
		if id.imports = importOf(name); !id.imports.exists() {
			fail(result.pos(), "unknown extended instruction set %s", token{text: name})
		}
	}
}

// imported is an extended instruction set.
type imported struct {
	set         spirv.Set
	nonSemantic bool // it may be unknown, or newer than the grammar
}

func importOf(name string) imported {
	return imported{spirv.ImportedSet(name), spirv.IsNonSemantic(name)}
}

func (i imported) exists() bool { return i != imported{} }
