package mlir

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// keywordDict parses "attributes {...}", if it is there.
func (p *parser) keywordDict(d *draft) {
	if p.acceptWord("attributes") {
		if p.tok != '{' {
			p.wrong("expected '{' in attribute dictionary")
		}
		p.optionalDict(d)
	}
}

func (w *printer) keywordDict(v *view) {
	if len(v.attrs) > 0 {
		w.text(" attributes")
		w.dict(v.attrs)
	}
}

func parseModule(p *parser, d *draft) {
	m := p.m
	if p.tok == '@' {
		d.attrs.add("sym_name", m.StringAttr(p.symbolName()))
	}
	if d.code == spirv.OpModule {
		for _, model := range d.syntax.properties[:2] {
			value := p.enumerant(opname.EnumOf(model.enum), "invalid "+model.name+" attribute specification: %s")
			d.attrs.add(model.name, EnumAttr(m, model.enum, value))
		}
		if p.acceptWord("requires") {
			d.attrs.add("vce_triple", p.namedAttr(ir.AttrRecord, "spirv.vce"))
		}
	}
	p.keywordDict(d)
	if p.region(d, nil); len(d.blocks) == 0 {
		d.blocks = append(d.blocks, m.NewBlock())
	}
}

func printModule(w *printer, v *view) bool {
	body := w.m.FirstBlock(v.op)
	if body == 0 || len(w.m.BlockArgs(body)) > 0 || len(v.operands) > 0 {
		return false
	}
	if name := v.attrs.take("sym_name"); name != 0 {
		w.text(" ")
		w.symbol(name)
	}
	if v.code == spirv.OpModule {
		for _, model := range v.syntax.properties[:2] {
			w.text(" ")
			w.enum(model.enum, w.word(v.attrs.take(model.name)))
		}
		if triple := v.attrs.take("vce_triple"); triple != 0 {
			w.text(" requires ")
			w.attr(triple)
		}
	}
	w.keywordDict(v)
	w.text(" ")
	w.region(v.op, false)
	return true
}

var visibilities = []string{"public", "private", "nested"}

func parseFunction(p *parser, d *draft) {
	m := p.m
	if d.code == spirv.OpFuncFunc && slices.Contains(visibilities, p.text()) {
		d.attrs.add("sym_visibility", m.StringAttr(p.take()))
	}
	d.attrs.add("sym_name", m.StringAttr(p.symbolName()))
	arguments := p.functionSignature(d)
	if d.code == spirv.OpFunction {
		d.attrs.add("function_control", p.quotedEnum(spirv.KindFunctionControl, "function_control"))
	}
	if at := p.start; d.code == spirv.OpFuncFunc && p.acceptWord("attributes") {
		list := attrList(p.dict(nil))
		for _, name := range [...]string{"sym_visibility", "sym_name", "function_type"} {
			if list.get(name) != 0 {
				p.refuse(at, "'%s' is an inferred attribute and should not be specified in the explicit attribute dictionary", name)
			}
		}
		for _, entry := range d.attrs {
			list.set(entry.Name, entry.Value)
		}
		d.attrs = list
	} else {
		p.keywordDict(d)
	}
	if p.tok != '{' {
		d.regions = 1
		return
	}
	at := p.start
	if p.region(d, arguments); len(d.blocks) == 0 && d.code == spirv.OpFuncFunc {
		p.refuse(at, "expected non-empty function body")
	}
}

// functionSignature parses the arguments and results, with their attributes.
func (p *parser) functionSignature(d *draft) (arguments []argument) {
	m := p.m
	var inputs, results []ir.Type
	var dicts []ir.Attr
	typed := func(list *[]ir.Type) {
		*list = append(*list, p.typ())
		if dicts = append(dicts, dictAttr(m, nil)); p.tok == '{' {
			dicts[len(dicts)-1] = p.attr(0)
		}
	}
	p.list('(', ')', "", func() {
		a := argument{place: p.here()}
		if named := p.tok == '%'; len(arguments) > 0 && named != (arguments[0].name != "") {
			p.refuse(p.start, "expected %s", [...]string{"SSA identifier", "type instead of SSA identifier"}[bit(named)])
		} else if named {
			a.name = p.use().name
			p.expect(':')
		}
		typed(&inputs)
		p.trailingLocation(&a.place)
		a.typ = inputs[len(inputs)-1]
		arguments = append(arguments, a)
	})
	d.attrs.add("arg_attrs", dictsAttr(m, dicts))
	dicts = nil
	if p.accept(tokArrow) {
		if p.tok == '(' {
			p.list('(', ')', "", func() { typed(&results) })
		} else {
			results = append(results, p.typ())
		}
	}
	d.attrs.add("res_attrs", dictsAttr(m, dicts))
	d.attrs.add("function_type", m.TypeAttr(m.FunctionType(inputs, results)))
	return arguments
}

// dictsAttr returns an array of dictionaries, or zero if all are empty.
func dictsAttr(m *ir.Module, dicts []ir.Attr) ir.Attr {
	if !slices.ContainsFunc(dicts, func(dict ir.Attr) bool { return len(m.Elems(dict)) > 0 }) {
		return 0
	}
	return m.ArrayAttr(dicts...)
}

func printFunction(w *printer, v *view) bool {
	m, hasBody := w.m, w.m.FirstBlock(v.op) != 0
	inputs, results := m.Signature(m.AttrInfo(v.attrs.take("function_type")).Type)
	inputDicts, resultDicts := m.Elems(v.attrs.take("arg_attrs")), m.Elems(v.attrs.take("res_attrs"))
	params := m.Params(v.op)
	if hasBody && !slices.EqualFunc(params, inputs, func(v ir.Value, t ir.Type) bool { return m.Type(v) == t }) ||
		len(inputDicts) > 0 && len(inputDicts) != len(inputs) || len(resultDicts) > 0 && len(resultDicts) != len(results) || len(v.operands) > 0 {
		return false
	}
	typed := func(t ir.Type, dicts []ir.Attr, i int) {
		if w.typ(t); len(dicts) > 0 {
			w.dict(entries(m, dicts[i]))
		}
	}
	if visibility := m.AttrInfo(v.attrs.get("sym_visibility")).Text; v.code == spirv.OpFuncFunc && visibility != "" {
		if !slices.Contains(visibilities, visibility) {
			return false
		}
		v.attrs.take("sym_visibility")
		w.text(" " + visibility)
	}
	w.text(" ")
	w.symbol(v.attrs.take("sym_name"))
	w.text("(")
	for i, t := range inputs {
		if w.comma(i); hasBody {
			w.value(params[i])
			w.text(": ")
		}
		if typed(t, inputDicts, i); hasBody {
			w.location(params[i], false)
		}
	}
	w.text(")")
	if len(results) == 1 && m.Kind(results[0]) != ir.KindFunction && dictsAttr(m, resultDicts) == 0 {
		w.text(" -> ")
		w.typ(results[0])
	} else if len(results) > 0 {
		w.text(" -> (")
		for i, t := range results {
			w.comma(i)
			typed(t, resultDicts, i)
		}
		w.text(")")
	}
	if v.code == spirv.OpFunction {
		w.text(" ")
		w.quotedEnum(spirv.KindFunctionControl, v.attrs.take("function_control"))
	}
	if w.keywordDict(v); hasBody {
		w.text(" ")
		w.region(v.op, false)
	}
	return true
}

func parseEntryPoint(p *parser, d *draft) {
	if d.code == spirv.OpEntryPoint {
		d.attrs.add("execution_model", p.quotedEnum(spirv.KindExecutionModel, "execution_model"))
	}
	d.attrs.add("fn", p.attrOfKind(ir.AttrSymbol, 0))
	if p.acceptWord("as") {
		d.attrs.add("name", p.attrOfKind(ir.AttrString, ir.Void))
	}
	var variables []ir.Attr
	for p.accept(',') {
		variables = append(variables, p.attrOfKind(ir.AttrSymbol, 0))
	}
	d.attrs.add("interface", p.m.ArrayAttr(variables...))
}

func printEntryPoint(w *printer, v *view) bool {
	if w.text(" "); v.code == spirv.OpEntryPoint {
		w.quotedEnum(spirv.KindExecutionModel, v.attrs.take("execution_model"))
		w.text(" ")
	}
	w.attr(v.attrs.take("fn"))
	if name := v.attrs.take("name"); name != 0 {
		w.text(" as ")
		w.attr(name)
	}
	for _, variable := range w.m.Elems(v.attrs.take("interface")) {
		w.text(", ")
		w.attr(variable)
	}
	return len(v.operands) == 0 && !v.hasNotes()
}

func parseExecutionMode(p *parser, d *draft) {
	d.attrs.add("fn", p.attr(0))
	d.attrs.add("execution_mode", p.quotedEnum(spirv.KindExecutionMode, "execution_mode"))
	var values []ir.Attr
	for p.accept(',') {
		values = append(values, p.attrOfKind(ir.AttrInt, ir.U32))
	}
	d.attrs.add("values", p.m.ArrayAttr(values...))
}

func printExecutionMode(w *printer, v *view) bool {
	w.text(" ")
	w.attr(v.attrs.take("fn"))
	w.text(" ")
	w.quotedEnum(spirv.KindExecutionMode, v.attrs.take("execution_mode"))
	for _, value := range w.m.Elems(v.attrs.take("values")) {
		w.text(", ")
		w.signed(value)
	}
	return len(v.operands) == 0 && !v.hasNotes()
}
