package reflector

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/reflection"
)

// resources adds the variables that the application provides.
func (r *reflector) resources(module *reflection.Module, variables []ir.Value) {
	sets := map[uint32][]reflection.Binding{}
	for _, v := range variables {
		switch storage, kind := r.m.Storage(v), r.descriptorType(v); {
		case kind != "":
			set := r.slot(v).Set
			sets[set] = append(sets[set], r.binding(v, kind))
		case storage == spirv.StorageClassPushConstant:
			module.PushConstants = append(module.PushConstants, r.block(v))
		case storage == spirv.StorageClassShaderRecordBufferKHR:
			module.ShaderRecords = append(module.ShaderRecords, r.block(v))
		case storage == spirv.StorageClassUniformConstant && r.m.Decorations(v).Has(spirv.DecorationBuiltIn):
			builtIn, _ := r.m.Decorations(v).BuiltIn()
			module.Heaps = append(module.Heaps, builtIn.String())
		case storage == spirv.StorageClassUniformConstant, storage == spirv.StorageClassAtomicCounter:
			uniform := r.variable(v)
			uniform.Binding = word(r.m.Decorations(v), spirv.DecorationBinding)
			module.Uniforms = append(module.Uniforms, uniform)
		}
	}
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		slices.SortStableFunc(sets[set], func(a, b reflection.Binding) int { return cmp.Compare(a.Binding, b.Binding) })
		module.Sets = append(module.Sets, reflection.DescriptorSet{Set: set, Bindings: sets[set]})
	}
}

// descriptorType follows Vulkan's "Shader Resource and Descriptor Type Correspondence".
// It returns "" for a variable that takes no descriptor.
func (r *reflector) descriptorType(v ir.Value) reflection.DescriptorType {
	m := r.m
	t := m.Innermost(r.content(v))
	switch storage, info := m.Storage(v), m.Info(t); {
	case storage == spirv.StorageClassStorageBuffer,
		storage == spirv.StorageClassUniform && m.Struct(t).Decorations.Has(spirv.DecorationBufferBlock):
		return reflection.DescriptorStorageBuffer
	case storage == spirv.StorageClassUniform:
		return reflection.DescriptorUniformBuffer
	case storage != spirv.StorageClassUniformConstant:
		return ""
	case info.Kind == ir.KindSampler:
		return reflection.DescriptorSampler
	case info.Kind == ir.KindSampledImage && m.Info(info.Elem).Image.Dim == spirv.DimBuffer:
		return reflection.DescriptorUniformTexelBuffer
	case info.Kind == ir.KindSampledImage:
		return reflection.DescriptorCombinedImageSampler
	case info.Kind == ir.KindImage:
		return imageDescriptor(info.Image)
	case info.Op == spirv.OpTypeAccelerationStructureKHR:
		return reflection.DescriptorAccelerationStructure
	case info.Op == spirv.OpTypeTensorARM:
		return reflection.DescriptorTensor
	}
	return ""
}

func imageDescriptor(image ir.ImageInfo) reflection.DescriptorType {
	switch storage := image.Usage == ir.NoSampler; {
	case image.Dim == spirv.DimSubpassData:
		return reflection.DescriptorInputAttachment
	case image.Dim == spirv.DimBuffer && storage:
		return reflection.DescriptorStorageTexelBuffer
	case image.Dim == spirv.DimBuffer:
		return reflection.DescriptorUniformTexelBuffer
	case storage:
		return reflection.DescriptorStorageImage
	}
	return reflection.DescriptorSampledImage
}

func (r *reflector) slot(v ir.Value) (s reflection.Slot) {
	s.Set, _ = r.m.Decorations(v).Word(spirv.DecorationDescriptorSet)
	s.Binding, _ = r.m.Decorations(v).Word(spirv.DecorationBinding)
	return s
}

func (r *reflector) binding(v ir.Value, kind reflection.DescriptorType) reflection.Binding {
	list := r.m.Decorations(v)
	b := reflection.Binding{
		Binding: r.slot(v).Binding, Name: r.m.Name(v), DescriptorType: kind, Count: 1, UsedBy: r.usersOf(v), Type: r.laidOut(v),
		InputAttachmentIndex: word(list, spirv.DecorationInputAttachmentIndex), UserType: r.text(list, spirv.DecorationUserTypeGOOGLE),
	}
	for t := &b.Type; t.Element != nil; t = t.Element {
		b.Count = uint32(min(uint64(b.Count)*uint64(cmp.Or(t.Length, &reflection.Extent{}).Value), math.MaxUint32))
	}
	if kind == reflection.DescriptorStorageBuffer || kind == reflection.DescriptorStorageImage || kind == reflection.DescriptorStorageTexelBuffer {
		b.Access = r.access(v)
	}
	if counter := r.operand(list, spirv.DecorationCounterBuffer); counter.Kind == ir.AttrValue {
		b.Counter = new(r.slot(ir.Value(counter.Bits)))
	}
	return b
}

func (r *reflector) access(v ir.Value) reflection.Access {
	has := func(kind spirv.Decoration) bool {
		return r.m.Decorations(v).Has(kind) || r.allMembersHave(r.content(v), kind)
	}
	switch readable, writable := !has(spirv.DecorationNonReadable), !has(spirv.DecorationNonWritable); {
	case readable && writable:
		return reflection.AccessReadWrite
	case readable:
		return reflection.AccessRead
	case writable:
		return reflection.AccessWrite
	}
	return reflection.AccessNone
}

// laidOut returns the type of a variable whose layout is explicit.
func (r *reflector) laidOut(v ir.Value) reflection.Type {
	t := r.describe(analysis.Layout{Type: r.content(v)}, true)
	r.markUnused(v, &t)
	return t
}

func (r *reflector) block(v ir.Value) reflection.Block {
	b := reflection.Block{Name: r.m.Name(v), UsedBy: r.usersOf(v), Type: r.laidOut(v)}
	start := b.Type.Size
	for _, member := range b.Type.Members {
		if member.Offset != nil {
			start = min(start, uint64(*member.Offset))
		}
	}
	b.Offset = uint32(start) &^ 3
	b.Size = (b.Type.Size+3)&^3 - uint64(b.Offset)
	return b
}
