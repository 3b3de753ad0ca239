package syntax

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// keywordDict parses "attributes {...}", if it is there.
func (p *parser) keywordDict(d *opState) {
	if p.AcceptWord("attributes") {
		if p.Tok != '{' {
			p.FailAfterPrevious("expected '{' in attribute dictionary")
		}
		p.optionalDict(d)
	}
}

func (w *printer) keywordDict(v *opView) {
	if len(v.attrs) > 0 {
		w.text(" attributes")
		w.dict(v.attrs)
	}
}

func parseModule(p *parser, d *opState) {
	m := p.m
	if p.Tok == '@' {
		d.attrs.Add("sym_name", m.StringAttr(p.SymbolName()))
	}
	if d.code == spirv.OpModule {
		for _, model := range d.def.Properties[:2] {
			value := p.Enumerant(opname.EnumOf(model.Enum), "invalid "+model.Name+" attribute specification: %s")
			d.attrs.Add(model.Name, mlir.EnumAttr(m, model.Enum, value))
		}
		if p.AcceptWord("requires") {
			d.attrs.Add("vce_triple", p.NamedAttr(ir.AttrRecord, "spirv.vce"))
		}
	}
	p.keywordDict(d)
	if p.region(d, nil); len(d.blocks) == 0 {
		d.blocks = append(d.blocks, m.NewBlock())
	}
}

func printModule(w *printer, v *opView) bool {
	body := w.m.FirstBlock(v.op)
	if body == 0 || len(w.m.BlockArgs(body)) > 0 || len(v.operands) > 0 {
		return false
	}
	if name := v.attrs.Take("sym_name"); name != 0 {
		w.text(" ")
		w.symbol(name)
	}
	if v.code == spirv.OpModule {
		for _, model := range v.def.Properties[:2] {
			w.text(" ")
			w.enum(model.Enum, w.word(v.attrs.Take(model.Name)))
		}
		if triple := v.attrs.Take("vce_triple"); triple != 0 {
			w.text(" requires ")
			w.attr(triple)
		}
	}
	w.keywordDict(v)
	w.text(" ")
	w.region(v.op, false)
	return true
}

func parseEntryPoint(p *parser, d *opState) {
	if d.code == spirv.OpEntryPoint {
		d.attrs.Add("execution_model", p.QuotedEnum(spirv.KindExecutionModel, "execution_model"))
	}
	d.attrs.Add("fn", p.AttrOfKind(ir.AttrSymbol, 0))
	if p.AcceptWord("as") {
		d.attrs.Add("name", p.AttrOfKind(ir.AttrString, ir.Void))
	}
	var variables []ir.Attr
	for p.Accept(',') {
		variables = append(variables, p.AttrOfKind(ir.AttrSymbol, 0))
	}
	d.attrs.Add("interface", p.m.ArrayAttr(variables...))
}

func printEntryPoint(w *printer, v *opView) bool {
	if w.text(" "); v.code == spirv.OpEntryPoint {
		w.quotedEnum(spirv.KindExecutionModel, v.attrs.Take("execution_model"))
		w.text(" ")
	}
	w.attr(v.attrs.Take("fn"))
	if name := v.attrs.Take("name"); name != 0 {
		w.text(" as ")
		w.attr(name)
	}
	for _, variable := range w.m.Elems(v.attrs.Take("interface")) {
		w.text(", ")
		w.attr(variable)
	}
	return len(v.operands) == 0 && !v.hasAnnotations()
}

func parseExecutionMode(p *parser, d *opState) {
	d.attrs.Add("fn", p.Attr(0))
	d.attrs.Add("execution_mode", p.QuotedEnum(spirv.KindExecutionMode, "execution_mode"))
	var values []ir.Attr
	for p.Accept(',') {
		values = append(values, p.AttrOfKind(ir.AttrInt, ir.U32))
	}
	d.attrs.Add("values", p.m.ArrayAttr(values...))
}

func printExecutionMode(w *printer, v *opView) bool { return w.executionMode(v, w.signed) }

// executionMode writes a function, a mode, and each of the mode's values through write.
func (w *printer) executionMode(v *opView, write func(ir.Attr)) bool {
	w.text(" ")
	w.attr(v.attrs.Take("fn"))
	w.text(" ")
	w.quotedEnum(spirv.KindExecutionMode, v.attrs.Take("execution_mode"))
	for _, value := range w.m.Elems(v.attrs.Take("values")) {
		w.text(", ")
		write(value)
	}
	return len(v.operands) == 0 && !v.hasAnnotations()
}
