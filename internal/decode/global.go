package decode

import (
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

// importedSet is what an OpExtInstImport names.
type importedSet struct {
	set         spirv.Set
	nonSemantic bool
}

// globals decodes all that follows the header.
func (d *Decoder) globals() {
	for at := words.HeaderSize; at < len(d.words); {
		code, operands := d.read(at)
		at += 1 + len(operands)
		f := d.layoutOf(code)
		if f.section != d.section && (code != spirv.OpVariable || d.section != declarations) {
			d.enterSection(f.section)
		}
		switch f.role {
		case annotates:
			at = d.annotationSection()
		case declaresType:
			d.m.Tick()
			d.declareType(code, operands)
		case ordinary:
			if code == spirv.OpVariable {
				f = &d.layouts[spirv.OpGlobalVariable]
			}
			d.instructions(f, d.at)
		case declaresScalar:
			d.scalarConstant(code, operands)
		default:
			at = d.global(code, operands)
		}
	}
}

// global decodes any other instruction outside functions, or a whole function or graph, and returns the word after it.
func (d *Decoder) global(code spirv.Op, operands []uint32) int {
	next := d.at + 1 + len(operands)
	switch code {
	case spirv.OpFunction:
		return d.function(operands)
	case spirv.OpGraphARM:
		return d.graph(operands)
	case spirv.OpCapability, spirv.OpExtension, spirv.OpMemoryModel:
		d.requirement(code, operands)
	case spirv.OpExtInstImport:
		d.importSet()
	case spirv.OpEntryPoint, spirv.OpExecutionMode, spirv.OpExecutionModeId, spirv.OpConditionalEntryPointINTEL,
		spirv.OpConditionalCapabilityINTEL, spirv.OpConditionalExtensionINTEL, spirv.OpGraphEntryPointARM:
		d.clearOperands()
		d.postponed = append(d.postponed, d.append(code, 0, 0))
	case spirv.OpLine, spirv.OpNoLine:
		d.line(code, operands)
	default:
		d.instruction()
	}
	return next
}

// finishPostponed gives the entry points and execution modes their operands, now that these are defined.
func (d *Decoder) finishPostponed() {
	for _, op := range d.postponed {
		code, operands := d.read(d.m.Pos(op).Offset() / 4)
		d.clearOperands()
		d.walk(code.Info().Operands, operands, d.value)
		d.m.Rewrite(op, code, 0, d.args, d.lits)
	}
}

func (d *Decoder) enterSection(s section) {
	switch s {
	case declarationsOrLater:
		s = max(d.section, declarations)
	case declarationsOrBlock:
		s = declarations
	case annotationsOrDeclarations:
		s = min(max(d.section, annotations), declarations)
	case onlyInFunctions:
		d.failf("it must be in a function")
	}
	if s < d.section {
		d.failf("it must come before the module's %s", sectionNames[d.section])
	}
	d.section = s
}

// requirement records a capability, an extension or the memory model.
func (d *Decoder) requirement(code spirv.Op, operands []uint32) {
	d.clearOperands()
	d.walk(code.Info().Operands, operands, nil)
	m := d.m
	switch header := m.Header(m.Root); code {
	case spirv.OpCapability:
		header.Capabilities = append(header.Capabilities, spirv.Capability(operands[0]))
	case spirv.OpExtension:
		name, _ := spirv.DecodeString(operands)
		header.Extensions = append(header.Extensions, name)
	default:
		if len(m.Lits(m.Root)) > 0 {
			d.failf("the module has a memory model already")
		}
		m.SetLits(d.place(m.Root), operands...)
	}
}

func (d *Decoder) importSet() {
	op := d.instruction()
	name := string(spirv.AppendText(make([]byte, 0, 32), d.m.Lits(op)))
	imported := importedSet{spirv.ImportedSet(name), spirv.IsNonSemantic(name)}
	if imported == (importedSet{}) {
		d.failf("%q is no known set of instructions", strings.Clone(name))
	}
	d.imports.Set(op, imported)
}

func (d *Decoder) scalarConstant(code spirv.Op, operands []uint32) {
	d.need(operands, 2, len(operands))
	typ, id, bits := d.typeOf(operands[0]), operands[1], operands[2:]
	info := d.m.Info(typ)
	if code == spirv.OpConstant || code == spirv.OpSpecConstant {
		if info.Kind != ir.KindInt && info.Kind != ir.KindFloat {
			d.failf("its type is %s, not an integer or a float", d.m.TypeString(typ))
		}
		size := int((uint64(info.Width) + 31) / 32)
		d.need(bits, size, size)
		d.add(code, typ, id, bits...)
		return
	}

	if typ != ir.Bool {
		d.failf("its type is %s, not a boolean", d.m.TypeString(typ))
	}
	d.need(bits, 0, 0)
	var bit uint32
	if code == spirv.OpConstantTrue || code == spirv.OpSpecConstantTrue {
		bit = 1
	}
	if code == spirv.OpConstantTrue || code == spirv.OpConstantFalse {
		d.add(spirv.OpConstant, typ, id, bit)
	} else {
		d.add(spirv.OpSpecConstant, typ, id, bit)
	}
}

// graph decodes an OpGraphARM into an op with one block, and returns the word after its end.
func (d *Decoder) graph(operands []uint32) int {
	start := d.at
	d.op.Block = d.m.AddBlock(d.instruction())
	for at := start + 1 + len(operands); at < len(d.words); at += 1 + len(operands) {
		var code spirv.Op
		if code, operands = d.read(at); code == spirv.OpGraphEndARM {
			d.op.Block = d.m.Body()
			return at + 1 + len(operands)
		}
		if code != spirv.OpGraphInputARM && code != spirv.OpGraphSetOutputARM && code != spirv.OpExtInst && code != spirv.OpCompositeExtract {
			d.failf("it cannot be in a graph")
		}
		d.instruction()
	}
	d.at = start
	d.failf("the module is cut short: OpGraphEndARM is missing")
	return 0
}
