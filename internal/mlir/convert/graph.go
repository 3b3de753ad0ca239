package convert

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A binary's graph gets its inputs and sets its outputs by instructions.
// MLIR's has a function's type, arguments and a terminator:
//
//	%a = OpGraphInputARM 0          spirv.ARM.Graph @g(%a: T) -> T {
//	OpGraphSetOutputARM %a, 0         spirv.ARM.GraphOutputs %a : T
//
// An instruction that takes one element of an array of tensors, or whose index is a specialization constant, stays
// as it is. The argument that it stands for is then unused, and the output is undefined.

// graphTypes gives each graph the type of a function.
func (t *textConverter) graphTypes(globals []ir.Op) {
	m := t.m
	for _, op := range globals {
		if m.Code(op) != spirv.OpGraphARM {
			continue
		}
		params := m.Elems(m.Info(m.Type(op)).Params)
		if m.Info(m.Type(op)).Op != spirv.OpTypeGraphARM || m.AttrInfo(params[0]).Bits >= uint64(len(params)) {
			unsupported(m, op, "its type is no graph's")
		}
		var types []ir.Type
		for _, param := range params[1:] {
			types = append(types, m.AttrInfo(param).Type)
		}
		inputs := m.AttrInfo(params[0]).Bits
		m.SetType(op, m.FunctionType(types[:inputs], types[inputs:]))
	}
}

func (t *textConverter) graph(graph ir.Op) {
	m, body := t.m, t.m.FirstBlock(graph)
	inputs, results := m.Signature(m.Type(graph))
	for _, input := range inputs {
		m.AddParam(graph, input)
	}
	outputs := make([]ir.Value, len(results))
	// whole returns the index of the input or output that an op takes whole, and whether it does.
	whole := func(op ir.Op, at, count int) (uint64, bool) {
		i, ok := m.ScalarBits(m.Arg(op, at))
		return i, ok && i < uint64(count) && m.NumArgs(op) == at+1
	}
	setsOthers := false
	for op := range m.Ops(body) {
		switch m.Code(op) {
		case spirv.OpGraphInputARM:
			if i, ok := whole(op, 0, len(inputs)); ok {
				m.CopyNotes(m.Params(graph)[i], op)
				m.Replace(op, m.Params(graph)[i])
			}
		case spirv.OpGraphSetOutputARM:
			if i, ok := whole(op, 1, len(outputs)); ok {
				outputs[i] = m.Arg(op, 0)
				m.Erase(op)
			} else {
				setsOthers = true
			}
		}
	}
	for i, output := range outputs {
		if output == 0 && !setsOthers {
			unsupported(m, graph, "it does not set all of its outputs")
		}
		if output == 0 {
			outputs[i] = m.Undef(results[i])
		}
	}
	m.AtEnd(body, graph).Op(spirv.OpGraphEndARM, 0, outputs...)
	m.SetAttr(graph, "entry_point", m.BoolAttr(false))
}

// graphEntry puts the entry point of a graph where MLIR does.
func (t *textConverter) graphEntry(op ir.Op) {
	if m, graph := t.m, t.m.Arg(op, 0); m.Code(graph) == spirv.OpGraphARM {
		m.SetAttr(graph, "entry_point", m.BoolAttr(true))
		m.Place(op, t.body, graph)
	}
}

func (d *directConverter) graph(graph ir.Op) {
	m, body := d.m, d.m.FirstBlock(graph)
	if body == 0 || body != m.LastBlock(graph) || m.Code(m.LastOp(body)) != spirv.OpGraphEndARM {
		d.at = graph
		d.failf("a graph must be one block that ends with spirv.ARM.GraphOutputs")
	}
	inputs, results := m.Signature(m.Type(graph))
	params := []ir.Attr{m.WordAttr(uint64(len(inputs)))}
	for _, t := range slices.Concat(inputs, results) {
		params = append(params, m.TypeAttr(t))
	}
	m.SetType(graph, mlir.OtherType(m, spirv.OpTypeGraphARM, params))

	has := func(code spirv.Op) bool {
		return slices.ContainsFunc(slices.Collect(m.Ops(body)), func(op ir.Op) bool { return m.Code(op) == code })
	}
	getsOthers, setsOthers := has(spirv.OpGraphInputARM), has(spirv.OpGraphSetOutputARM)
	start, end := m.AtStart(body, graph), m.LastOp(body)
	for i, param := range m.BlockArgs(body) {
		if getsOthers && !m.IsUsed(param) {
			continue
		}
		input := start.Op(spirv.OpGraphInputARM, m.Type(param), m.ConstU32(uint32(i)))
		m.CopyNotes(input, param)
		d.replacements.Set(param, input)
	}
	for i := range slices.Backward(m.BlockArgs(body)) {
		m.RemoveBlockArg(body, i)
	}
	for i, output := range m.Args(end) {
		if !setsOthers || m.Code(d.value(output)) != spirv.OpUndef {
			m.Before(end).Op(spirv.OpGraphSetOutputARM, 0, output, m.ConstU32(uint32(i)))
		}
	}
	m.Erase(end)
}
