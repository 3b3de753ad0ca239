//go:build gpu

package kernels

import (
	"fmt"
	"strings"
)

// A kernel is SPIR-V assembly. Each invocation loads its operands and stores its results, every scalar as two words.
type kernel struct {
	decorations, types, body strings.Builder
	declared                 map[string]bool
	ids, loads, stores       int
}

func (s shape) id() string {
	switch {
	case s.columns > 1:
		return fmt.Sprintf("%%%s_%dx%d", s.name, s.columns, s.rows)
	case s.rows > 1:
		return fmt.Sprintf("%%%s_%d", s.name, s.rows)
	}
	return "%" + s.name
}

func (k *kernel) declare(id, format string, args ...any) string {
	if k.declared == nil {
		k.declared = map[string]bool{"%u32": true, "%u32_2": true, "%u32_3": true}
	}
	if !k.declared[id] {
		k.declared[id] = true
		fmt.Fprintf(&k.types, "%s = %s\n", id, fmt.Sprintf(format, args...))
	}
	return id
}

func (k *kernel) typeOf(s shape) string {
	switch {
	case s.columns > 1:
		return k.declare(s.id(), "OpTypeMatrix %s %d", k.typeOf(vector(s.number, s.rows)), s.columns)
	case s.rows > 1:
		return k.declare(s.id(), "OpTypeVector %s %d", k.typeOf(scalar(s.number)), s.rows)
	case s.number == boolean:
		return k.declare(s.id(), "OpTypeBool")
	case s.isFloat():
		return k.declare(s.id(), "OpTypeFloat %d %s", s.width, s.encoding)
	}
	return k.declare(s.id(), "OpTypeInt %d %d", s.width, bit(s.signed))
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (k *kernel) emit(opcode, t string, args ...string) string {
	k.ids++
	fmt.Fprintf(&k.body, "%%v%d = %s %s %s\n", k.ids, opcode, t, strings.Join(args, " "))
	return fmt.Sprintf("%%v%d", k.ids)
}

func (k *kernel) constant(n number, bits uint64) string {
	literal := fmt.Sprintf("!%d", uint32(bits))
	if n.width == 64 {
		literal += fmt.Sprintf(" !%d", bits>>32)
	} else if n.signed {
		literal = fmt.Sprint(n.int(bits))
	}
	return k.declare(fmt.Sprintf("%%%s_is_%x", n.name, bits), "OpConstant %s %s", k.typeOf(scalar(n)), literal)
}

// element returns the pointer to the next scalar of a buffer.
func (k *kernel) element(buffer string, count *int) string {
	*count++
	return k.emit("OpAccessChain", "%element", buffer, k.constant(u32, 0), k.emit("OpIAdd", "%u32", buffer+"_first", k.constant(u32, uint64(*count-1))))
}

// build makes a value from the next scalars: loads, or the given constants.
func (k *kernel) build(s shape, constants []uint64) string {
	part, count := scalar(s.number), s.rows
	if s.columns > 1 {
		part, count = vector(s.number, s.rows), s.columns
	}
	if s.count() > 1 {
		var parts []string
		for i := range count {
			parts = append(parts, k.build(part, constants[min(i*part.count(), len(constants)):]))
		}
		if constants != nil {
			k.ids++
			return k.declare(fmt.Sprintf("%%composite%d", k.ids), "OpConstantComposite %s %s", k.typeOf(s), strings.Join(parts, " "))
		}
		return k.emit("OpCompositeConstruct", k.typeOf(s), parts...)
	}
	v := k.emit("OpLoad", "%u32_2", k.element("%in", &k.loads))
	if constants != nil {
		return k.constant(s.number, constants[0])
	}
	if s.width <= 32 {
		v = k.emit("OpCompositeExtract", "%u32", v, "0")
	}
	if s.width < 32 {
		v = k.emit("OpUConvert", k.typeOf(scalar(unsigned[s.width])), v)
	}
	return k.emit("OpBitcast", k.typeOf(s), v)
}

func (k *kernel) store(v string, n number) {
	switch {
	case n == boolean:
		v = k.emit("OpSelect", "%u32", v, k.constant(u32, 1), k.constant(u32, 0))
	case n.width == 64:
		v = k.emit("OpBitcast", "%u32_2", v)
	default:
		if v = k.emit("OpBitcast", k.typeOf(scalar(unsigned[n.width])), v); n.width < 32 {
			v = k.emit("OpUConvert", "%u32", v)
		}
	}
	if n.width < 64 {
		v = k.emit("OpCompositeConstruct", "%u32_2", v, k.constant(u32, 0))
	}
	pointer := k.element("%out", &k.stores)
	fmt.Fprintln(&k.body, "OpStore", pointer, v)
}

func (k *kernel) add(t *trial) {
	var args []string
	last := len(t.operands) - 1
	for _, s := range t.operands[:last] {
		args = append(args, k.build(s, nil))
	}
	args = append(args, k.build(t.operands[last], t.constant), t.literal)
	opcode, result := t.name, k.typeOf(t.results[0])
	if !strings.HasPrefix(opcode, "Op") {
		opcode, args = "OpExtInst", append([]string{"%glsl", t.name}, args...)
	}
	if len(t.results) == 2 {
		second := k.typeOf(t.results[1])
		result = k.declare(result+"_and_"+second[1:], "OpTypeStruct %s %s", result, second)
	}
	v := k.emit(opcode, result, args...)
	if t.decoration != "" {
		fmt.Fprintln(&k.decorations, "OpDecorate", v, t.decoration)
	}
	for member, s := range t.results {
		for i := range s.count() {
			path := []string{v}
			for _, index := range [][2]int{{len(t.results), member}, {s.columns, i / s.rows}, {s.rows, i % s.rows}} {
				if index[0] > 1 {
					path = append(path, fmt.Sprint(index[1]))
				}
			}
			if len(path) == 1 {
				k.store(v, s.number)
			} else {
				k.store(k.emit("OpCompositeExtract", k.typeOf(scalar(s.number)), path...), s.number)
			}
		}
	}
}

func (k *kernel) String() string {
	loads, stores := k.constant(u32, uint64(k.loads)), k.constant(u32, uint64(k.stores))
	return strings.NewReplacer("$decorations", k.decorations.String(), "$types", k.types.String(), "$body", k.body.String(), "$loads", loads, "$stores", stores).Replace(`
; Version: 1.6
OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
OpCapability BFloat16TypeKHR
OpCapability Float8EXT
OpCapability DotProduct
OpCapability DotProductInputAll
OpCapability DotProductInput4x8BitPacked
OpCapability DotProductFloat16AccFloat32VALVE
OpCapability DotProductFloat16AccFloat16VALVE
OpCapability DotProductBFloat16AccVALVE
OpCapability DotProductFloat8AccFloat32VALVE
OpExtension "SPV_KHR_bfloat16"
OpExtension "SPV_EXT_float8"
OpExtension "SPV_VALVE_mixed_float_dot_product"
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %id %in %out
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %id BuiltIn GlobalInvocationId
OpDecorate %in DescriptorSet 0
OpDecorate %in Binding 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 1
OpDecorate %array ArrayStride 8
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
$decorations
%void = OpTypeVoid
%function = OpTypeFunction %void
%u32 = OpTypeInt 32 0
%u32_2 = OpTypeVector %u32 2
%u32_3 = OpTypeVector %u32 3
%array = OpTypeRuntimeArray %u32_2
%block = OpTypeStruct %array
%buffer = OpTypePointer StorageBuffer %block
%element = OpTypePointer StorageBuffer %u32_2
%input = OpTypePointer Input %u32_3
%id = OpVariable %input Input
%in = OpVariable %buffer StorageBuffer
%out = OpVariable %buffer StorageBuffer
$types
%main = OpFunction %void None %function
%start = OpLabel
%ids = OpLoad %u32_3 %id
%index = OpCompositeExtract %u32 %ids 0
%in_first = OpIMul %u32 %index $loads
%out_first = OpIMul %u32 %index $stores
$body
OpReturn
OpFunctionEnd`)
}
