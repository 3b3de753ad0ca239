// Package width holds the numbers that WGSL lacks in 32-bit words. It assumes that memory is
// lowered, so that no buffer has such a type, and that stage inputs and outputs are parameters and results.
package width

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/lower/lanes"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Lower first says the arithmetic on 64-bit numbers with helpers (expand.go). It then gives each value the type that holds
// it. What only moves a value needs no more than that, and any other instruction is done on 32-bit numbers.
//
//	8- and 16-bit integers           u32 or i32         a + b     (a + b) & 255
//	bfloat16, 8-bit floats, halves   their bits, u32    h * h     spv_round_to_half(spv_widen_half(h) * spv_widen_half(h))
//	64-bit integers and floats       vec2u              a + b     spv_add64(a, b)
//
// Halves are WGSL's own f16 unless Unit.HalvesAsBits. A vector of 64-bit numbers is an array, and so is a matrix of any of these.
func Lower(u *unit.Unit) unit.Preserved {
	m, found := u.M, u.HalvesAsBits
	for t := range m.DeclaredTypes() {
		found = found || m.Info(t).Width != 0
	}
	if !found {
		return unit.PreservedReachability
	}
	if expandAll(u); u.Refused {
		return unit.PreservedReachability
	}
	l := &lowering{u: u, m: m, constants: map[ir.Value]ir.Value{}}
	l.held, l.computed, l.interfaces = l.newConverter(ir.U32), l.newConverter(ir.F32), l.newConverter(ir.F16)
	l.packWorkgroupVectors()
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

func expandAll(u *unit.Unit) {
	m := u.M
	for _, function := range u.Functions {
		for _, op := range slices.Collect(m.Walk(function)) {
			e, newest := expander{lanes.Builder{Builder: m.Before(op)}, u, op}, ir.Op(m.NumOps())
			switch v := e.expand(instruction{m.Code(op), m.Type(op), slices.Clone(m.Args(op)), slices.Clone(m.Lits(op))}); {
			case v >= newest && v == m.Prev(op) && !m.IsDecorated(v):
				m.Become(op, v)
			case v != 0:
				m.Rewrite(op, spirv.OpCopyObject, m.Type(op), []ir.Value{v}, nil)
			}
			if !u.WithinLimit(op, 0) {
				return
			}
		}
	}
}

type lowering struct {
	u             *unit.Unit
	m             *ir.Module
	lanes.Builder // before current
	current       ir.Op
	// held gives the type that holds a value. The others differ from it in having f32, or f16, for each small float.
	held, computed, interfaces *ir.TypeConverter
	// declared has the shader's type of each value that has another now.
	declared  ir.Table[ir.Value, ir.Type]
	constants map[ir.Value]ir.Value
}

// newConverter returns a converter that makes a given scalar of small floats, and a new struct only where a member has changed.
func (l *lowering) newConverter(small ir.Type) *ir.TypeConverter {
	m := l.m
	shape := func(info *ir.TypeInfo) { // its parts are converted already
		switch {
		case l.isSmall(info):
			*info = *m.Info(small)
		case info.Width == 64:
			*info = *m.Info(m.Vector(ir.U32, 2))
		case info.Kind == ir.KindInt && info.Width < 32:
			*info = *m.Info(m.Int(32, info.Sign))
		case info.Kind == ir.KindVector && m.Kind(info.Elem) == ir.KindVector, info.Kind == ir.KindMatrix && m.Kind(m.Scalar(info.Elem)) != ir.KindFloat:
			*info = *m.Info(m.Array(info.Elem, info.Len, 0))
		}
	}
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
		switch bits, info := m.Bits(v), *m.Info(m.Type(v)); {
		case info.Width == 64:
			held = m.Composite(t, m.ConstU32(uint32(bits)), m.ConstU32(uint32(bits>>32)))
		case info.Sign == ir.Signed:
			held = m.Constant(t, uint64(ir.SignExtend(bits, info.Width)))
		default:
			held = m.Constant(t, bits)
		}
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
	var v ir.Value
	switch code, newest := m.Code(op), ir.Op(m.NumOps()); {
	case touched && code == spirv.OpTranspose: // only a matrix of floats has that
		t := m.Type(op)
		v = l.fromParts(t, func(i uint32) ir.Value {
			return l.fromParts(m.Elem(t), func(j uint32) ir.Value { return l.Extract(m.Arg(op, 0), j, i) })
		})
	case !touched || unit.OnlyMoves(code):
		return
	case code == spirv.OpBitcast:
		v = l.bitcast(m.Arg(op, 0), types[0], l.typeOf(op))
	case keepsWords[code] && !isNarrow(m, l.typeOf(op)):
		return
	default:
		if v = l.compute(op, types); v >= newest && v == m.Prev(op) && !m.IsDecorated(v) {
			m.SetDecorations(op, nil)
			m.Become(op, v)
			return
		}
	}
	m.Rewrite(op, spirv.OpCopyObject, m.Type(op), []ir.Value{v}, nil)
	m.SetDecorations(op, nil)
}

func (l *lowering) call(function builtin.Function, t ir.Type, args ...ir.Value) ir.Value {
	return l.u.Call(l.Builder.Builder, function, t, args...)
}

// keepInterfaces has halves enter and leave the entry points as f16, since another stage must agree with them.
// A narrow integer does so as one of 32 bits.
func (l *lowering) keepInterfaces() {
	m := l.m
	for _, entry := range l.u.Entries {
		function, result := entry.Function, m.ReturnType(entry.Function)
		for _, param := range m.Params(function) {
			if t := l.declared.Get(param); t != 0 {
				held := m.AtStart(m.FirstBlock(function), function).Op(spirv.OpCopyObject, m.Type(param), m.Null(m.Type(param)))
				m.ReplaceUses(param, held)
				if m.SetType(param, l.interfaces.Convert(t)); isNarrow(m, t) {
					m.SetArg(held, 0, l.at(held).wrap(param, t))
				} else {
					m.SetArg(held, 0, l.at(held).fromNative(param))
				}
			}
		}
		for op := range m.Walk(function) {
			if t := l.declared.Get(m.Arg(op, 0)); m.Code(op) == spirv.OpReturnValue && t != 0 {
				result = l.interfaces.Convert(t)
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
