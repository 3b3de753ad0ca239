package spvkit

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/pass"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/target"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// Format is a format that Convert writes.
type Format uint8

// The formats.
const (
	WGSL Format = iota
	Binary
	Assembly
	MLIR
)

var formatNames = [...]string{WGSL: "wgsl", Binary: "spv", Assembly: "spvasm", MLIR: "mlir"}

// String returns the file extension of f, without the dot.
func (f Format) String() string {
	if int(f) >= len(formatNames) {
		return fmt.Sprintf("Format(%d)", f)
	}
	return formatNames[f]
}

// ParseFormat is the reverse of [Format.String].
func ParseFormat(name string) (Format, error) {
	if i := slices.Index(formatNames[:], name); i >= 0 {
		return Format(i), nil
	}
	return 0, fmt.Errorf("unknown format %q; the formats are wgsl, spv, spvasm and mlir", name)
}

// DefaultMaxInputSize is the largest input, in bytes, unless Options.MaxInputSize says otherwise.
const DefaultMaxInputSize = 256 << 20

// Options says what to do with a module. The zero value translates it to WGSL, exactly or not at all.
type Options struct {
	// Name is what diagnostics call the input.
	Name string
	// To is the format that Convert writes.
	To Format
	// MaxInputSize is the largest input in bytes, below 2 GiB. Zero means DefaultMaxInputSize.
	MaxInputSize int
	// Passes is run on the module once it is verified. It is written like
	// MLIR's --pass-pipeline: "inline,canonicalize,cse".
	Passes string
	// TargetEnv refuses a module that needs more than a target has: "vulkan1.0"
	// to "vulkan1.4", "spv1.0" to "spv1.6", or "webgpu".
	TargetEnv string
	// AfterPass, if set, is called after each pass, those that prepare for WGSL
	// included. Calling text returns the module as it is then, as MLIR.
	AfterPass func(pass string, text func() ([]byte, error))

	WGSL WGSLOptions
}

// WGSLOptions is what a shader cannot say about its translation.
type WGSLOptions struct {
	// Layout asks for Result.Layout.
	Layout bool
	// Entry translates only the entry points of this name.
	Entry string
	// Lossy allows the documented approximations, each with a warning.
	Lossy bool
	// FlipY negates the Y of the position that a vertex shader writes.
	FlipY bool
	// Spec fixes specialization constants by their id: "true", "-3", "0.5".
	Spec map[uint32]string
	// Immediates turns push constants into immediate data instead of a uniform buffer.
	Immediates bool

	// ArraySizes gives lengths to unsized arrays of resources.
	ArraySizes map[Slot]uint32
	// DepthTextures marks textures that hold depth although the shader never compares with them.
	DepthTextures map[Slot]bool
	// Unfilterable marks textures whose format WebGPU cannot filter.
	Unfilterable map[Slot]bool
	// StorageFormats gives a WebGPU format, such as "rgba8unorm", to storage images that declare none.
	StorageFormats map[Slot]string
	// ReadWrite marks buffers that another stage of the pipeline writes.
	ReadWrite map[Slot]bool

	// Bindings moves bindings. Those that are added for a resource follow it.
	Bindings map[Source]Slot
	// Groups moves whole descriptor sets to other bind groups.
	Groups map[uint32]uint32
	// AddedGroups puts the bindings that are added for a set into another group.
	AddedGroups map[uint32]uint32
	// The first binding of added samplers, comparison twins and array elements. Zero means 150, 300 and 450.
	SamplerBase, ComparisonBase, ElementBase uint32
}

// Slot is a descriptor Set and a Binding, or a bind group and a binding.
type Slot = unit.Slot

// Source is what one WGSL binding stands for: a Slot, an Element of an array
// of resources and a Role, or else PushConstants.
type Source = unit.Source

// Role tells apart the WGSL bindings that stand for one Vulkan descriptor.
type Role = unit.Role

// The roles.
const (
	RoleResource   = unit.RoleResource   // the buffer, image or sampler itself
	RoleSampler    = unit.RoleSampler    // the sampler that shares an image's binding
	RoleComparison = unit.RoleComparison // the twin that is used with comparison
)

// Validate returns the error that o would cause whatever the input. It is never an [*Error].
func (o Options) Validate() error {
	_, err := o.parse()
	return err
}

// settings is Options with their text parsed.
type settings struct {
	passes pass.Pipeline
	target target.Env
	wgsl   unit.Options
}

const webGPU = "webgpu"

func (o *Options) parse() (s settings, err error) {
	if int(o.To) >= len(formatNames) {
		return s, fmt.Errorf("unknown format %v", o.To)
	}
	if o.MaxInputSize < 0 || int64(o.MaxInputSize) >= 1<<31 {
		return s, fmt.Errorf("the input limit is %d bytes; it must be below 2 GiB", o.MaxInputSize)
	}
	if o.Passes != "" {
		if s.passes, err = pass.Parse(o.Passes); err != nil {
			return s, fmt.Errorf("passes: %s", err.Error())
		}
	}
	if o.TargetEnv != "" {
		var known bool
		if s.target, known = target.Parse(o.TargetEnv); !known {
			return s, fmt.Errorf("unknown target %q; the targets are vulkan1.0 to vulkan1.4, spv1.0 to spv1.6 and webgpu", o.TargetEnv)
		}
	}
	s.wgsl, err = o.WGSL.parse()
	return s, err
}

func (o *WGSLOptions) parse() (unit.Options, error) {
	parsed := unit.Options{
		Entry: o.Entry, Spec: o.Spec, Immediates: o.Immediates, FlipY: o.FlipY, Lossy: o.Lossy,
		ArraySizes: o.ArraySizes, DepthTextures: o.DepthTextures, Unfilterable: o.Unfilterable, ReadWrite: o.ReadWrite,
		Bindings: o.Bindings, Groups: o.Groups, AddedGroups: o.AddedGroups,
		SamplerBase: o.SamplerBase, ComparisonBase: o.ComparisonBase, ElementBase: o.ElementBase,
	}
	if len(o.StorageFormats) > 0 {
		parsed.StorageFormats = map[Slot]spirv.ImageFormat{}
	}
	for slot, name := range o.StorageFormats {
		format, ok := webgpu.FormatNamed(name)
		if !ok {
			return parsed, fmt.Errorf("%q is no format of a storage texture; write one as WebGPU does, such as rgba8unorm or r32float", name)
		}
		parsed.StorageFormats[slot] = format
	}
	for source := range o.Bindings {
		if source.Role > RoleComparison {
			return parsed, fmt.Errorf("unknown role %d", source.Role)
		}
	}
	return parsed, nil
}
