package syntax

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/lexer"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// formatState collects the operands and types that the elements of a format have parsed.
type formatState struct {
	single [opdef.Result]operandName
	types  opdef.ValueTypes
	listAt int
	// allUses and allTypes say that the lists in the opState cover all operands. Otherwise they cover only those
	// after the fixed ones.
	allUses, allTypes bool
}

func (p *parser) parseFormat(f *opdef.Format, d *opState) {
	r := formatState{listAt: p.Start}
	for i := range f.Elements {
		if i == f.Colon && d.def.IsNewer { // MLIR's ops differ in where their attributes stand
			p.optionalDict(d)
		}
		p.parseElement(f, d, &r, &f.Elements[i])
		if i == f.Colon && p.Tok == '(' {
			d.types, d.results = p.Signature(d.types, d.results)
			if r.allTypes = true; f.Elements[len(f.Elements)-1].Kind == opdef.AttrDict {
				p.parseFormatDict(f, d)
			}
			p.resolveFormatOperands(f, d, &r)
			return
		}
	}
	if d.def.IsNewer {
		p.optionalDict(d)
	}
	for i := range f.Rules {
		if fault := f.Rules[i].Apply(p.m, &r.types); fault != "" {
			p.FailInOp(d.At, "%s", fault)
		}
	}
	if t := r.types[opdef.Result]; t != 0 {
		d.results = append(d.results, t)
	}
	p.resolveFormatOperands(f, d, &r)
}

func (p *parser) resolveFormatOperands(f *opdef.Format, d *opState, r *formatState) {
	if each := r.types[opdef.AllOperands]; each != 0 && !r.allTypes {
		for _, u := range d.uses {
			d.operands = append(d.operands, p.resolve(u, each))
		}
		return
	}
	switch {
	case r.allUses && !r.allTypes:
		d.types = append(d.types, r.types[:f.NumFixed]...)
	case r.allTypes && !r.allUses:
		d.uses = slices.Insert(d.uses, 0, r.single[:f.NumFixed]...)
	case !r.allUses:
		for i := range f.NumFixed {
			d.operands = append(d.operands, p.resolve(r.single[i], r.types[i]))
		}
	}
	d.operands = p.resolveAll(d.operands, d.uses, d.types, r.listAt)
}

func (p *parser) parseElement(f *opdef.Format, d *opState, r *formatState, e *opdef.Element) {
	switch e.Kind {
	case opdef.Text:
		if e.Tok == lexer.Word {
			p.ExpectWord(e.Text)
		} else if e.Tok != lexer.EOF {
			p.Expect(e.Tok)
		}
	case opdef.Operand:
		if !f.IsList(e.Value) {
			r.single[e.Value] = p.operand()
			return
		}
		if r.listAt, r.allUses = p.Start, e.Value == opdef.AllOperands; r.allUses || f.Rest == spirv.Variadic {
			d.uses = p.operands(d.uses)
		} else if p.Tok == '%' || needsOperand(f, d) {
			d.uses = append(d.uses, p.operand())
		}
	case opdef.Type:
		p.parseFormatType(f, d, r, e)
	case opdef.PropertyValue:
		d.attrs.Add(e.Prop.Name, p.property(e.Prop))
	case opdef.AttrDict:
		p.parseFormatDict(f, d)
	case opdef.OptionalGroup:
		if f.TakesParentheses && p.Accept('(') {
			p.parseElement(f, d, r, &e.Group[len(e.Group)-1])
			p.Expect(')')
		} else if p.startsGroup(e.Group) || e.Group[len(e.Group)-1].Prop == nil && needsOperand(f, d) {
			for i := range e.Group {
				p.parseElement(f, d, r, &e.Group[i])
			}
		}
	}
}

// needsOperand reports whether the optional operand is required, for want of the property that stands for it.
func needsOperand(f *opdef.Format, d *opState) bool {
	return f.Instead != "" && d.attrs.Get(f.Instead) == 0
}

func (p *parser) startsGroup(group []opdef.Element) bool {
	first := &group[0]
	if first.Text == " " {
		first = &group[1]
	}
	switch first.Kind {
	case opdef.Operand:
		return p.Tok == '%'
	case opdef.PropertyValue:
		return p.Tok == '<' || p.Tok == '#'
	}
	return p.Text() == first.Text
}

func (p *parser) parseFormatType(f *opdef.Format, d *opState, r *formatState, e *opdef.Element) {
	switch at := p.Start; {
	case e.Value == opdef.Signature:
		if p.Tok != '(' {
			p.FailInOp(at, "invalid kind of type specified: expected builtin.function, but found '%s'", spell.Type(p.m, p.Type()))
		}
		d.types, d.results = p.Signature(d.types, d.results)
	case f.IsList(e.Value):
		d.types, r.allTypes = p.Types(d.types), e.Value == opdef.AllOperands
	default:
		t := p.Type()
		switch r.types[e.Value] = t; {
		case e.Admits(p.m, t):
		case e.Class == "float":
			p.FailInOp(at, "invalid kind of type specified")
		default:
			p.FailInOp(at, "invalid kind of type specified: expected builtin.%s, but found '%s'", e.Class, spell.Type(p.m, t))
		}
	}
}

func (p *parser) parseFormatDict(f *opdef.Format, d *opState) {
	at := p.Start
	if p.Tok != '{' {
		return
	}
	p.optionalDict(d)
	for _, prop := range d.def.Properties {
		if a := d.attrs.Get(prop.Name); a != 0 && !prop.Accepts(p.m, a) && !slices.ContainsFunc(f.Elements, func(e opdef.Element) bool { return e.Prop == prop }) {
			p.FailInOp(at, "'%s' op attribute '%s' failed to satisfy constraint: %s", d.def.Name, prop.Name, prop.Constraint)
		}
	}
}

// property parses the value of a property that has its own place in a format.
func (p *parser) property(prop *opdef.Property) ir.Attr {
	switch {
	case prop.Enum == spirv.KindImageOperands:
		if !p.Accept('[') {
			return 0
		}
		a := p.QuotedEnum(prop.Enum, prop.Name)
		p.Expect(']')
		return a
	case prop.Kind == ir.AttrEnum:
		return p.ShortEnum(prop.Names)
	case prop.Kind == ir.AttrDense:
		return p.sizes()
	case prop.Kind == ir.AttrInt:
		return p.AttrOfKind(prop.Kind, ir.U32)
	case prop.Kind == ir.AttrNone:
		return p.Attr(0)
	}
	return p.AttrOfKind(prop.Kind, ir.Void)
}
