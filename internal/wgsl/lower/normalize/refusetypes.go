package normalize

import (
	"fmt"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/support"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// RefuseTypesAndStages refuses the stages and the images that WebGPU lacks, and the
// first use of each kind of type that WGSL lacks. Later passes meet none of them.
func RefuseTypesAndStages(u *unit.Unit) {
	m := u.M
	for i := range u.Entries {
		if entry := &u.Entries[i]; entry.Stage == webgpu.OtherStage {
			way := "do its work in one of those"
			if len(u.Entries) > 1 {
				way = "choose another entry point with --entry"
			}
			u.Refuse(entry.Op, "%q is a %s shader, and WebGPU has only vertex, fragment and compute stages; %s", entry.Name, entry.Model, way)
		}
	}

	refuseMisplacedData(u)
	refuseImages(u)

	lacking := false
	for t := range m.DeclaredTypes() {
		lacking = lacking || lacksShape(m, t)
	}
	if !lacking {
		return
	}
	c := typeChecker{u: u, reported: map[string]bool{}}
	for _, v := range u.Globals {
		if m.Storage(v) != spirv.StorageClassInput { // one that is never read is dropped
			c.check(v, m.Type(v))
		}
	}
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			c.check(op, m.Type(op))
			for _, v := range m.Operands(op) {
				c.check(op, m.Type(v))
			}
		}
	}
}

// refuseMisplacedData refuses what SPIR-V allows and no graphics API does:
// a runtime array that is in no buffer, and a resource with an initializer.
func refuseMisplacedData(u *unit.Unit) {
	const unsized = "WGSL has runtime arrays only in storage buffers; give the array a length"
	m := u.M
	for _, v := range u.Globals {
		switch {
		case m.Storage(v) == spirv.StorageClassWorkgroup && isUnsized(m, m.Pointee(v)):
			u.Refuse(v, unsized)
		case len(m.Args(v)) > 0 && unit.IsResource(m, v):
			u.Refuse(v, "WebGPU cannot initialize a resource; remove the initializer, and have the host write the value")
		}
	}
	for v := range m.Each(spirv.OpUndef) {
		if isUnsized(m, m.Type(v)) && m.IsUsed(v) {
			u.Refuse(v, unsized)
		}
	}
}

// isUnsized reports whether t is a runtime array, or ends in one.
func isUnsized(m *ir.Module, t ir.Type) bool {
	for t != 0 && m.Kind(t) != ir.KindRuntimeArray {
		t = m.Part(t, uint32(m.NumParts(t)-1))
	}
	return t != 0
}

// lacksShape reports whether nothing in WGSL can stand for t, even if something can for the types that t is made of.
func lacksShape(m *ir.Module, t ir.Type) bool {
	switch info := m.Info(t); info.Kind {
	case ir.KindInt:
		return info.Width < 8 || info.Width > 64 || info.Width&(info.Width-1) != 0
	case ir.KindFloat:
		return info.Width > 64
	case ir.KindVector, ir.KindMatrix:
		return info.Len > 4
	case ir.KindPointer:
		return info.Elem == 0 || !hasAddressSpace(info.Storage) || info.Storage == spirv.StorageClassUniformConstant && isData(m, info.Elem)
	case ir.KindStruct:
		members := m.Members(t)
		for i := range members {
			if part := members[i].Type; part >= ir.FirstDeclared || part == ir.Sampler {
				if part = m.Innermost(part); m.IsReference(part) && !lacksShape(m, part) {
					return true
				}
			}
		}
	case ir.KindOther, ir.KindTensor, ir.KindForeign:
		return true
	}
	return false
}

// isData reports whether t is numbers, booleans or a struct, or an array of those.
func isData(m *ir.Module, t ir.Type) bool {
	switch m.Kind(m.Scalar(m.Innermost(t))) {
	case ir.KindBool, ir.KindInt, ir.KindFloat, ir.KindStruct:
		return true
	}
	return false
}

func hasAddressSpace(storage spirv.StorageClass) bool {
	switch storage {
	case spirv.StorageClassFunction, spirv.StorageClassPrivate, spirv.StorageClassWorkgroup, spirv.StorageClassInput, spirv.StorageClassOutput,
		spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassPushConstant, spirv.StorageClassUniformConstant,
		spirv.StorageClassImage: // such an image is held in a buffer
		return true
	}
	return false
}

type typeChecker struct {
	u        *unit.Unit
	seen     ir.Table[ir.Type, bool]
	reported map[string]bool
}

func (c *typeChecker) check(op ir.Op, t ir.Type) {
	m := c.u.M
	if t == 0 || c.seen.Get(t) {
		return
	}
	c.seen.Set(t, true)
	if lacksShape(m, t) {
		if problem := typeProblem(m.Info(t)); !c.reported[problem] {
			c.reported[problem] = true
			c.u.Refuse(op, "%s", problem)
		}
	}
	c.check(op, m.Elem(t))
	for _, member := range m.Members(t) {
		c.check(op, member.Type)
	}
	inputs, results := m.Signature(t)
	for _, part := range append(inputs, results...) {
		c.check(op, part)
	}
}

func typeProblem(info *ir.TypeInfo) string {
	switch {
	case info.Kind == ir.KindInt || info.Kind == ir.KindFloat:
		return fmt.Sprintf("spvkit has no %d-bit numbers; use 8, 16, 32 or 64 bits", info.Width)
	case info.Kind == ir.KindVector || info.Kind == ir.KindMatrix:
		return fmt.Sprintf("WGSL has no vectors of %d components; use an array", info.Len)
	case info.Kind == ir.KindPointer && info.Storage == spirv.StorageClassPhysicalStorageBuffer:
		return support.NoAddresses
	case info.Kind == ir.KindPointer && info.Elem == 0:
		return "WGSL has no untyped pointers; declare the resource with a type and a binding"
	case info.Kind == ir.KindPointer && info.Storage == spirv.StorageClassUniformConstant:
		return "WebGPU has no uniforms outside a block, but for images and samplers; put the data in a uniform buffer"
	case info.Kind == ir.KindStruct:
		return "a struct in WGSL cannot hold an image, a sampler or a pointer; declare it apart, or legalize the shader with spirv-opt --legalize-hlsl"
	case info.Kind == ir.KindPointer:
		return fmt.Sprintf("WGSL has no address space like %s; keep the data in a buffer", info.Storage)
	}
	return fmt.Sprintf("WGSL has no type like %s; write the shader without it", info.Op)
}
