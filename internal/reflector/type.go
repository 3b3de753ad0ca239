package reflector

import (
	"fmt"
	"math"
	"strings"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/reflection"
)

// describe returns a type. It has sizes and offsets if its layout is explicit.
func (r *reflector) describe(l analysis.Layout, explicit bool) reflection.Type {
	m, info := r.m, *r.m.Info(l.Type)
	r.depth++
	defer func() { r.depth-- }()
	var t reflection.Type
	switch info.Kind {
	case ir.KindBool, ir.KindInt, ir.KindFloat, ir.KindVector, ir.KindMatrix:
		t = r.numeric(l, explicit)
	case ir.KindArray, ir.KindRuntimeArray:
		t = r.array(l, explicit)
	case ir.KindStruct:
		t = r.structure(l.Type, explicit)
	case ir.KindPointer:
		t = reflection.Type{Kind: reflection.KindPointer, Name: "ptr", Size: 8, Stride: info.Stride, Pointee: r.pointee(l.Type)}
		if name := m.Struct(info.Elem).Name; name != "" {
			t.Name += "<" + name + ">"
		}
	case ir.KindImage:
		t = r.image(reflection.KindImage, l.Type)
	case ir.KindSampledImage:
		t = r.image(reflection.KindSampledImage, info.Elem)
	case ir.KindSampler:
		t = reflection.Type{Kind: reflection.KindSampler, Name: string(reflection.KindSampler)}
	default:
		t = reflection.Type{Kind: reflection.KindOther, Name: strings.TrimPrefix(info.Op.String(), "OpType")}
		if info.Op == spirv.OpTypeAccelerationStructureKHR {
			t = reflection.Type{Kind: reflection.KindAccelerationStructure, Name: string(reflection.KindAccelerationStructure)}
		}
	}
	if !explicit {
		t.Size, t.Stride, t.RowMajor = 0, 0, false
	}
	r.spend(len(t.Name))
	return t
}

func (r *reflector) numeric(l analysis.Layout, explicit bool) reflection.Type {
	m := r.m
	info, scalar := m.Info(l.Type), m.Info(m.Scalar(l.Type))
	t := reflection.Type{Kind: scalarKind(scalar), Name: scalarName(scalar), Scalar: scalarKind(scalar), Width: scalar.Width, Size: uint64(scalar.Width / 8)}
	switch info.Kind {
	case ir.KindVector:
		t.Kind, t.Rows, t.Size = reflection.KindVector, info.Len, t.Size*uint64(info.Len)
		t.Name = fmt.Sprintf("vec%d<%s>", t.Rows, t.Name)
	case ir.KindMatrix:
		t.Kind, t.Rows, t.Columns = reflection.KindMatrix, uint32(m.Lanes(info.Elem)), info.Len
		t.Name = fmt.Sprintf("mat%dx%d<%s>", t.Columns, t.Rows, t.Name)
		t.Stride, t.RowMajor, t.Size = l.MatrixStride, l.RowMajor && explicit, uint64(l.MatrixStride)*uint64(t.Columns)
		if t.RowMajor {
			t.Size = uint64(l.MatrixStride) * uint64(t.Rows)
		}
	}
	return t
}

func scalarName(info *ir.TypeInfo) string {
	switch kind := scalarKind(info); {
	case kind == "":
		return "void"
	case kind == reflection.KindBool:
		return "bool"
	case info.Encoding != ir.IEEE:
		return [...]string{ir.BFloat: "bf16", ir.Float8E4M3: "f8e4m3", ir.Float8E5M2: "f8e5m2"}[info.Encoding]
	default:
		return fmt.Sprint(kind[:1], info.Width)
	}
}

func (r *reflector) array(l analysis.Layout, explicit bool) reflection.Type {
	layout, stride := l.Element(r.m)
	element := r.describe(layout, explicit)
	t := reflection.Type{Kind: reflection.KindArray, Name: "array<" + element.Name + ">", Stride: stride, Element: &element}
	if info := r.m.Info(l.Type); info.Kind == ir.KindArray {
		if t.Length = (&reflection.Extent{Value: info.Len}); info.LenValue != 0 {
			*t.Length = r.extent(info.LenValue)
		}
		t.Name = fmt.Sprintf("array<%s, %d>", element.Name, t.Length.Value)
		t.Size = uint64(stride) * uint64(t.Length.Value)
	}
	return t
}

func (r *reflector) structure(s ir.Type, explicit bool) reflection.Type {
	t := reflection.Type{Kind: reflection.KindStruct, Name: r.m.Struct(s).Name}
	if t.Name == "" {
		t.Name = "struct"
	}
	for _, from := range r.m.Members(s) {
		r.spend(len(from.Name))
		member := reflection.Member{Name: from.Name, Placement: r.placement(from.Decorations)}
		member.Type = r.describe(analysis.MemberLayout(r.m, &from), explicit)
		if explicit && from.HasOffset {
			member.Offset = new(from.Offset)
			t.Size = max(t.Size, min(member.Type.Size, math.MaxInt64)+uint64(from.Offset))
		}
		t.Members = append(t.Members, member)
	}
	return t
}

func (r *reflector) image(kind reflection.Kind, image ir.Type) reflection.Type {
	shape, texel := r.m.Info(image).Image, r.m.Info(r.m.Elem(image))
	described := reflection.Image{Dim: shape.Dim.String(), Arrayed: shape.Arrayed, Multisampled: shape.Multisampled, Depth: shape.Depth == ir.IsDepth}
	name, parameter := string(kind)+described.Dim, scalarName(texel)
	if kind == reflection.KindSampledImage {
		name = "sampler" + described.Dim
	}
	if shape.Multisampled {
		name += "MS"
	}
	if shape.Arrayed {
		name += "Array"
	}
	if shape.Format != spirv.ImageFormatUnknown {
		described.Format = shape.Format.String()
		parameter = described.Format
	}
	return reflection.Type{Kind: kind, Name: name + "<" + parameter + ">", Scalar: scalarKind(texel), Width: texel.Width, Image: &described}
}

// pointee returns the index in Module.Pointees of what a pointer type points to.
func (r *reflector) pointee(pointer ir.Type) *int {
	t := r.m.Elem(pointer)
	if t == 0 {
		return nil
	}
	if r.pointeeIndex.Get(t) == 0 {
		r.pointees = append(r.pointees, t)
		r.pointeeIndex.Set(t, len(r.pointees))
	}
	return new(r.pointeeIndex.Get(t) - 1)
}

// extent returns the value of an integer constant.
func (r *reflector) extent(v ir.Value) reflection.Extent {
	bits, _ := r.m.ScalarBits(r.constants.Value(r.m, v))
	return reflection.Extent{Value: uint32(bits), Specialized: r.m.Traits(v).Has(ir.SpecConstant), SpecID: word(r.m.Decorations(v), spirv.DecorationSpecId)}
}

func (r *reflector) placement(list ir.Decorations) reflection.Placement {
	p := reflection.Placement{Location: word(list, spirv.DecorationLocation), Semantic: r.text(list, spirv.DecorationUserSemantic)}
	p.Component, _ = list.Word(spirv.DecorationComponent)
	p.Index, _ = list.Word(spirv.DecorationIndex)
	if builtIn, ok := list.BuiltIn(); ok {
		p.BuiltIn = builtIn.String()
	}
	for _, d := range list {
		row := spirv.KindDecoration.Enumerant(uint32(d.Kind))
		if row != nil && len(row.Parameters) == 0 && d.Kind != spirv.DecorationRowMajor && d.Kind != spirv.DecorationColMajor {
			r.spend(0)
			p.Qualifiers = append(p.Qualifiers, row.Name)
		}
	}
	return p
}

func word(list ir.Decorations, kind spirv.Decoration) *uint32 {
	if value, ok := list.Word(kind); ok {
		return &value
	}
	return nil
}

// operand returns the first operand of a decoration that has a string or an id.
func (r *reflector) operand(list ir.Decorations, kind spirv.Decoration) *ir.AttrInfo {
	for _, d := range list {
		if operands := r.m.Elems(d.Operands); d.Kind == kind && len(operands) > 0 {
			return r.m.AttrInfo(operands[0])
		}
	}
	return r.m.AttrInfo(0)
}

func (r *reflector) text(list ir.Decorations, kind spirv.Decoration) string {
	text := r.operand(list, kind).Text
	if text != "" {
		r.spend(len(text))
	}
	return text
}

func scalarKind(info *ir.TypeInfo) reflection.Kind {
	switch {
	case info.Kind == ir.KindBool:
		return reflection.KindBool
	case info.Kind == ir.KindFloat:
		return reflection.KindFloat
	case info.Kind != ir.KindInt:
		return ""
	case info.Sign == ir.Signed:
		return reflection.KindInt
	}
	return reflection.KindUint
}
