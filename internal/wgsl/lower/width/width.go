// Package width holds the numbers that WGSL lacks in 32-bit words. It assumes that memory is
// lowered, so that no buffer has such a type, and that stage inputs and outputs are parameters and results.
package width

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Lower gives each value the type that holds it. What only moves a value needs no more than that,
// and each other instruction is said again in terms of the words.
//
//	var h: f16;  h = h * 2.0h;        var h: u32;  h = spv_half_bits_rte(spv_widen_half(h) * 2.0);
func Lower(u *unit.Unit) unit.Preserved {
	if !u.HalvesAsBits {
		return unit.PreservedReachability
	}
	m := u.M
	l := &lowering{u: u, m: m, constants: map[ir.Value]ir.Value{}}
	l.held = newConverter(m, l.hold)
	l.computed = newConverter(m, func(info *ir.TypeInfo) {
		if *info == *m.Info(ir.F16) {
			*info = *m.Info(ir.F32)
		}
	})
	for _, global := range u.Globals {
		if l.retype(global) && m.Arg(global, 0) != 0 {
			m.SetArg(global, 0, l.constant(m.Arg(global, 0)))
		}
	}
	var ops []ir.Op
	for _, function := range u.Functions {
		ops = slices.AppendSeq(ops, m.Walk(function))
		l.retypeRegion(function)
	}
	for _, op := range ops {
		l.retype(op)
		if ir.IsConstruct(m.Code(op)) {
			l.retypeRegion(op)
		}
	}
	for _, function := range u.Functions {
		m.RetypeFunction(function, l.held.Convert(m.ReturnType(function)))
	}
	for _, op := range ops {
		l.lower(op)
	}
	l.keepInterfaces()
	return unit.PreservedReachability
}

type lowering struct {
	u             *unit.Unit
	m             *ir.Module
	lanes.Builder // before current
	current       ir.Op
	// held gives the type that holds a value, and computed the one with f32 for each half.
	held, computed *ir.TypeConverter
	// declared has the shader's type of each value that has another now.
	declared  ir.Table[ir.Value, ir.Type]
	constants map[ir.Value]ir.Value
}

// newConverter returns a converter that makes a new struct only where a member has changed.
func newConverter(m *ir.Module, shape func(*ir.TypeInfo)) *ir.TypeConverter {
	return &ir.TypeConverter{M: m, Shape: shape, Struct: func(t ir.Type, s ir.Struct) ir.Type {
		if slices.EqualFunc(s.Members, m.Members(t), func(a, b ir.Member) bool { return a.Type == b.Type }) {
			return t
		}
		t = m.NewStruct()
		m.SetStruct(t, s)
		m.DropOffsets(t)
		return t
	}}
}

// hold makes a type, whose parts are held already, the one that holds it.
func (l *lowering) hold(info *ir.TypeInfo) {
	switch m := l.m; {
	case *info == *m.Info(ir.F16):
		*info = *m.Info(ir.U32)
	case info.Kind == ir.KindMatrix && m.Scalar(info.Elem) == ir.U32:
		*info = *m.Info(m.Array(info.Elem, info.Len, 0))
	}
}

// retype reports whether v gets another type.
func (l *lowering) retype(v ir.Value) bool {
	t := l.m.Type(v)
	held := l.held.Convert(t)
	if held != t {
		l.declared.Set(v, t)
		l.m.SetType(v, held)
	}
	return held != t
}

func (l *lowering) retypeRegion(op ir.Op) {
	for b := range l.m.Blocks(op) {
		for _, v := range l.m.BlockArgs(b) {
			l.retype(v)
		}
	}
	if ir.IsConstruct(l.m.Code(op)) {
		for _, v := range l.m.Results(op) {
			l.retype(v)
		}
	}
}

// typeOf returns the shader's type of v.
func (l *lowering) typeOf(v ir.Value) ir.Type {
	if t := l.declared.Get(v); t != 0 {
		return t
	}
	return l.m.Type(v)
}

// constant returns the constant that holds another.
func (l *lowering) constant(v ir.Value) ir.Value {
	m, t := l.m, l.held.Convert(l.m.Type(v))
	if t == m.Type(v) {
		return v
	}
	held, known := l.constants[v]
	if known {
		return held
	}
	switch code := m.Code(v); code {
	case spirv.OpUndef:
		held = m.Undef(t)
	case spirv.OpConstantNull:
		held = m.Null(t)
	case spirv.OpConstant:
		held = m.Constant(t, m.Bits(v))
	default:
		parts := slices.Clone(m.Args(v))
		for i, part := range parts {
			parts[i] = l.constant(part)
		}
		held = m.NewOp(code, t, parts, nil)
		m.SetName(held, m.Name(v))
	}
	l.constants[v] = held
	return held
}

// operand returns what holds a value that is in no function: a constant, or one made of overrides.
func (l *lowering) operand(v ir.Value) ir.Value {
	m, t := l.m, l.m.Type(v)
	switch {
	case l.held.Convert(t) == t:
		return v
	case !m.Traits(v).Has(ir.SpecConstant):
		return l.constant(v)
	case m.Code(v) == spirv.OpSpecConstant:
		return l.fromNative(v)
	}
	return l.fromParts(l.held.Convert(t), func(i uint32) ir.Value { return l.operand(m.ConstantPart(v, int(i))) })
}

// fromParts builds a composite.
func (l *lowering) fromParts(t ir.Type, part func(i uint32) ir.Value) ir.Value {
	if !l.u.WithinLimit(l.current, uint64(l.m.NumParts(t))) {
		return l.m.Undef(t)
	}
	parts := make([]ir.Value, l.m.NumParts(t))
	for i := range parts {
		parts[i] = part(uint32(i))
	}
	return l.Construct(t, parts...)
}

// lower says op again, if it has to do with a value that is held in words.
func (l *lowering) lower(op ir.Op) {
	m := l.at(op).m
	touched, types := l.declared.Get(op) != 0, make([]ir.Type, 0, 4)
	for use, v := range m.Operands(op) {
		if m.Code(v) == spirv.OpFunction {
			continue
		}
		types = append(types, l.typeOf(v))
		if held := l.operand(v); held != v {
			m.SetUse(use, held)
		}
		touched = touched || l.held.Convert(l.typeOf(v)) != l.typeOf(v)
	}
	if touched && !unit.OnlyMoves(m.Code(op)) {
		m.Rewrite(op, spirv.OpCopyObject, m.Type(op), []ir.Value{l.lowerHalves(op, types)}, nil)
		m.SetDecorations(op, nil)
	}
}

// keepInterfaces gives the inputs and outputs of the entry points their types back, since another stage must agree with them.
func (l *lowering) keepInterfaces() {
	m := l.m
	for _, entry := range l.u.Entries {
		function, result := entry.Function, m.ReturnType(entry.Function)
		for _, param := range m.Params(function) {
			if t := l.declared.Get(param); t != 0 {
				held := m.AtStart(m.FirstBlock(function), function).Op(spirv.OpCopyObject, m.Type(param), m.Null(m.Type(param)))
				m.ReplaceUses(param, held)
				m.SetType(param, t)
				m.SetArg(held, 0, l.at(held).fromNative(param))
			}
		}
		for op := range m.Walk(function) {
			if t := l.declared.Get(m.Arg(op, 0)); m.Code(op) == spirv.OpReturnValue && t != 0 {
				result = t
				m.SetArg(op, 0, l.at(op).toNative(m.Arg(op, 0), t))
			}
		}
		m.RetypeFunction(function, result)
	}
}

// at has what follows inserted before op.
func (l *lowering) at(op ir.Op) *lowering {
	l.Builder.Builder, l.current = l.m.Before(op), op
	return l
}
