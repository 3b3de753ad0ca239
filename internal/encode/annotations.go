package encode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// annotate writes the name and decorations of v for an id.
func (e *Encoder) annotate(id uint32, v ir.Value) {
	e.name(id, e.m.Name(v))
	e.decorate(id, noMember, e.m.Decorations(v))
}

func (e *Encoder) name(id uint32, name string) {
	if name != "" {
		e.named.Set(id, true)
		start := e.push(id)
		e.pushString(name)
		e.finish(names, spirv.OpName, start)
	}
}

const noMember = -1

// decorate writes the decorations of an id, or of one of its members.
func (e *Encoder) decorate(id uint32, member int, list ir.Decorations) {
	for _, d := range list {
		var shape []spirv.Operand
		if row := spirv.KindDecoration.Enumerant(uint32(d.Kind)); row != nil {
			shape = row.Parameters
		}
		start := e.push(id)
		if member != noMember {
			e.push(uint32(member))
		}
		if e.push(uint32(d.Kind)); d.Operands != 0 {
			e.pushAttrs(shape, d.Operands)
		} else if len(shape) > 0 {
			e.push(d.Word)
		}
		e.finish(annotations, e.decorationCode(shape, member != noMember), start)
	}
}

// declareOperands declares the ids that decorations take, since those must come before the target.
func (e *Encoder) declareOperands(list ir.Decorations) {
	for _, d := range list {
		for _, a := range e.m.Elems(d.Operands) {
			if info := e.m.AttrInfo(a); info.Kind == ir.AttrValue && e.values.Get(ir.Value(info.Bits)).progress == unseen {
				e.id(ir.Value(info.Bits))
			}
		}
	}
}

// decorationCode returns the instruction for a decoration with the given operands.
func (e *Encoder) decorationCode(shape []spirv.Operand, ofMember bool) spirv.Op {
	codes := [...]spirv.Op{spirv.OpDecorate, spirv.OpMemberDecorate}
	switch {
	case len(shape) == 0:
	case shape[0].Kind.Info().Category == spirv.CategoryId:
		codes = [...]spirv.Op{spirv.OpDecorateId, spirv.OpMemberDecorateIdEXT}
	case shape[len(shape)-1].Kind == spirv.KindLiteralString && shape[0].Kind == spirv.KindLiteralString && e.hasDecorateString():
		codes = [...]spirv.Op{spirv.OpDecorateString, spirv.OpMemberDecorateString}
	}
	if ofMember {
		return codes[1]
	}
	return codes[0]
}

func (e *Encoder) hasDecorateString() bool {
	needs := spirv.OpDecorateString.Info().Availability
	return e.header.Version >= needs.Version ||
		slices.ContainsFunc(needs.Extensions, func(name string) bool { return slices.Contains(e.header.Extensions, name) })
}

// line makes loc the location of what is written to a section next.
func (e *Encoder) line(s section, loc ir.Attr) {
	if loc == e.lines[s] || s < globals || e.NoLines {
		return
	}
	switch info := e.m.AttrInfo(loc); {
	case info.Kind == ir.AttrFileLoc:
		e.write(s, spirv.OpLine, e.declareOnce(spirv.OpString, 0, e.pushString(info.Text), 0), uint32(info.Bits>>32), uint32(info.Bits))
		e.lines[s] = loc
	case e.lines[s] != 0:
		e.write(s, spirv.OpNoLine)
		e.lines[s] = 0
	}
}
