package verify

import (
	"testing"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// Each instruction is tried with each choice of types, since a glance must never pass what the full check refuses.
func TestGlancePassesNoFault(t *testing.T) {
	m := read(t, framed(t, ""))
	var v Verifier
	if faults := v.Verify(m); faults != nil {
		t.Fatal(faults)
	}
	types := []ir.Type{
		ir.Bool, m.Vector(ir.Bool, 2), ir.U32, m.Vector(ir.U32, 2), ir.S32, ir.F32, m.Vector(ir.F32, 2), m.Vector(ir.F32, 3),
		m.Matrix(m.Vector(ir.F32, 2), 2), m.Pointer(ir.F32, spirv.StorageClassPrivate), m.Pointer(ir.F32, spirv.StorageClassInput),
	}
	var values []ir.Value
	for _, typ := range types {
		values = append(values, m.Undef(typ))
	}
	op := m.NewOp(spirv.OpNop, 0, nil, nil)
	v.reset(m)
	v.header()
	v.open[v.body] = true
	for i, value := range values {
		v.useType(types[i])
		v.define(value, v.body, types[i])
	}

	fails := func(check func()) (err error) {
		defer diag.Catch(&err)
		check()
		return nil
	}
	passes := 0
	for code := range spirv.OpGLNClamp + 1 {
		if rules[code] == nil || code.Info().LeadingIDs > 2 || !isOrdinary(code) {
			continue
		}
		m.Rewrite(op, code, 0, nil, nil)
		v.focus(op)
		_ = fails(v.shape) // This makes its form, whatever it says of the op.
		for _, result := range append(types, 0) {
			for i := range len(values) * len(values) {
				m.Rewrite(op, code, result, []ir.Value{values[i%len(values)], values[i/len(values)]}[:code.Info().LeadingIDs], nil)
				more, passed := v.glance(op, v.body)
				if !passed || more != nil && fails(func() { more(&v) }) != nil {
					continue
				}
				passes++
				if err := fails(func() { v.ordinary(op, v.body) }); err != nil {
					t.Fatalf("a glance passes %v", err)
				}
			}
		}
	}
	if passes < 1000 {
		t.Errorf("only %d ops passed a glance", passes)
	}
}
