package decode

import (
	"slices"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// A value that escapes costs a result for each region that it leaves, and an argument for each branch
// that leaves with it, so many values in deep regions would take quadratic room. Once the module has
// used up an allowance for that, such values are spilled instead, at a fixed cost for each use:
//
//	loop { loop { %v = ... } }        loop { loop { %v = ...; store %slot, %v } }
//	use %v                       →    use (load %slot)

// spills is the state of spilling in one module.
type spills struct {
	slots     ir.Table[ir.Value, ir.Value] // of a spilled value, its variable
	reloads   []reload                     // of the current function
	storable  map[ir.Type]bool
	dominance analysis.Dominance
}

// reload is a load that stands for a spilled value.
type reload struct{ value, load ir.Value }

func (s *spills) reset() {
	s.slots.Reset(0)
	s.reloads, s.storable = s.reloads[:0], nil
}

// isCrowded reports whether escapes have used up their allowance. Either is above what compilers' output needs.
func (d *Decoder) isCrowded() bool {
	if d.SpillEarly {
		return d.body.escapes.made > 1<<8+len(d.words)/16
	}
	return d.body.escapes.made > 1<<16+len(d.words)
}

// isStorable reports whether a Function variable may hold a type, in any environment that allows its values.
func (d *Decoder) isStorable(t ir.Type) bool {
	m, s := d.m, &d.body.spills
	storable, known := s.storable[t]
	if known {
		return storable
	}
	declares := func(c spirv.Capability) bool { return slices.Contains(m.Header(m.Root).Capabilities, c) }
	switch info := m.Info(t); info.Kind {
	case ir.KindBool:
		storable = true
	case ir.KindInt:
		storable = info.Width >= 32 || info.Width == 16 && declares(spirv.CapabilityInt16) || info.Width == 8 && declares(spirv.CapabilityInt8)
	case ir.KindFloat:
		storable = info.Width >= 32 || t == ir.F16 && declares(spirv.CapabilityFloat16)
	case ir.KindVector, ir.KindMatrix, ir.KindArray:
		storable = info.Stride == 0 && d.isStorable(info.Elem)
	case ir.KindStruct:
		storable = len(m.Struct(t).Decorations) == 0 && !slices.ContainsFunc(m.Members(t), func(member ir.Member) bool {
			return member.HasOffset || !d.isStorable(member.Type)
		})
	}
	if s.storable == nil {
		s.storable = map[ir.Type]bool{}
	}
	s.storable[t] = storable
	return storable
}

// reload returns a load of v at the current instruction, and spills v if this is the first.
func (d *Decoder) reload(v ir.Value) ir.Value {
	m, s := d.m, &d.body.spills
	if s.slots.Get(v) == 0 {
		slot := m.AtStart(m.FirstBlock(d.body.function), v).Variable("", m.Type(v), spirv.StorageClassFunction)
		if s.slots.Set(v, slot); m.Code(v) == spirv.OpArgument {
			m.AtStart(m.BlockOf(v), v).Store(slot, v)
		} else {
			m.After(m.Definer(v)).Store(slot, v)
		}
	}
	load := d.place(m.AtEnd(d.op.Block, v).Load(s.slots.Get(v)))
	if m.Decorations(v).Has(spirv.DecorationNonUniform) {
		m.Decorate(load, ir.Decoration{Kind: spirv.DecorationNonUniform})
	}
	s.reloads = append(s.reloads, reload{v, load})
	return load
}

// checkReloads fails unless each spilled value of the current function dominates its uses. The verifier
// cannot tell, since it sees only a variable.
func (d *Decoder) checkReloads() {
	m, s := d.m, &d.body.spills
	if len(s.reloads) == 0 {
		return
	}
	s.dominance.Compute(m, d.body.function)
	for _, r := range s.reloads {
		if !s.dominance.Dominates(r.value, r.load) {
			d.at = m.Pos(r.load).Offset() / 4
			d.failf("it uses %s, whose definition does not dominate it", d.describeID(m.ID(r.value)))
		}
	}
	s.reloads = s.reloads[:0]
}
