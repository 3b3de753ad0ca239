package asm

import (
	"strconv"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// friendlyNamer gives ids the friendly names of spirv-dis: the first OpName, else a
// built-in's name, else a spelling of the type or constant, else the number.
type friendlyNamer struct {
	ids *idTable
	// taken has each name that was given, with the next suffix to try for it.
	// Ids that keep their own number are left out, as most do.
	taken   map[string]int
	numeric bool // taken has a name that starts with a digit
	name    []byte
	budget  int // the bytes left for names; those of nested types can grow exponentially
}

// visit names what an instruction defines or names. It must have all its operands.
func (n *friendlyNamer) visit(in *instruction) {
	n.name = n.name[:0]
	switch {
	case in.op == spirv.OpName:
		n.name = appendString(n.name, in.operands[1:], false)
		n.assign(in.operands[0])
	case in.op == spirv.OpDecorate && !in.opaque && spirv.Decoration(in.operands[1]) == spirv.DecorationBuiltIn:
		if n.add(builtInName(spirv.BuiltIn(in.operands[2]))); len(n.name) > 0 {
			n.assign(in.operands[0])
		}
	case in.result == 0 || n.ids.at(in.result).named:
	case in.hasOperands() && n.spell(in):
		n.assign(in.result)
	case n.numeric:
		n.name = appendWord(n.name, in.result)
		n.assign(in.result)
	default:
		n.ids.at(in.result).named = true
	}
	if n.budget < 0 {
		diag.Abort(diag.Errorf(diag.Limit, in.pos, "the names of nested types grow too long; use --raw-id"))
	}
}

// spell puts the name of a type or a constant in n.name, and reports whether it has one.
func (n *friendlyNamer) spell(in *instruction) bool {
	switch operands := in.operands; in.op {
	case spirv.OpTypeVoid:
		n.add("void")
	case spirv.OpTypeBool:
		n.add("bool")
	case spirv.OpConstantTrue:
		n.add("true")
	case spirv.OpConstantFalse:
		n.add("false")
	case spirv.OpTypeInt, spirv.OpTypeFloat:
		n.add(n.ids.at(in.result).declares().friendlyName())
	case spirv.OpTypeVector:
		n.add("v").number(operands[1]).id(operands[0])
	case spirv.OpTypeMatrix:
		n.add("mat").number(operands[1]).id(operands[0])
	case spirv.OpTypeArray:
		n.add("_arr_").id(operands[0]).add("_").id(operands[1])
	case spirv.OpTypeRuntimeArray:
		n.add("_runtimearr_").id(operands[0])
	case spirv.OpTypeNodePayloadArrayAMDX:
		n.add("_payloadarr_").id(operands[0])
	case spirv.OpTypePointer:
		n.add("_ptr_").enumerant(spirv.KindStorageClass, operands[0]).add("_").id(operands[1])
	case spirv.OpTypeUntypedPointerKHR:
		n.add("_ptr_").enumerant(spirv.KindStorageClass, operands[0])
	case spirv.OpTypeStruct:
		n.add("_struct_").number(in.result)
	case spirv.OpTypePipe:
		n.add("Pipe").enumerant(spirv.KindAccessQualifier, operands[0])
	case spirv.OpTypeOpaque:
		n.name = appendString(n.add("Opaque_").name, operands, false)
	case spirv.OpTypeEvent, spirv.OpTypeDeviceEvent, spirv.OpTypeReserveId, spirv.OpTypeQueue, spirv.OpTypePipeStorage, spirv.OpTypeNamedBarrier:
		n.add(in.op.String()[len("OpType"):])
	case spirv.OpConstant:
		value := len(n.id(in.typ).add("_").name)
		n.name = n.ids.at(in.typ).declares().appendLiteral(n.name, operands)
		for i, c := range n.name[value:] {
			if c == '-' {
				n.name[value+i] = 'n'
			}
		}
	default:
		return false
	}
	return true
}

func (n *friendlyNamer) add(text string) *friendlyNamer {
	n.name = append(n.name, text...)
	return n
}

func (n *friendlyNamer) enumerant(kind spirv.Kind, value uint32) *friendlyNamer {
	if kind.Enumerant(value) == nil {
		n.add(kind.String())
	}
	return n.add(kind.Format(value))
}

func (n *friendlyNamer) number(word uint32) *friendlyNamer {
	n.name = appendWord(n.name, word)
	return n
}

func (n *friendlyNamer) id(id uint32) *friendlyNamer {
	n.name = n.ids.appendName(n.name, id)
	return n
}

// assign makes n.name valid and unique, and names id with it unless it has a name.
func (n *friendlyNamer) assign(id uint32) {
	if n.ids.at(id).named {
		return
	}
	if len(n.name) == 0 {
		n.add("_")
	}
	for i, c := range n.name {
		if !isNameByte(c) {
			n.name[i] = '_'
		}
	}
	if suffix, taken := n.taken[string(n.name)]; taken || n.isNumberOfID() {
		base := string(n.name)
		for taken = true; taken; suffix++ {
			n.name = strconv.AppendInt(append(n.name[:len(base)], '_'), int64(suffix), 10)
			_, taken = n.taken[string(n.name)]
		}
		n.taken[base] = suffix
	}
	name := string(n.name)
	n.taken[name] = 0
	n.numeric = n.numeric || name[0] <= '9'
	n.budget -= len(name)
	entry := n.ids.at(id)
	entry.name, entry.named = name, true
}

// isNumberOfID reports whether n.name is the number of an id that is printed as that number.
func (n *friendlyNamer) isNumberOfID() bool {
	if n.name[0] < '1' || n.name[0] > '9' {
		return false
	}
	id, err := strconv.ParseUint(string(n.name), 10, 32)
	return err == nil && n.ids.at(uint32(id)).named && n.ids.at(uint32(id)).name == ""
}

func (t numberType) friendlyName() string {
	width := strconv.Itoa(int(t.width))
	if t.kind == float {
		for _, f := range floatFormats {
			if f.numberType == t {
				return f.name
			}
		}
		return "fp" + width
	}
	name := ""
	switch t.width {
	case 8:
		name = "char"
	case 16:
		name = "short"
	case 32:
		name = "int"
	case 64:
		name = "long"
	default:
		if name = width; t.kind == signed {
			return "i" + width
		}
	}
	if t.kind == unsigned {
		return "u" + name
	}
	return name
}

// builtInName returns the name of a variable that is the built-in b, or "".
func builtInName(b spirv.BuiltIn) string {
	switch name := b.String(); {
	case b == spirv.BuiltInNumWorkgroups:
		return "gl_NumWorkGroups"
	case b == spirv.BuiltInWorkgroupSize:
		return "gl_WorkGroupSize"
	case b == spirv.BuiltInWorkgroupId:
		return "gl_WorkGroupID"
	case b <= spirv.BuiltInLocalInvocationIndex && name[len(name)-2:] == "Id":
		return "gl_" + name[:len(name)-1] + "D"
	case b <= spirv.BuiltInLocalInvocationIndex, b == spirv.BuiltInVertexIndex, b == spirv.BuiltInInstanceIndex, b == spirv.BuiltInBaseInstance:
		return "gl_" + name
	case b <= spirv.BuiltInSubgroupLocalInvocationId:
		return name
	case b >= spirv.BuiltInSubgroupEqMask && b <= spirv.BuiltInSubgroupLtMask:
		return name + "KHR"
	}
	return ""
}
