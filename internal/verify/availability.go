package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// environment is what the module declares about itself.
type environment struct {
	version      spirv.Version
	capabilities ir.Table[uint32, uint64] // a set, with those that are implied
	extensions   []string
	addressing   spirv.AddressingModel
	// undeclared is set for MLIR text without requirements, which may use anything.
	undeclared bool
	// shader is set if the rules of section 2.16.2 apply.
	shader bool
	// basic is set if it may use every basic enumerant.
	basic bool
}

// header checks the capabilities, the addressing model and the memory model.
func (v *Verifier) header() {
	h, model := v.m.Header(v.op), spirv.MemoryModel(v.m.Lit(v.op, 1))
	v.version, v.extensions, v.undeclared = h.Version, h.Extensions, h.Version == 0
	v.addressing = spirv.AddressingModel(v.m.Lit(v.op, 0))
	if v.version > spirv.Version1_6 {
		v.fail("version %s is unknown; expected 1.0 to %s", v.version, spirv.Version1_6)
	}
	v.capabilities.Reset(1)
	for _, c := range h.Capabilities {
		if c == spirv.CapabilityShader {
			*v.capabilities.At(0) |= 1<<spirv.CapabilityShader | 1<<spirv.CapabilityMatrix
			continue
		}
		e := v.enumerant(spirv.KindCapability, uint32(c))
		if fault := v.tooOld(&e.Availability); fault != "" {
			v.fail("the capability %s %s", c, fault)
		}
		v.declare(c)
	}
	v.basic = v.may(spirv.CapabilityShader)
	v.shader = v.declares(spirv.CapabilityShader) || v.undeclared && model != spirv.MemoryModelOpenCL
	v.needEnumerant(spirv.KindAddressingModel, uint32(v.addressing))
	v.needEnumerant(spirv.KindMemoryModel, uint32(model))
	if v.declares(spirv.CapabilityVulkanMemoryModel) && model != spirv.MemoryModelVulkan {
		v.fail("the capability VulkanMemoryModel needs the Vulkan memory model, but found %s", model)
	}
}

func (v *Verifier) declare(c spirv.Capability) {
	*v.capabilities.At(uint32(c / 64)) |= 1 << (c % 64)
	for _, implied := range spirv.KindCapability.Enumerant(uint32(c)).Capabilities {
		v.declare(implied)
	}
}

func (v *Verifier) declares(c spirv.Capability) bool {
	return v.capabilities.Get(uint32(c/64))&(1<<(c%64)) != 0
}

// may reports whether the module may use what any one of the capabilities gives.
func (v *Verifier) may(anyOf ...spirv.Capability) bool {
	for _, c := range anyOf {
		if v.declares(c) {
			return true
		}
	}
	return v.undeclared
}

func (v *Verifier) hasExtension(name string) bool { return slices.Contains(v.extensions, name) }

func (v *Verifier) since(version spirv.Version) bool { return v.version >= version || v.undeclared }

// need fails unless the module has one of the capabilities.
func (v *Verifier) need(what string, anyOf ...spirv.Capability) {
	if !v.may(anyOf...) {
		v.fail("%s %s", what, lacking(anyOf))
	}
}

func lacking(anyOf []spirv.Capability) string {
	names := make([]string, len(anyOf))
	for i, c := range anyOf {
		names[i] = c.String()
	}
	return "needs the capability " + strings.Join(names, " or ") + ", which the module does not declare"
}

// tooOld says why the module's version and extensions do not give something, or returns "".
func (v *Verifier) tooOld(a *spirv.Availability) string {
	switch {
	case v.undeclared:
		return ""
	case a.LastVersion != 0 && v.version > a.LastVersion:
		return fmt.Sprintf("was removed after SPIR-V %s, and the module is %s", a.LastVersion, v.version)
	case v.version >= a.Version || slices.ContainsFunc(a.Extensions, v.hasExtension):
		return ""
	case len(a.Extensions) > 0:
		v.MissingExtension = a.Extensions[0]
		return "needs the extension " + strings.Join(a.Extensions, " or ") + ", which the module does not declare"
	case a.Version != spirv.VersionNone:
		return fmt.Sprintf("needs SPIR-V %s, but the module is %s", a.Version, v.version)
	}
	return ""
}

// amdBallot gives its instructions and their group operations without the capability Groups.
const amdBallot = "SPV_AMD_shader_ballot"

// needOp fails unless the module may use an instruction.
func (v *Verifier) needOp(code spirv.Op) {
	a := &code.Info().Availability
	if slices.Contains(a.Extensions, amdBallot) && v.hasExtension(amdBallot) {
		return
	}
	if len(a.Capabilities) > 0 {
		// The capability has answered for the version and the extension, unless it is one that 1.0 has.
		if v.need(code.String(), a.Capabilities...); a.LastVersion == 0 && a.Capabilities[0] != spirv.CapabilityShader {
			return
		}
	}
	if fault := v.tooOld(a); fault != "" {
		v.fail("%s %s", code, fault)
	}
}

func (v *Verifier) enumerant(kind spirv.Kind, value uint32) *spirv.Enumerant {
	e := kind.Enumerant(value)
	if e == nil {
		v.fail("%d is no %s", value, kind)
	}
	return e
}

// needEnumerant fails unless the module may use a value of an enum, or one bit of a mask.
func (v *Verifier) needEnumerant(kind spirv.Kind, value uint32) {
	if !v.isBasic(kind, value) {
		v.needRare(kind, value)
	}
}

func (v *Verifier) isBasic(kind spirv.Kind, value uint32) bool { return v.basic && kind.IsBasic(value) }

func (v *Verifier) needRare(kind spirv.Kind, value uint32) {
	e := v.enumerant(kind, value)
	if len(e.Capabilities) > 0 && !v.may(e.Capabilities...) && !v.excused(kind, value) {
		v.fail("the %s %s %s", kind, e.Name, lacking(e.Capabilities))
	}
	if e.Version == 0 && e.LastVersion == 0 {
		return
	}
	if fault := v.tooOld(&e.Availability); fault != "" {
		v.fail("the %s %s %s", kind, e.Name, fault)
	}
}

// excused reports whether an enumerant may appear without the capability that the grammar gives it.
func (v *Verifier) excused(kind spirv.Kind, value uint32) bool {
	switch kind {
	case spirv.KindBuiltIn:
		// Compilers declare the whole of gl_PerVertex, whichever members they use.
		b := spirv.BuiltIn(value)
		return b == spirv.BuiltInPointSize || b == spirv.BuiltInClipDistance || b == spirv.BuiltInCullDistance
	case spirv.KindGroupOperation:
		return spirv.GroupOperation(value) <= spirv.GroupOperationExclusiveScan && v.hasExtension(amdBallot)
	}
	return false
}

func (v *Verifier) needBits(kind spirv.Kind, mask uint32) {
	for ; mask != 0; mask &= mask - 1 {
		v.needEnumerant(kind, mask&-mask)
	}
}
