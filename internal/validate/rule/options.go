package rule

import (
	"cmp"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// API is a client API, whose rules come on top of those of SPIR-V.
type API uint8

// The APIs.
const (
	Universal API = iota
	Vulkan
	OpenCL
	OpenGL
)

// Env is an environment that a module is validated for.
type Env struct {
	Name string
	API  API
	// Release is the API's version: 12 for 1.2.
	Release  int
	Embedded bool
	// Version is the newest SPIR-V that it reads.
	Version spirv.Version
}

// Envs has all environments. The first is the default.
var Envs = []Env{
	{"spv1.6", Universal, 0, false, spirv.Version1_6},
	{"spv1.0", Universal, 0, false, spirv.Version1_0},
	{"spv1.1", Universal, 0, false, spirv.Version1_1},
	{"spv1.2", Universal, 0, false, spirv.Version1_2},
	{"spv1.3", Universal, 0, false, spirv.Version1_3},
	{"spv1.4", Universal, 0, false, spirv.Version1_4},
	{"spv1.5", Universal, 0, false, spirv.Version1_5},
	{"vulkan1.0", Vulkan, 10, false, spirv.Version1_0},
	{"vulkan1.1", Vulkan, 11, false, spirv.Version1_3},
	{"vulkan1.1spv1.4", Vulkan, 11, false, spirv.Version1_4},
	{"vulkan1.2", Vulkan, 12, false, spirv.Version1_5},
	{"vulkan1.3", Vulkan, 13, false, spirv.Version1_6},
	{"vulkan1.4", Vulkan, 14, false, spirv.Version1_6},
	{"opencl1.2", OpenCL, 12, false, spirv.Version1_0},
	{"opencl1.2embedded", OpenCL, 12, true, spirv.Version1_0},
	{"opencl2.0", OpenCL, 20, false, spirv.Version1_0},
	{"opencl2.0embedded", OpenCL, 20, true, spirv.Version1_0},
	{"opencl2.1", OpenCL, 21, false, spirv.Version1_0},
	{"opencl2.1embedded", OpenCL, 21, true, spirv.Version1_0},
	{"opencl2.2", OpenCL, 22, false, spirv.Version1_2},
	{"opencl2.2embedded", OpenCL, 22, true, spirv.Version1_2},
	{"opengl4.0", OpenGL, 40, false, spirv.Version1_0},
	{"opengl4.1", OpenGL, 41, false, spirv.Version1_0},
	{"opengl4.2", OpenGL, 42, false, spirv.Version1_0},
	{"opengl4.3", OpenGL, 43, false, spirv.Version1_0},
	{"opengl4.5", OpenGL, 45, false, spirv.Version1_0},
}

// EnvNamed returns the environment with the given name, or the default for "".
func EnvNamed(name string) (Env, bool) {
	if i := slices.IndexFunc(Envs, func(env Env) bool { return env.Name == name || name == "" }); i >= 0 {
		return Envs[i], true
	}
	return Env{}, false
}

// Options says which rules hold. The public ValidateOptions explains each.
type Options struct {
	Env Env
	Relaxations
	Limits Limits
}

// Relaxations are the features of a device, or of a stage of a compiler, that lift a rule.
type Relaxations struct {
	RelaxLogicalPointer         bool
	RelaxStructStore            bool
	BeforeHLSLLegalization      bool
	RelaxBlockLayout            bool
	UniformBufferStandardLayout bool
	ScalarBlockLayout           bool
	WorkgroupScalarBlockLayout  bool
	SkipBlockLayout             bool
	AllowLocalSizeID            bool
	AllowOffsetTextureOperand   bool
	AllowVulkan32BitBitwise     bool
}

// Limits are the universal limits of section 2.17 of the specification.
type Limits struct {
	StructMembers           uint32
	StructDepth             uint32
	LocalVariables          uint32
	GlobalVariables         uint32
	SwitchBranches          uint32
	FunctionArgs            uint32
	ControlFlowNestingDepth uint32
	AccessChainIndexes      uint32
	IDBound                 uint32
}

// OrUniversal returns l with the specification's value for each limit that is zero.
func (l Limits) OrUniversal() Limits {
	return Limits{
		cmp.Or(l.StructMembers, 16383), cmp.Or(l.StructDepth, 255), cmp.Or(l.LocalVariables, 524287),
		cmp.Or(l.GlobalVariables, 65535), cmp.Or(l.SwitchBranches, 16383), cmp.Or(l.FunctionArgs, 255),
		cmp.Or(l.ControlFlowNestingDepth, diag.MaxControlNesting), cmp.Or(l.AccessChainIndexes, 255), cmp.Or(l.IDBound, diag.MaxIDBound),
	}
}

// AnyDevice returns the options under which a module is valid if some device of an environment takes it.
func AnyDevice(env Env) Options {
	const most = 1<<32 - 2 // the universal limits are the least that a device must allow
	return Options{Env: env, Limits: Limits{most, most, most, most, most, most, most, most, most}, Relaxations: Relaxations{
		ScalarBlockLayout: true, WorkgroupScalarBlockLayout: true, AllowLocalSizeID: true, AllowOffsetTextureOperand: true, AllowVulkan32BitBitwise: true,
	}}
}
