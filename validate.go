//go:build !wgslonly

package spvkit

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/validate/rule"
)

// ValidateOptions says which rules [Validate] applies. They are those of spirv-val's flags, with the same defaults.
type ValidateOptions struct {
	// Name, MaxInputSize and Module are as in [Options].
	Name         string
	MaxInputSize int
	Module       string
	// TargetEnv is "spv1.0" to "spv1.6", "vulkan1.0" to "vulkan1.4", "vulkan1.1spv1.4", "opengl4.0" to "opengl4.3",
	// "opengl4.5", or "opencl1.2" to "opencl2.2", each of those also with "embedded" after it. The default is "spv1.6".
	TargetEnv string
	Relaxations
	Limits Limits
}

// Relaxations lift rules, for a device that has a feature or for a compiler that has yet to legalize its output.
type Relaxations struct {
	// RelaxLogicalPointer lets logical pointers be stored, chosen, passed and returned.
	RelaxLogicalPointer bool
	// RelaxStructStore lets a struct be stored as another with the same members and offsets.
	RelaxStructStore bool
	// BeforeHLSLLegalization allows what an HLSL compiler writes before it legalizes. It includes RelaxLogicalPointer.
	BeforeHLSLLegalization bool
	// RelaxBlockLayout is VK_KHR_relaxed_block_layout, which Vulkan has from 1.1 on.
	RelaxBlockLayout bool
	// UniformBufferStandardLayout lets uniform buffers have the layout of storage buffers.
	UniformBufferStandardLayout bool
	// ScalarBlockLayout aligns the members of buffers and push constants only to their scalars.
	ScalarBlockLayout bool
	// WorkgroupScalarBlockLayout is the same for blocks in Workgroup.
	WorkgroupScalarBlockLayout bool
	// SkipBlockLayout checks no alignment and no overlap.
	SkipBlockLayout bool
	// AllowLocalSizeID is the feature maintenance4, which Vulkan has from 1.3 on.
	AllowLocalSizeID bool
	// AllowOffsetTextureOperand is the feature maintenance8: any access to an image may have an offset that is no constant.
	AllowOffsetTextureOperand bool
	// AllowVulkan32BitBitwise is the feature maintenance9: bit fields, counts and reversals may have any width.
	AllowVulkan32BitBitwise bool
}

// Limits are the most that a module may have of each thing. Zero means the universal limit of the specification.
type Limits struct {
	StructMembers           uint32 // 16383
	StructDepth             uint32 // 255
	LocalVariables          uint32 // 524287 in a function
	GlobalVariables         uint32 // 65535
	SwitchBranches          uint32 // 16383
	FunctionArgs            uint32 // 255
	ControlFlowNestingDepth uint32 // 1023
	AccessChainIndexes      uint32 // 255
	IDBound                 uint32 // 4194303
}

// Validate holds a module to all rules of SPIR-V and of the target, as spirv-val does. Its [*Error] lists every
// fault, each with its VUID and its place in the shader's source where there are such. MLIR is checked as the binary that it gives.
func Validate(input []byte, options ValidateOptions) error {
	return ValidateContext(context.Background(), input, options)
}

// ValidateContext is [Validate] that stops when ctx ends.
func ValidateContext(ctx context.Context, input []byte, options ValidateOptions) (err error) {
	rules, err := options.rules()
	general := Options{Name: options.Name, To: Binary, MaxInputSize: options.MaxInputSize, Module: options.Module}
	parsed, generalErr := general.parse()
	if err = cmp.Or(err, generalErr, ctx.Err()); err != nil {
		return err
	}
	w := takeWorker(ctx, input, options.Name, &general, &parsed)
	defer func() { w.release(len(input), err) }()
	steps := &w.validation
	steps.Options = rules
	mlir := func(j *driver.Job) error { return j.Run(w.mlir.Read, w.mlir.Transform, steps.Module) }
	fault := w.Run(general.checkSize, driver.Readers{Binary: steps.Binary, Assembly: steps.Assembly, MLIR: mlir}.Read)
	return conclude(ctx, &general, []*worker{w}, []error{fault})
}

// Validate returns the error that o would cause whatever the input. It is never an [*Error].
func (o ValidateOptions) Validate() error {
	_, err := o.rules()
	return cmp.Or(err, Options{MaxInputSize: o.MaxInputSize}.Validate())
}

func (o *ValidateOptions) rules() (rule.Options, error) {
	env, known := rule.EnvNamed(o.TargetEnv)
	if !known {
		var names []string
		for _, env := range rule.Envs {
			names = append(names, env.Name)
		}
		return rule.Options{}, fmt.Errorf("unknown target %q; the targets are %s", o.TargetEnv, strings.Join(names, ", "))
	}
	return rule.Options{Env: env, Relaxations: rule.Relaxations(o.Relaxations), Limits: rule.Limits(o.Limits)}, nil
}
