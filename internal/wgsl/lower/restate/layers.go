package restate

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// SplitLayers makes each multisampled array an array of multisampled images, one for each layer.
// split-resource-arrays then gives those that are used their bindings.
//
//	texelFetch(eyes, ivec3(p, layer), s)    texelFetch(eyes[layer], p, s)
func SplitLayers(u *unit.Unit) unit.Preserved {
	m, changed := u.M, false
	for _, global := range u.Globals {
		if image := m.Info(imageType(m, global)).Image; image.Multisampled && image.Arrayed {
			splitLayers(u, global)
			changed = true
		}
	}
	return unit.PreservedUnless(changed)
}

const layerLane = 2

func splitLayers(u *unit.Unit, global ir.Value) {
	m := u.M
	instructions, carriers := instructionsOn(m, global)
	slot, _ := unit.SlotOf(m, global)
	count, isArray := u.Options.Layers[slot], m.Innermost(m.Pointee(global)) != m.Pointee(global)
	for _, op := range instructions {
		switch {
		case m.Code(op) == spirv.OpImageTexelPointer, m.Traits(op).Has(ir.StorageWrite):
			u.Refuse(global, unit.WritesSamples)
			return
		case count == 0 && (isArray || needsCount(m, op)):
			u.Refuse(global, "WebGPU needs a texture for each layer of a multisampled array; say how many it has with --layers %s=N", slot)
			return
		case count > webgpu.MaxBindingsPerBindGroup:
			u.Refuse(global, "WebGPU needs a binding for each of its %d layers, and a bind group has %d; use fewer", count, webgpu.MaxBindingsPerBindGroup)
			return
		}
	}
	array := redeclare(m, global, layered(m, m.Pointee(global), count), spirv.StorageClassUniformConstant)
	if unit.SetLayered(m, array, 0); isArray {
		unit.SetLayered(m, array, count)
	}
	for _, op := range instructions {
		readLayer(m, op, array, count)
	}
	eraseUnused(m, carriers)
}

// needsCount reports whether an instruction may read any layer, or asks how many there are.
func needsCount(m *ir.Module, op ir.Op) bool {
	if m.Traits(op).Has(ir.ImageAccess) {
		layer, known := m.ScalarBits(lanes.Known(m, m.Arg(op, 1), layerLane))
		return !known || layer >= webgpu.MaxBindingsPerBindGroup
	}
	if m.Code(op) != spirv.OpImageQuerySize {
		return false
	}
	for use := range m.Uses(op) {
		picks := m.Code(use.Op) == spirv.OpCompositeExtract || m.Code(use.Op) == spirv.OpVectorShuffle && m.Arg(use.Op, 0) == m.Arg(use.Op, 1)
		if !picks || slices.ContainsFunc(m.Lits(use.Op), func(lane uint32) bool { return lane >= layerLane }) {
			return true
		}
	}
	return false
}

// layered returns t with an array of count layers, or of any number, in the place of its image.
func layered(m *ir.Module, t ir.Type, count uint32) ir.Type {
	if m.Innermost(t) != t {
		array := *m.Info(t)
		array.Elem = layered(m, array.Elem, count)
		return m.Intern(array)
	}
	layer := *m.Info(m.ImageType(t))
	if layer.Image.Arrayed = false; count == 0 {
		return m.RuntimeArray(m.Intern(layer), 0)
	}
	return m.Array(m.Intern(layer), count, 0)
}

// readLayer moves an instruction to the image of its layer. A query takes the first.
func readLayer(m *ir.Module, op ir.Op, array ir.Value, count uint32) {
	b, args, t := lanes.Builder{Builder: m.Before(op)}, slices.Clone(m.Args(op)), m.Type(op)
	path := []ir.Value{m.ConstU32(0)}
	if m.Traits(op).Has(ir.ImageAccess) {
		path[0], args[1] = convert(b, b.Lane(args[1], layerLane), ir.U32), b.First(args[1], layerLane)
	}
	layer := path[0]
	for pointer := pointerTo(m, op); ir.IsAccessChain(m.Code(pointer)); pointer = m.Arg(pointer, 0) {
		path = slices.Concat(m.Args(pointer)[1:], path)
	}
	args[0] = b.Load(b.Access(array, path...))
	switch index, known := m.ScalarBits(layer); {
	case m.Code(op) == spirv.OpImageQuerySize:
		size := b.Op(spirv.OpImageQuerySize, m.Vector(ir.U32, 2), args[0])
		yield(b, op, b.Construct(m.Vector(ir.U32, 3), size, m.ConstU32(count)))
	case count == 0 || known && index < uint64(count):
		m.SetArgs(op, args...)
	default: // beyond the last layer it is zero, as beyond an edge
		texel := b.OpLits(m.Code(op), t, args, m.Lits(op)...)
		yield(b, op, b.Op(spirv.OpSelect, t, below(b, layer, m.ConstU32(count)), texel, m.Null(t)))
	}
}
