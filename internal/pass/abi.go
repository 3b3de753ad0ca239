package pass

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

const (
	entryPointABI = "spirv.entry_point_abi"
	variableABI   = "spirv.interface_var_abi"
)

// lowerABI turns the arguments of kernels into globals, and declares the kernels as entry points.
//
//	func @k(%n: i32 {interface_var_abi<(0, 1), Uniform>})     GlobalVariable @k_arg_0 bind(0, 1)
//	    {entry_point_abi<workgroup_size = [8, 1, 1]>}     =>  func @k() { %n = Load @k_arg_0[0] }
//	                                                          EntryPoint "GLCompute" @k
//	                                                          ExecutionMode @k "LocalSize", 8, 1, 1
func lowerABI(m *ir.Module, module ir.Op) error {
	env := mlir.TargetEnv(m, module)
	if env == 0 {
		return diag.Errorf(diag.Invalid, m.Pos(module), "'spirv.module' op missing SPIR-V target env attribute")
	}
	l := abiLowering{m: m, layouter: newLayouter(m), triple: mlir.Field(m, env, "triple")}
	for _, op := range slices.Collect(bodies(m, module)) {
		lower := l.kernel
		if m.Code(op) == spirv.OpGraphARM {
			lower = l.graph
		}
		if err := lower(op); err != nil {
			return err
		}
	}
	return nil
}

type abiLowering struct {
	m        *ir.Module
	layouter layouter
	triple   ir.Attr // of the target
}

// bindings returns the interface_var_abi of each argument or result, or none if none has one.
func (l abiLowering) bindings(function ir.Op, list string) (bindings []ir.Attr) {
	m := l.m
	for _, dict := range m.Elems(m.Attr(function, list)) {
		entries, binding := m.Elems(dict), ir.Attr(0)
		for i := 0; i < len(entries); i += 2 {
			if m.AttrInfo(entries[i]).Text == variableABI {
				binding = entries[i+1]
			}
		}
		bindings = append(bindings, binding)
	}
	if len(bindings) == 0 || slices.Max(bindings) == 0 {
		return nil
	}
	return bindings
}

func (l abiLowering) number(record ir.Attr, field string) uint32 {
	return uint32(l.m.AttrInfo(mlir.Field(l.m, record, field)).Bits)
}

func (l abiLowering) global(function ir.Op, role string, index int, binding ir.Attr, pointee ir.Type, storage spirv.StorageClass) ir.Op {
	m := l.m
	global := m.Before(function).Variable(fmt.Sprintf("%s_%s_%d", m.Name(function), role, index), pointee, storage)
	for _, field := range [...]string{"descriptor_set", "binding"} {
		m.SetAttr(global, field, m.IntAttr(ir.U32, uint64(l.number(binding, field))))
	}
	return global
}

func (l abiLowering) kernel(function ir.Op) error {
	m, abi := l.m, l.m.Attr(function, entryPointABI)
	if bindings := l.bindings(function, "arg_attrs"); bindings != nil {
		if abi == 0 {
			return cannotLegalize(m, function, "only a function with %s may have %s", entryPointABI, variableABI)
		}
		b := m.AtStart(m.FirstBlock(function), function)
		for i, param := range m.Params(function) {
			if err := l.argument(b, function, param, bindings[i]); err != nil {
				return err
			}
		}
		for i := range slices.Backward(bindings) {
			m.RemoveBlockArg(m.FirstBlock(function), i)
		}
		_, results := m.Signature(m.Type(function))
		m.SetType(function, m.FunctionType(nil, results))
		m.SetAttr(function, "arg_attrs", 0)
	}
	if abi == 0 {
		return nil
	}
	return l.declare(function, abi)
}

func (l abiLowering) argument(b ir.Builder, function ir.Op, param ir.Value, binding ir.Attr) error {
	m, t := l.m, l.m.Type(param)
	pointee, storage := m.Pointee(param), m.Storage(param)
	byValue := m.Kind(t) != ir.KindPointer
	if byValue {
		pointee, storage = m.LiteralStruct([]ir.Member{{Type: t}}, nil), spirv.StorageClass(l.number(binding, "storage_class"))
	}
	if m.Kind(pointee) == ir.KindStruct {
		pointee = l.layouter.place(pointee)
	}
	switch i := m.Index(param); {
	case binding == 0:
		return cannotLegalize(m, function, "argument %d has no %s", i, variableABI)
	case byValue && (!isScalarOrVector(m, t) || mlir.Field(m, binding, "storage_class") == 0):
		return cannotLegalize(m, function, "argument %d must be a pointer, or a scalar whose %s has a storage class", i, variableABI)
	case pointee == 0 || storage == spirv.StorageClassFunction:
		return cannotLegalize(m, function, "no buffer can hold what argument %d points to", i)
	}
	global := l.global(function, "arg", m.Index(param), binding, pointee, storage)
	v := b.Op(spirv.OpAddressOf, m.Type(global), global)
	if byValue {
		v = b.Load(b.Access(v, insertConstant(b, ir.U32, 0)))
	} else if m.IsUsed(param) {
		v = b.Bitcast(t, v)
	}
	m.ReplaceUses(param, v)
	return nil
}

// declare adds the entry point and its modes. What the target has no capability for stays in the attribute.
func (l abiLowering) declare(function ir.Op, abi ir.Attr) error {
	m, b := l.m, l.m.AtEnd(l.m.BlockOf(function), function)
	i := slices.IndexFunc(l.capabilities(), func(c spirv.Capability) bool {
		return c == spirv.CapabilityShader || c == spirv.CapabilityKernel
	})
	if i < 0 {
		return diag.Errorf(diag.Invalid, m.Pos(function), "lower entry point failure: could not select execution model based on 'spirv.target_env'")
	}
	model := spirv.ExecutionModelGLCompute
	if l.capabilities()[i] == spirv.CapabilityKernel {
		model = spirv.ExecutionModelKernel
	}
	b.OpLits(spirv.OpEntryPoint, 0, append([]ir.Value{function}, l.interfaceOf(function)...), uint32(model))

	fields := slices.Clone(m.Elems(abi))
	for i, mode := range [...]spirv.ExecutionMode{spirv.ExecutionModeLocalSize, spirv.ExecutionModeSubgroupSize, spirv.ExecutionModeSignedZeroInfNanPreserve} {
		if fields[i] == 0 || !l.allows(spirv.KindExecutionMode.Enumerant(uint32(mode)).Capabilities) {
			continue
		}
		values, lits := m.Elems(fields[i]), []uint32{uint32(mode)}
		if m.AttrInfo(fields[i]).Kind == ir.AttrInt {
			values = fields[i : i+1]
		}
		for _, value := range values {
			lits = append(lits, uint32(m.AttrInfo(value).Bits))
		}
		b.OpLits(spirv.OpExecutionMode, 0, []ir.Value{function}, lits...)
		fields[i] = 0
	}
	m.SetAttr(function, entryPointABI, 0)
	if slices.Max(fields) != 0 {
		m.SetAttr(function, entryPointABI, m.InternAttr(*m.AttrInfo(abi), fields...))
	}
	return nil
}

func (l abiLowering) capabilities() (list []spirv.Capability) {
	for _, c := range l.m.Elems(mlir.Field(l.m, l.triple, "capabilities")) {
		list = append(list, spirv.Capability(l.m.AttrInfo(c).Bits))
	}
	return list
}

// allows reports whether the target has, or implies, one of the given capabilities, if there are any.
func (l abiLowering) allows(oneOf []spirv.Capability) bool {
	have := l.capabilities()
	for i := 0; i < len(have); i++ {
		if slices.Contains(oneOf, have[i]) {
			return true
		}
		if known := spirv.KindCapability.Enumerant(uint32(have[i])); known != nil {
			have = append(have, known.Capabilities...)
		}
	}
	return len(oneOf) == 0
}

// interfaceOf returns the globals that a function itself uses and that its entry point must list.
func (l abiLowering) interfaceOf(function ir.Op) (globals []ir.Value) {
	m, listed := l.m, map[ir.Value]bool{}
	all := spirv.Version(l.number(l.triple, "version")) >= spirv.Version1_4
	for op := range m.Walk(function) {
		global := m.Arg(op, 0)
		if m.Code(op) == spirv.OpAddressOf && !listed[global] &&
			(all || m.Storage(op) == spirv.StorageClassInput || m.Storage(op) == spirv.StorageClassOutput) {
			listed[global], globals = true, append(globals, global)
		}
	}
	return globals
}

// graph binds the inputs and outputs of a graph, which stay its arguments and results.
func (l abiLowering) graph(graph ir.Op) error {
	m, args := l.m, []ir.Value{graph}
	inputs, outputs := m.Signature(m.Type(graph))
	if l.bindings(graph, "arg_attrs") == nil && l.bindings(graph, "res_attrs") == nil {
		return nil
	}
	for _, side := range [...]struct {
		role  string
		types []ir.Type
	}{{"arg", inputs}, {"res", outputs}} {
		bindings := l.bindings(graph, side.role+"_attrs")
		if len(bindings) != len(side.types) || slices.Contains(bindings, 0) {
			return cannotLegalize(m, graph, "every argument and result needs a %s", variableABI)
		}
		for i, t := range side.types {
			args = append(args, l.global(graph, side.role, i, bindings[i], t, spirv.StorageClassUniformConstant))
		}
		m.SetAttr(graph, side.role+"_attrs", 0)
	}
	m.Before(graph).Op(spirv.OpGraphEntryPointARM, 0, args...)
	return nil
}
