package target

import (
	"slices"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Deduce returns the version, capabilities and extensions that a spirv.module in
// the text form needs, chosen from those that its spirv.target_env allows.
//
// It first deduces what MLIR does, in MLIR's order, and fails where MLIR fails.
// It then adds what MLIR overlooks (decorations, built-ins, optional operands)
// as far as the environment allows.
func Deduce(m *ir.Module, module ir.Op) (found ir.Header, err error) {
	env := mlir.TargetEnv(m, module)
	if env == 0 {
		return found, diag.Errorf(diag.Invalid, m.Pos(module), "missing 'spirv.target_env' attribute")
	}
	defer diag.Catch(&err)
	d := deduction{m: m, c: newCollector(m, module, true), allowed: allowedBy(m, env), found: ir.Header{Version: spirv.Version1_0}}
	d.walk(module)
	d.found.Capabilities = withImplied(d.found.Capabilities, mlirImplied)
	for _, c := range d.found.Capabilities {
		if d.found.Version = max(d.found.Version, mlirVersion(c)); d.found.Version > d.allowed.Version {
			d.fail(module, "Capability '%s' requires min version v%s but target environment allows up to v%s", capabilityName(c), d.found.Version, d.allowed.Version)
		}
	}

	d.c = newCollector(m, module, false)
	d.complete(module)
	for op := range m.Walk(module) {
		d.complete(op)
	}
	return d.found, nil
}

type deduction struct {
	m              *ir.Module
	c              *collector
	allowed, found ir.Header
}

func (d *deduction) fail(op ir.Op, format string, args ...any) {
	diag.Abort(diag.Errorf(diag.Invalid, d.m.Pos(op), format, args...))
}

// walk takes the ops in a region before the op that holds it.
func (d *deduction) walk(op ir.Op) {
	m, c := d.m, d.c
	for b := range m.Blocks(op) {
		for inner := range m.Ops(b) {
			d.walk(inner)
		}
	}
	c.instruction(op)
	for _, n := range c.needs {
		if n.Version != spirv.VersionNone {
			d.found.Version = max(d.found.Version, n.Version)
		}
	}
	if d.found.Version > d.allowed.Version {
		d.fail(op, "'%s' requires min version v%s but target environment allows up to v%s", opname.Of(m.Code(op)), d.found.Version, d.allowed.Version)
	}
	d.require(op)

	for _, v := range m.Operands(op) {
		if mlir.IsOperand(m, v) {
			d.requireType(op, m.Type(v))
		}
	}
	for _, v := range m.Results(op) {
		d.requireType(op, m.Type(v))
	}
	// MLIR sees no type in a specialization constant, only in the ops that use it.
	if t := m.Type(op); m.Kind(t) == ir.KindFunction {
		for _, part := range signature(m, t) {
			d.requireType(op, part)
		}
	} else if !m.Traits(op).Has(ir.SpecConstant) {
		d.requireType(op, t)
	}
}

func (d *deduction) requireType(op ir.Op, t ir.Type) {
	d.c.addType(t, nowhere)
	d.require(op)
}

// require meets the needs that the collector holds, and empties it.
func (d *deduction) require(op ir.Op) {
	const none = "'%s' requires at least one %s in [%s] but none allowed in target environment"
	for _, n := range d.c.needs {
		if names := choose(&d.found.Extensions, n.Extensions, d.allowed.Extensions, strings.Clone); names != "" {
			d.fail(op, none, opname.Of(d.m.Code(op)), "extension", names)
		}
	}
	for _, n := range d.c.needs {
		if names := choose(&d.found.Capabilities, n.Capabilities, d.allowed.Capabilities, capabilityName); names != "" {
			d.fail(op, none, opname.Of(d.m.Code(op)), "capability", names)
		}
	}
	d.c.needs = d.c.needs[:0]
}

func capabilityName(c spirv.Capability) string {
	return opname.EnumOf(spirv.KindCapability).Name(uint32(c))
}

// choose adds to found the allowed candidate whose name comes first. If there
// are candidates and none is allowed, it returns their names.
func choose[T comparable](found *[]T, candidates, allowed []T, name func(T) string) string {
	if len(candidates) > 1 {
		candidates = slices.SortedFunc(slices.Values(candidates), func(a, b T) int { return strings.Compare(name(a), name(b)) })
	}
	var names []string
	for _, candidate := range candidates {
		if slices.Contains(allowed, candidate) {
			*found = appendNew(*found, candidate)
			return ""
		}
		if len(candidates) == 1 || !slices.Contains(unknownToMLIR[:], name(candidate)) {
			names = append(names, name(candidate))
		}
	}
	return strings.Join(names, ", ")
}

// complete meets those of the specification's needs for op that are still open and can be met.
func (d *deduction) complete(op ir.Op) {
	isFound := func(c spirv.Capability) bool { return slices.Contains(d.found.Capabilities, c) }
	for _, n := range d.c.all(op) {
		if len(n.Capabilities) > 0 && !slices.ContainsFunc(n.Capabilities, isFound) {
			if choose(&d.found.Capabilities, n.Capabilities, d.allowed.Capabilities, capabilityName) != "" {
				continue
			}
			d.found.Capabilities = withImplied(d.found.Capabilities, mlirImplied)
		}
		if i := slices.IndexFunc(n.Capabilities, isFound); i >= 0 {
			d.enable(capabilityInfo(n.Capabilities[i]))
		}
		if n.Extensions != nil || n.Capabilities == nil {
			d.enable(n.Availability)
		}
	}
}

// enable raises the version or adds an extension, if that is needed and allowed, so that the module may use a thing.
func (d *deduction) enable(a spirv.Availability) {
	isFound := func(name string) bool { return slices.Contains(d.found.Extensions, name) }
	switch {
	case a.Version <= d.found.Version || slices.ContainsFunc(a.Extensions, isFound):
	case len(a.Extensions) > 0 && choose(&d.found.Extensions, a.Extensions, d.allowed.Extensions, strings.Clone) == "":
	case a.Version <= d.allowed.Version:
		d.found.Version = a.Version
	}
}
