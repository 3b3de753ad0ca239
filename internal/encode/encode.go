// Package encode writes a module in the direct form as a binary.
//
// Ids are numbered, and types and constants declared, when they are first
// needed, each after what it is made of. So the order of the module's block need
// not be a valid one, and the same module always gives the same words.
//
// It assumes a module that one of the two verifiers has passed.
package encode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// section is a part of the logical layout of a module (section 2.4).
type section uint8

const (
	headerWords section = iota
	capabilities
	extensions
	imports
	memoryModel
	entryPoints
	executionModes
	stringTable
	sources
	names
	processes
	annotations
	globals
	declarations
	definitions
	graphs
	body // of the current function, which still lacks its phis
	numSections
)

// An Encoder writes binaries. The zero value is ready, and keeps its memory between modules.
type Encoder struct {
	// AsMLIR makes the blocks that MLIR's serializer does: one more for the header
	// of each selection, and one for each block that only enters a loop, but none
	// that nothing reaches. Without it, decoding and encoding again keeps the blocks.
	AsMLIR bool
	// NoLines leaves out the OpLine for each op's location.
	NoLines bool

	m        *ir.Module
	module   ir.Op
	header   *ir.Header
	current  ir.Op // for messages
	sections [numSections][]uint32
	lines    [numSections]ir.Attr // the location of the last OpLine in each section
	// stack holds the operands of unfinished instructions: one may have to
	// wait while the type or constant that it uses is declared.
	stack        []uint32
	spareCursors []*spirv.Cursor
	chain        diag.Chain

	bound             uint32
	values            ir.Table[ir.Value, valueState]
	forwardReferences []ir.Value // the values that were used before they were written
	deferred          []ir.Op    // the ops to write after the globals
	named             ir.Table[uint32, bool]
	dedup             dedupTable
	setIDs            ir.Table[uint32, uint32] // by spirv.Set
	types             typeState
	function          functionState
	origins           map[kindInSection][]diag.Pos // nil unless Places is at work
}

// Encode returns the binary of an OpModule. It does not change m.
func (e *Encoder) Encode(m *ir.Module, module ir.Op) ([]uint32, error) {
	sections, err := e.encodeSections(m, module)
	return slices.Concat(sections...), err
}

// encodeSections returns the binary in parts, which hold until e is used again.
func (e *Encoder) encodeSections(m *ir.Module, module ir.Op) (_ [][]uint32, err error) {
	defer diag.Catch(&err)
	if err := m.Require(ir.DirectForm); err != nil {
		return nil, err
	}
	e.reset(m, module)
	if e.header.Version == 0 {
		return nil, diag.Errorf(diag.Invalid, m.Pos(module), "module must have 'vce_triple' attribute to be serializeable")
	}
	e.preamble()
	e.moduleBody()
	for _, v := range e.forwardReferences {
		if e.values.Get(v).progress != written {
			e.fail(diag.Invalid, "%s is used, but the module does not define it", m.Label(v))
		}
	}
	if e.bound > diag.MaxIDBound {
		e.fail(diag.Limit, "it needs %d ids, and a binary can have %d", e.bound, diag.MaxIDBound)
	}
	e.sections[headerWords] = append(e.sections[headerWords], spirv.Magic, uint32(e.header.Version), e.header.Generator, e.bound, 0)
	return e.sections[:], nil
}

func (e *Encoder) reset(m *ir.Module, module ir.Op) {
	e.m, e.module, e.header, e.current, e.bound = m, module, m.Header(module), module, 1
	for s := range numSections {
		e.sections[s], e.lines[s] = e.sections[s][:0], 0
	}
	e.stack, e.forwardReferences, e.chain = e.stack[:0], e.forwardReferences[:0], diag.Chain{}
	e.dedup.reset(m.NumTypes() + m.Count(spirv.OpConstant) + m.Count(spirv.OpConstantComposite))
	// Most of a large module is in these.
	for _, s := range [...]section{globals, definitions, body} {
		e.sections[s] = ir.Grow(e.sections[s], m.InputSize/4)
	}
	e.values.Reset(m.NumOps())
	e.named.Reset(0)
	e.setIDs.Reset(0)
	e.types.reset(m)
	e.function.blocks.Reset(m.NumBlocks())
}

func (e *Encoder) preamble() {
	for _, c := range e.header.Capabilities {
		e.finishOnce(capabilities, spirv.OpCapability, e.push(uint32(c)))
	}
	for _, name := range e.header.Extensions {
		e.finishOnce(extensions, spirv.OpExtension, e.pushString(name))
	}
	e.write(memoryModel, spirv.OpMemoryModel, e.m.Lit(e.module, 0), e.m.Lit(e.module, 1))
}

func (e *Encoder) moduleBody() {
	m, block := e.m, e.m.FirstBlock(e.module)
	// These go first so that a location or a GLSL op finds the module's own.
	left := m.Count(spirv.OpExtInstImport) + m.Count(spirv.OpString)
	for op := m.FirstOp(block); op != 0 && left > 0; op = m.Next(op) {
		if code := m.Code(op); code == spirv.OpExtInstImport || code == spirv.OpString {
			e.global(op)
			left--
		}
	}
	e.deferred = e.deferred[:0]
	for op := range m.Ops(block) {
		switch e.current = op; {
		case e.comesAfterGlobals(op):
			e.values.At(op).afterGlobals = true
			fallthrough
		case namesDeclarations(m.Code(op)):
			e.deferred = append(ir.Grow(e.deferred, 1), op)
		case m.Code(op) == spirv.OpTypeDeclaration:
			e.typeDeclaration(op)
		case m.Code(op) == spirv.OpDecorationGroup: // its targets have its decorations already
			e.write(annotations, spirv.OpDecorationGroup, e.define(op))
		default:
			e.global(op)
		}
	}
	for _, op := range e.deferred {
		switch e.current = op; {
		case m.Code(op) == spirv.OpFunction:
			e.writeFunction(op)
		case m.Code(op) == spirv.OpGraphARM:
			e.graph(op)
		case namesDeclarations(m.Code(op)):
			e.global(op)
		default:
			e.instruction(definitions, op)
		}
	}
	for _, s := range [...]section{globals, declarations, definitions} {
		e.line(s, 0)
	}
	e.current = e.module
}

// namesDeclarations reports whether an instruction refers ahead to variables and
// constants. It is written after them, so that they keep their own order.
func namesDeclarations(code spirv.Op) bool {
	return sectionOf(code) == entryPoints || sectionOf(code) == executionModes
}

func (e *Encoder) graph(graph ir.Op) {
	e.instruction(graphs, graph)
	for e.current = range e.m.Walk(graph) {
		if isConstant(e.m.Code(e.current)) {
			e.global(e.current)
		} else {
			e.instruction(graphs, e.current)
		}
	}
	e.write(graphs, spirv.OpGraphEndARM)
}

// comesAfterGlobals reports whether op is a function or a graph, or a non-semantic
// instruction that needs one: those cannot refer ahead.
func (e *Encoder) comesAfterGlobals(op ir.Op) bool {
	m := e.m
	if m.Code(op) != spirv.OpExtInst || !spirv.IsNonSemantic(e.importName(op)) {
		return m.Code(op) == spirv.OpFunction || m.Code(op) == spirv.OpGraphARM
	}
	for _, v := range m.Args(op) {
		if m.Code(v) == spirv.OpFunction || e.values.Get(v).afterGlobals {
			return true
		}
	}
	return false
}

// sectionOf returns where an instruction that is outside functions belongs.
func sectionOf(code spirv.Op) section {
	switch code {
	case spirv.OpConditionalCapabilityINTEL:
		return capabilities
	case spirv.OpConditionalExtensionINTEL:
		return extensions
	case spirv.OpExtInstImport:
		return imports
	case spirv.OpSamplerImageAddressingModeNV:
		return memoryModel
	case spirv.OpEntryPoint, spirv.OpConditionalEntryPointINTEL:
		return entryPoints
	case spirv.OpExecutionMode, spirv.OpExecutionModeId:
		return executionModes
	case spirv.OpString:
		return stringTable
	case spirv.OpSource, spirv.OpSourceContinued, spirv.OpSourceExtension:
		return sources
	case spirv.OpModuleProcessed:
		return processes
	case spirv.OpGraphEntryPointARM:
		return graphs
	}
	return globals
}

func (e *Encoder) newID() uint32 {
	e.bound++
	return e.bound - 1
}

// push adds operands to the stack, and returns where they start.
func (e *Encoder) push(operands ...uint32) int {
	e.stack = append(e.stack, operands...)
	return len(e.stack) - len(operands)
}

func (e *Encoder) pushString(text string) int {
	start := len(e.stack)
	e.stack = spirv.AppendString(e.stack, text)
	return start
}

// finish writes an instruction whose operands are on the stack from start on, and pops them.
func (e *Encoder) finish(s section, code spirv.Op, start int) {
	e.write(s, code, e.stack[start:]...)
	e.stack = e.stack[:start]
}

func (e *Encoder) write(s section, code spirv.Op, operands ...uint32) {
	e.sections[s] = append(e.begin(s, code, len(operands)), operands...)
}

// begin returns a section with the first word of one more instruction, and room for its operands.
func (e *Encoder) begin(s section, code spirv.Op, operands int) []uint32 {
	if operands >= words.MaxSize {
		e.fail(diag.Unsupported, "its %s needs %d words, and an instruction can have %d", code, operands+1, words.MaxSize)
	}
	if e.origins != nil {
		e.noteOrigin(s, code)
	}
	return append(ir.Grow(e.sections[s], operands+1), words.First(code, operands+1))
}

func (e *Encoder) fail(cause diag.Cause, format string, args ...any) {
	diag.Abort(diag.List{e.m.Diagnose(diag.Error, cause, e.current, format, args...)})
}
