package listing

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/spirv"
)

// longestName is the most bytes of a name that a message shows.
const longestName = 100

// shortText is Text for a message: it reads no further than Quote shows.
func (in *Inst) shortText(i int) string {
	text, _ := spirv.DecodeString(in.Args[i:min(i+longestName/4+1, len(in.Args))])
	return text
}

// Quote quotes a name of the shader's for a message, and cuts a long one.
func Quote(name string) string {
	if len(name) > longestName {
		name = strings.ToValidUTF8(name[:longestName], "") + "..."
	}
	return strconv.Quote(name)
}

// Label is what a message calls an id: a type as it is spelled, anything else by its name or its number.
func (m *Module) Label(in *Inst) string { return m.label(in, 4) }

func (m *Module) label(in *Inst, depth int) string {
	switch {
	case in == None:
		return "nothing"
	case in.IsType() && depth > 0:
		return m.spell(in, depth-1)
	}
	return in.title()
}

func (in *Inst) title() string {
	if name := in.name(Whole); name != "" {
		return Quote(name)
	}
	return "%" + strconv.FormatUint(uint64(in.ID), 10)
}

func (m *Module) spell(t *Inst, depth int) string {
	switch t.Op {
	case spirv.OpTypeVoid:
		return "void"
	case spirv.OpTypeBool:
		return "bool"
	case spirv.OpTypeInt:
		return fmt.Sprintf("%c%d", "ui"[min(t.Arg(1), 1)], t.Width)
	case spirv.OpTypeFloat:
		if len(t.Args) > 1 {
			return spirv.KindFPEncoding.Format(t.Arg(1))
		}
		return fmt.Sprintf("f%d", t.Width)
	case spirv.OpTypeVector:
		return fmt.Sprintf("vec%d<%s>", t.Lanes, m.label(t.Elem, depth))
	case spirv.OpTypeMatrix:
		return fmt.Sprintf("mat%dx%d<%s>", t.Lanes, t.Elem.Lanes, m.label(t.Scalar, depth))
	case spirv.OpTypeArray:
		if length, known := m.Length(t); known {
			return fmt.Sprintf("array<%s, %d> %s", m.label(t.Elem, depth), length, t.title())
		}
		return fmt.Sprintf("array<%s, %s> %s", m.label(t.Elem, depth), m.Ref(t, 1).title(), t.title())
	case spirv.OpTypeRuntimeArray:
		return fmt.Sprintf("array<%s> %s", m.label(t.Elem, depth), t.title())
	case spirv.OpTypePointer:
		return fmt.Sprintf("ptr<%v, %s>", t.Class, m.label(t.Elem, depth))
	case spirv.OpTypeUntypedPointerKHR:
		return fmt.Sprintf("ptr<%v>", t.Class)
	case spirv.OpTypeStruct:
		return "struct " + t.title()
	}
	return strings.TrimPrefix(t.Op.String(), "OpType") + " " + t.title()
}

// Subject names an instruction at the start of a message: `OpFAdd "sum" in function "shade"`.
func (m *Module) Subject(in *Inst) string {
	text := in.Op.String()
	if in.Sub != spirv.OpNone {
		text += " " + in.Sub.String()
	}
	if in.ID != 0 {
		text += " " + in.title()
	} else if in.Op == spirv.OpEntryPoint {
		text += " " + Quote(in.shortText(2))
	}
	if f := in.Function(); f != nil && f.Inst != in {
		text += " in function " + f.Inst.title()
	}
	return text
}

// Field is a member of a struct in a message, which calls it by its index and its name.
type Field struct {
	of    *Inst
	index int
}

// Field returns the member of a struct at index i.
func (in *Inst) Field(i int) Field { return Field{in, i} }

func (f Field) String() string {
	if name := f.of.name(f.index); name != "" {
		return fmt.Sprintf("%d (%s)", f.index, Quote(name))
	}
	return strconv.Itoa(f.index)
}
