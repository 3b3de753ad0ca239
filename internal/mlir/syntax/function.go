package syntax

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/spirv"
)

var visibilities = []string{"public", "private", "nested"}

func parseFunction(p *parser, d *opState) {
	m := p.m
	if d.code == spirv.OpFuncFunc && slices.Contains(visibilities, p.Text()) {
		d.attrs.Add("sym_visibility", m.StringAttr(p.Take()))
	}
	d.attrs.Add("sym_name", m.StringAttr(p.SymbolName()))
	arguments := p.functionSignature(d)
	if d.code == spirv.OpFunction {
		d.attrs.Add("function_control", p.QuotedEnum(spirv.KindFunctionControl, "function_control"))
	}
	if at := p.Start; d.code == spirv.OpFuncFunc && p.AcceptWord("attributes") {
		list := mlir.AttrList(p.Dict(nil))
		for _, name := range [...]string{"sym_visibility", "sym_name", "function_type"} {
			if list.Get(name) != 0 {
				p.FailInOp(at, "'%s' is an inferred attribute and should not be specified in the explicit attribute dictionary", name)
			}
		}
		for _, entry := range d.attrs {
			list.Set(entry.Name, entry.Value)
		}
		d.attrs = list
	} else {
		p.keywordDict(d)
	}
	if p.Tok != '{' {
		d.regions = 1
		return
	}
	at := p.Start
	if p.region(d, arguments); len(d.blocks) == 0 && d.code == spirv.OpFuncFunc {
		p.FailInOp(at, "expected non-empty function body")
	}
}

// functionSignature parses the arguments and results, with their attributes.
func (p *parser) functionSignature(d *opState) (arguments []argument) {
	m := p.m
	var inputs, results []ir.Type
	var dicts []ir.Attr
	typed := func(list *[]ir.Type) {
		*list = append(*list, p.Type())
		if dicts = append(dicts, mlir.DictAttr(m, nil)); p.Tok == '{' {
			dicts[len(dicts)-1] = p.Attr(0)
		}
	}
	p.List('(', ')', "", func() {
		a := argument{Place: p.Here()}
		switch named, isFirst := p.Tok == '%', len(arguments) == 0; {
		case !isFirst && named && arguments[0].name == "":
			p.FailInOp(p.Start, "expected type instead of SSA identifier")
		case !isFirst && !named && arguments[0].name != "":
			p.FailInOp(p.Start, "expected SSA identifier")
		case named:
			a.name = p.operand().name
			p.Expect(':')
		}
		typed(&inputs)
		p.TrailingLocation(&a.Place)
		a.typ = inputs[len(inputs)-1]
		arguments = append(arguments, a)
	})
	d.attrs.Add("arg_attrs", mlir.DictsAttr(m, dicts))
	dicts = nil
	if p.Accept(lexer.Arrow) {
		if p.Tok == '(' {
			p.List('(', ')', "", func() { typed(&results) })
		} else {
			results = append(results, p.Type())
		}
	}
	d.attrs.Add("res_attrs", mlir.DictsAttr(m, dicts))
	d.attrs.Add("function_type", m.TypeAttr(m.FunctionType(inputs, results)))
	return arguments
}

func printFunction(w *printer, v *opView) bool {
	m, hasBody := w.m, w.m.FirstBlock(v.op) != 0
	inputs, results := m.Signature(m.AttrInfo(v.attrs.Take("function_type")).Type)
	inputDicts, resultDicts := m.Elems(v.attrs.Take("arg_attrs")), m.Elems(v.attrs.Take("res_attrs"))
	params := m.Params(v.op)
	if hasBody && !slices.EqualFunc(params, inputs, func(v ir.Value, t ir.Type) bool { return m.Type(v) == t }) ||
		len(inputDicts) > 0 && len(inputDicts) != len(inputs) || len(resultDicts) > 0 && len(resultDicts) != len(results) || len(v.operands) > 0 {
		return false
	}
	typed := func(t ir.Type, dicts []ir.Attr, i int) {
		if w.typ(t); len(dicts) > 0 {
			w.dict(mlir.Entries(m, dicts[i]))
		}
	}
	if visibility := m.AttrInfo(v.attrs.Get("sym_visibility")).Text; v.code == spirv.OpFuncFunc && visibility != "" {
		if !slices.Contains(visibilities, visibility) {
			return false
		}
		v.attrs.Take("sym_visibility")
		w.text(" " + visibility)
	}
	w.text(" ")
	w.symbol(v.attrs.Take("sym_name"))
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
	if len(results) == 1 && m.Kind(results[0]) != ir.KindFunction && mlir.DictsAttr(m, resultDicts) == 0 {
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
		w.quotedEnum(spirv.KindFunctionControl, v.attrs.Take("function_control"))
	}
	if w.keywordDict(v); hasBody {
		w.text(" ")
		w.region(v.op, false)
	}
	return true
}
