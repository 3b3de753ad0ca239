package dialect

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// dialectAttributes checks the attributes of the op at hand whose names start with "spirv.".
func (c *checker) dialectAttributes() {
	for _, a := range c.m.Attrs(c.op) {
		switch {
		case !strings.HasPrefix(a.Name, "spirv."):
		case a.Name == "spirv.entry_point_abi":
			if !c.isOwn(a.Value, a.Name) {
				c.errorf("'%v' attribute must be an entry point ABI attribute", a.Name)
			}
		case a.Name == "spirv.target_env":
			if !c.isOwn(a.Value, a.Name) {
				c.errorf("'%v' must be a spirv::TargetEnvAttr", a.Name)
			}
		default:
			c.errorf("found unsupported '%v' attribute on operation", a.Name)
		}
	}
}

// isOwn reports whether a is the dialect's record or enum with the given name.
func (c *checker) isOwn(a ir.Attr, name string) bool {
	info := c.m.AttrInfo(a)
	return (info.Kind == ir.AttrRecord || info.Kind == ir.AttrEnum) && info.Text == name
}

// entry returns the value that a dictionary has for a name, or zero.
func (c *checker) entry(dict ir.Attr, name string) ir.Attr {
	for pairs := c.m.Elems(dict); len(pairs) >= 2; pairs = pairs[2:] {
		if c.m.AttrInfo(pairs[0]).Text == name {
			return pairs[1]
		}
	}
	return 0
}

// signatureAttributes checks the dictionaries of a function's arguments or results.
func (c *checker) signatureAttributes(role string, list ir.Attr, types []ir.Type) {
	m := c.m
	dicts := m.Elems(list)
	if list != 0 && len(dicts) != len(types) {
		c.opErrorf("expects %v attribute array to have the same number of elements as the number of function %[1]ss, got %d, but expected %d", role, len(dicts), len(types))
	}
	for i, dict := range dicts {
		for pairs := m.Elems(dict); len(pairs) >= 2; pairs = pairs[2:] {
			switch name := m.AttrInfo(pairs[0]).Text; {
			case !strings.Contains(name, "."):
				c.opErrorf("%vs may only have dialect attributes", role)
			case !strings.HasPrefix(name, "spirv."):
			case name == mlir.ParameterAttributes && m.Code(c.op) != spirv.OpGraphARM:
				c.parameterAttributes(pairs[1], types[i], i, role == "result")
			case role == "result" && m.Code(c.op) == spirv.OpFunction && (name == mlir.Alignment || name == mlir.MaxByteOffset):
				c.errorf("found unsupported '%v' attribute on function result", name)
			case role == "result" && m.Code(c.op) != spirv.OpGraphARM:
				c.errorf("cannot attach SPIR-V attributes to region result which is not part of a spirv::GraphARMOp type")
			default:
				c.interfaceAttribute(name, pairs[1], types[i])
			}
		}
	}
}

func (c *checker) interfaceAttribute(name string, value ir.Attr, t ir.Type) {
	switch name {
	case "spirv.interface_var_abi":
		if !c.isOwn(value, name) {
			c.errorf("'%v' must be a spirv::InterfaceVarABIAttr", name)
		}
		if mlir.Field(c.m, value, "storage_class") != 0 && !c.isIntOrFloat(t) && spell.Type(c.m, t) != "index" {
			c.errorf("'%v' attribute cannot specify storage class when attaching to a non-scalar value", name)
		}
	case "spirv.decoration":
		if !c.isOwn(value, name) {
			c.errorf("'%v' must be a spirv::DecorationAttr", name)
		}
	case mlir.Alignment, mlir.MaxByteOffset:
		if !mlir.IsI32Attr(c.m, value) {
			c.errorf("'%v' must be a 32-bit signless integer attribute", name)
		}
		if !c.is(t, isPointer) {
			c.errorf("'%v' requires a pointer parameter", name)
		}
	default:
		c.errorf("found unsupported '%v' attribute on region argument", name)
	}
}

// parameterAttributes checks the spirv.func_param_attr of the parameter or the result at an index.
func (c *checker) parameterAttributes(list ir.Attr, t ir.Type, index int, isResult bool) {
	const kind = spirv.KindFunctionParameterAttribute
	m, elems := c.m, c.m.Elems(list)
	isOther := func(a ir.Attr) bool { return !c.isOwn(a, opname.EnumOf(kind).Attr) }
	if m.AttrInfo(list).Kind != ir.AttrArray || len(elems) == 0 || slices.ContainsFunc(elems, isOther) {
		c.errorf("'%v' must be a non-empty array of spirv::FunctionParameterAttributeAttr", mlir.ParameterAttributes)
	}
	role, extensions := "parameter", 0
	if isResult {
		role = "result"
	}
	for i, a := range elems {
		name := kind.Format(uint32(m.AttrInfo(a).Bits))
		extends := name == "Zext" || name == "Sext"
		switch {
		case slices.Contains(elems[:i], a):
			c.errorf("duplicate function parameter attribute '%v'", name)
		case extends && (!c.is(t, isInt|isBool) || !c.is(t, isLanes)):
			c.errorf("function parameter attribute '%v' requires an integer %v", name, role)
		case extends:
			extensions++
		case isResult:
			c.errorf("function parameter attribute '%v' is not valid on function results", name)
		case !c.is(t, isPointer):
			c.errorf("function parameter attribute '%v' requires a pointer parameter", name)
		case name == "Sret" && index > 0:
			c.errorf("function parameter attribute 'Sret' requires the first parameter")
		}
	}
	if extensions > 1 {
		c.errorf("function parameter attributes 'Zext' and 'Sext' are mutually exclusive")
	}
}

// isIntOrFloat reports whether t is a scalar to MLIR, which has more widths than SPIR-V.
func (c *checker) isIntOrFloat(t ir.Type) bool {
	kind := c.m.Kind(t)
	return kind == ir.KindBool || kind == ir.KindInt || kind == ir.KindFloat
}
