package pass

import (
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Pipeline is passes in the order they run. Append two to run one after the other.
// It holds no state, so several goroutines may run it at once.
type Pipeline []step

// step is a pass, or a pipeline for the ops with the code pass.on.
type step struct {
	pass
	nested Pipeline
}

// Run applies p to m, which must be verified and in the text form, and calls
// after, if given, each time a pass has run. After an error m is half changed.
func (p Pipeline) Run(m *ir.Module, after func(name string) error) error {
	if err := m.Require(ir.TextForm); err != nil {
		return err
	}
	for _, s := range p {
		// The outermost name of a pipeline is that of the root itself.
		if s.run == nil && (s.on == spirv.OpNone || s.on == spirv.OpBuiltinModule || s.on == m.Code(m.Root)) {
			if err := s.nested.run(m, m.Root, after); err != nil {
				return err
			}
			continue
		}
		if s.run == nil {
			return diag.Errorf(diag.Invalid, m.Pos(m.Root), "can't run '%s' pass manager on '%s' op", s.name, mlir.OpName(m, m.Root))
		}
		if err := (Pipeline{s}).run(m, m.Root, after); err != nil {
			return err
		}
	}
	return nil
}

func (p Pipeline) run(m *ir.Module, root ir.Op, after func(name string) error) error {
	for _, s := range p {
		for _, op := range s.targets(m, root) {
			if s.run == nil {
				if err := s.nested.run(m, op, after); err != nil {
					return err
				}
				continue
			}
			if err := s.run(m, op); err != nil {
				return err
			}
			if after != nil {
				if err := after(s.name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// targets returns the ops that s works on: root if that fits. Otherwise a pipeline takes those directly in
// root, and a pass those at any depth. A foreign op is given as its regions.
func (s step) targets(m *ir.Module, root ir.Op) []ir.Op {
	isPass, code := s.run != nil, m.Code(root)
	if isPass && (s.on == spirv.OpNone || s.on == code) {
		return []ir.Op{root}
	}
	// A module that was read from a binary has no builtin.module around it.
	if root == m.Root && code == spirv.OpModule && (s.on == code || s.on == spirv.OpBuiltinModule) {
		return []ir.Op{root}
	}
	return s.appendInside(nil, m, root)
}

func (s step) appendInside(ops []ir.Op, m *ir.Module, root ir.Op) []ir.Op {
	for b := range m.Blocks(root) {
		for op := range m.Ops(b) {
			switch code := m.Code(op); {
			case code == spirv.OpForeign && s.run == nil:
				for region := range m.Ops(m.FirstBlock(op)) {
					if s.name == mlir.OpName(m, op) || s.on == spirv.OpNone && (mlir.IsSymbolTable(m, region) || mlir.IsForeignBody(m, region)) {
						ops = append(ops, region)
					}
				}
			case code == s.on || s.on == spirv.OpNone && isIsolated(code):
				ops = append(ops, op)
			case s.run != nil:
				ops = s.appendInside(ops, m, op)
			}
		}
	}
	return ops
}
