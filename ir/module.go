package ir

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/spvkit/spvkit/internal/facade"
	core "github.com/spvkit/spvkit/internal/ir"
	grammar "github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/target"
	"github.com/spvkit/spvkit/spirv"
)

// A Module is one SPIR-V module.
type Module facade.Holder

// A Pass changes a module. spvkit.RunPasses runs it beside the built-in ones.
type Pass struct {
	Name string
	Run  func(ctx context.Context, m *Module) error
}

// NewModule returns an empty module for a shader: SPIR-V 1.0, with logical addressing, GLSL's memory model and the capability Shader.
func NewModule() *Module {
	c := orphan()
	c.Fault = nil
	c.SetLits(c.Root, uint32(spirv.AddressingModelLogical), uint32(spirv.MemoryModelGLSL450))
	*c.Header(c.Root) = core.Header{Version: grammar.Version1_0, Capabilities: []grammar.Capability{grammar.CapabilityShader}}
	return (*Module)(c.Holder)
}

func (m *Module) content() *content {
	if m == nil {
		return orphan()
	}
	return (*content)((*facade.Holder)(m).Content()).orOrphan()
}

// Err returns the first misuse of the module, or nil. It does not verify the module.
func (m *Module) Err() error {
	if fault := m.content().Fault; fault != nil {
		return errors.New(fault[0].Message)
	}
	return nil
}

// Ops yields the ops that have one of some codes, or all, in the order of the program. The module may
// be changed meanwhile: an op that is erased is skipped, and one that is added is not visited.
func (m *Module) Ops(codes ...spirv.Op) iter.Seq[Op] {
	c := m.content()
	return c.snapshot(c.Walk(c.Root), codes)
}

// Version returns the version of SPIR-V.
func (m *Module) Version() (major, minor int) {
	c := m.content()
	return 1, c.Header(c.Root).Version.Minor()
}

// SetVersion sets the version of SPIR-V, from 1.0 to 1.6.
func (m *Module) SetVersion(major, minor int) {
	switch c := m.content(); {
	case major != 1 || minor < 0 || minor > grammar.Version1_6.Minor():
		c.fail("SetVersion", "there is no SPIR-V %d.%d", major, minor)
	case c.isEditable("SetVersion"):
		c.Header(c.Root).Version = grammar.Version1_0 + grammar.Version(minor)<<8
	}
}

// SetMemoryModel sets the operands of OpMemoryModel.
func (m *Module) SetMemoryModel(addressing spirv.AddressingModel, memory spirv.MemoryModel) {
	if c := m.content(); c.isEditable("OpMemoryModel") {
		c.SetLits(c.Root, uint32(addressing), uint32(memory))
	}
}

// Capabilities returns those that the module declares.
func (m *Module) Capabilities() (all []spirv.Capability) {
	c := m.content()
	for _, capability := range c.Header(c.Root).Capabilities {
		all = append(all, spirv.Capability(capability))
	}
	return all
}

// SetCapabilities replaces them.
func (m *Module) SetCapabilities(all ...spirv.Capability) {
	if c := m.content(); c.isEditable("OpCapability") {
		header := c.Header(c.Root)
		header.Capabilities = nil
		for _, capability := range all {
			header.Capabilities = append(header.Capabilities, grammar.Capability(capability))
		}
	}
}

// Extensions returns those that the module declares.
func (m *Module) Extensions() []string {
	c := m.content()
	return slices.Clone(c.Header(c.Root).Extensions)
}

// SetExtensions replaces them.
func (m *Module) SetExtensions(names ...string) {
	if c := m.content(); c.takesText("OpExtension", names...) {
		c.Header(c.Root).Extensions = slices.Clone(names)
	}
}

// Deduce adds the capabilities and the extensions that the ops need, and raises the version if no extension will do. It takes nothing away.
// Call it last: a module without an entry point gets Linkage.
func (m *Module) Deduce() {
	if c := m.content(); c.isEditable("Deduce") {
		target.Declare(&c.Module)
	}
}

// Constant returns a boolean, an integer or a float with some bits.
func (m *Module) Constant(t Type, bits uint64) Value {
	c := m.content()
	if !c.takesTypes("OpConstant", t) || !c.isScalar(t.id) && !c.fail("OpConstant", "%s is no scalar", t) {
		return Value{c, 0}
	}
	return Value{c, c.Constant(t.id, bits)}
}

func (c *content) isScalar(t core.Type) bool {
	kind := c.Kind(t)
	return kind == core.KindBool || kind == core.KindInt || kind == core.KindFloat
}

// SpecConstant declares a specialization constant whose default is a scalar constant.
func (m *Module) SpecConstant(name string, id uint32, initial Value) Value {
	c := m.content()
	bits, isConstant := initial.Constant()
	if !c.takes("OpSpecConstant", initial) || !isConstant && !c.fail("OpSpecConstant", "its default must be a scalar constant") {
		return Value{c, 0}
	}
	v := Value{c, c.atModuleLevel().Op(grammar.OpSpecConstant, c.Type(initial.id))}
	c.SetBits(v.id, bits)
	v.SetName(name)
	return v.Decorate(spirv.DecorationSpecId, id)
}

// Variable declares a global variable, and returns the pointer to it. [Value.Decorate] and [Value.Bind] connect it.
func (m *Module) Variable(name string, storage spirv.StorageClass, t Type) Value {
	c := m.content()
	if !c.takesTypes("OpVariable", t) || storage == spirv.StorageClassFunction && !c.fail("OpVariable", "one in a function is made with Builder.Local") {
		return Value{c, 0}
	}
	v := Value{c, c.atModuleLevel().Variable("", t.id, grammar.StorageClass(storage))}
	v.SetName(name)
	return v
}

// atModuleLevel returns a builder for what is outside functions. The encoder puts each thing into its section.
func (c *content) atModuleLevel() core.Builder { return c.AtEnd(c.Body(), c.Root) }

// Op adds an instruction that is outside functions and has no method of its own, such as OpConstantComposite,
// OpConstantNull, OpSpecConstantOp, OpUndef or OpExecutionMode. It takes operands as [Builder.Op] does.
func (m *Module) Op(code spirv.Op, result Type, operands ...any) Value {
	c, own := m.content(), grammar.CoreOp(uint32(code))
	switch class := own.Info().Class; {
	case code == spirv.OpConstant, code == spirv.OpConstantTrue, code == spirv.OpConstantFalse, code >= spirv.OpSpecConstantTrue && code <= spirv.OpSpecConstant:
		c.fail(code.String(), "it is made with Constant or SpecConstant")
	case class == grammar.ClassConstantCreation, slices.Contains(atModuleLevel, code):
		return c.insert(c.atModuleLevel, own, result, operands)
	default:
		c.fail(code.String(), "Module.Op does not make it; use a Builder, or the method for it")
	}
	return Value{c, 0}
}

var atModuleLevel = []spirv.Op{
	spirv.OpUndef, spirv.OpExecutionMode, spirv.OpExecutionModeId, spirv.OpString, spirv.OpSource, spirv.OpSourceExtension, spirv.OpModuleProcessed, spirv.OpUntypedVariableKHR,
}

// A Function is a function of a module.
type Function struct{ Op }

// Function adds a function that does nothing yet.
func (m *Module) Function(name string, result Type, parameters ...Type) Function {
	c := m.content()
	if !c.takesTypes("OpFunction", append([]Type{result}, parameters...)...) || !c.takesText("OpFunction", name) {
		return Function{Op{c, 0}}
	}
	function := c.atModuleLevel().OpLits(grammar.OpFunction, 0, nil, 0)
	c.SetName(function, name)
	c.AtEnd(c.AddBlock(function), function).Op(grammar.OpReturn, 0)
	for _, t := range parameters {
		c.AddParam(function, t.id)
	}
	c.RetypeFunction(function, result.id)
	return Function{Op{c, function}}
}

// Name returns the function's name, which may be empty.
func (f Function) Name() string { return f.c.orOrphan().Name(f.id) }

// Parameters returns its parameters.
func (f Function) Parameters() []Value {
	c := f.c.orOrphan()
	return c.values(c.Params(f.id))
}

// Body returns a builder that adds to the end of the function's first block, before what ends that.
func (f Function) Body() Builder {
	c := f.c.orOrphan()
	if c.canEdit(f.id, "Body") && c.FirstBlock(f.id) == 0 {
		c.fail(c.describe(f.id), "it has no body")
	}
	return Builder{c, c.LastOp(c.FirstBlock(f.id))}
}

// EntryPoint makes the function an entry point. A fragment shader also needs the mode OriginUpperLeft, and a compute shader LocalSize.
func (f Function) EntryPoint(model spirv.ExecutionModel, name string) {
	c := f.c.orOrphan()
	c.insert(c.atModuleLevel, grammar.OpEntryPoint, Type{}, []any{model, f, name})
}

// Mode gives the function's entry points an execution mode.
func (f Function) Mode(mode spirv.ExecutionMode, operands ...any) {
	c, code := f.c.orOrphan(), grammar.OpExecutionMode
	if slices.ContainsFunc(operands, func(operand any) bool { _, isValue := operand.(Value); return isValue }) {
		code = grammar.OpExecutionModeId
	}
	c.insert(c.atModuleLevel, code, Type{}, append([]any{f, mode}, operands...))
}
