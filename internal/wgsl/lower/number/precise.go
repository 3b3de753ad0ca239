package number

import (
	"slices"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/builtin"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
	"github.com/spvkit/spvkit/internal/wgsl/webgpu"
)

// IsolatePrecise keeps a compiler from fusing or reordering the arithmetic that the shader asks
// to be done as written. WGSL allows both everywhere, so each operand and result has its
// bits combined with a zero that is only known when the shader runs.
//
//	precise float lost = y - (sum - big);    lost = spv_precise(y - spv_precise(sum - big, zero), zero)
func IsolatePrecise(u *unit.Unit) unit.Preserved {
	m := u.M
	p := isolator{u: u, m: m, stages: strictStages(u)}
	if p.stages == 0 && !slices.ContainsFunc(m.AllDecorations(), func(d ir.Decoration) bool {
		return d.Kind == spirv.DecorationNoContraction || d.Kind == spirv.DecorationFPFastMathMode
	}) {
		return unit.PreservedReachability
	}
	for _, function := range u.Functions {
		for op := range m.Walk(function) {
			if rounds(m, op) && isPrecise(m, op, u.Stages(function)&p.stages != 0) {
				p.isolate(op)
			}
		}
	}
	if p.zero != 0 {
		p.setZero()
	}
	return unit.PreservedUnless(p.zero != 0)
}

// strictStages returns the stages in which all arithmetic is precise: by their default
// for fast math, or because they have an Invariant output that WGSL cannot mark so.
func strictStages(u *unit.Unit) (stages webgpu.Stages) {
	m := u.M
	for _, entry := range u.Entries {
		if entry.InvariantOutputs {
			stages |= entry.Stage
		}
		for _, mode := range entry.Modes {
			if spirv.ExecutionMode(m.Lit(mode, 0)) != spirv.ExecutionModeFPFastMathDefault {
				continue
			}
			if bits, _ := m.ScalarBits(m.Arg(mode, 2)); !allowsAll(spirv.FPFastMathMode(bits)) {
				stages |= entry.Stage
			}
		}
	}
	return stages
}

// allowsAll reports whether a mode allows all the rearranging that WGSL does.
func allowsAll(mode spirv.FPFastMathMode) bool {
	const needed = spirv.FPFastMathModeAllowContract | spirv.FPFastMathModeAllowReassoc
	return mode&spirv.FPFastMathModeFast != 0 || mode&needed == needed
}

func isPrecise(m *ir.Module, op ir.Op, byDefault bool) bool {
	mode, hasMode := m.Decorations(op).Word(spirv.DecorationFPFastMathMode)
	return byDefault || m.Decorations(op).Has(spirv.DecorationNoContraction) || hasMode && !allowsAll(spirv.FPFastMathMode(mode))
}

// rounds reports whether op computes floats that may have to be rounded.
func rounds(m *ir.Module, op ir.Op) bool {
	switch code := m.Code(op); code {
	case spirv.OpFNegate, spirv.OpGLFAbs, spirv.OpGLFMin, spirv.OpGLFMax, spirv.OpGLFClamp, spirv.OpGLFloor, spirv.OpGLCeil, spirv.OpGLTrunc:
		return false
	default:
		info := code.Info()
		return m.Kind(m.Scalar(m.Type(op))) == ir.KindFloat && (info.Class == spirv.ClassArithmetic || info.Set == spirv.SetGLSL || code == spirv.OpFConvert)
	}
}

type isolator struct {
	u      *unit.Unit
	m      *ir.Module
	stages webgpu.Stages
	zero   ir.Value // a private variable
	done   ir.Table[ir.Value, bool]
}

func (p *isolator) isolate(op ir.Op) {
	m, b := p.m, p.m.Before(op)
	args := slices.Clone(m.Args(op))
	for i, v := range args {
		if m.Kind(m.Scalar(m.Type(v))) == ir.KindFloat && !p.isOpaque(v) {
			args[i] = p.hide(b, v)
		}
	}
	result := m.CopyWithArgs(op, args)
	m.SetName(result, "")
	b.Insert(result)
	m.SetDecorations(op, nil)
	m.Become(op, p.hide(b, result))
	p.done.Set(op, true)
}

// isOpaque reports whether a compiler could learn nothing about how v was computed.
func (p *isolator) isOpaque(v ir.Value) bool {
	m := p.m
	for m.Code(v) == spirv.OpCompositeExtract {
		v = m.Arg(v, 0)
	}
	storage := m.Storage(m.Arg(v, 0))
	return p.done.Get(v) || m.Traits(v).Has(ir.Constant|ir.SpecConstant) ||
		m.Code(v) == spirv.OpLoad && (storage == spirv.StorageClassUniform || storage == spirv.StorageClassPushConstant)
}

func (p *isolator) hide(b ir.Builder, v ir.Value) ir.Value {
	m, t := p.m, p.m.Type(v)
	if m.Kind(t) == ir.KindMatrix {
		columns := make([]ir.Value, m.NumParts(t))
		for i := range columns {
			columns[i] = p.hide(b, b.Extract(v, uint32(i)))
		}
		return b.Construct(t, columns...)
	}
	if p.zero == 0 {
		p.zero = m.AtStart(m.Body(), v).Variable("unknown_zero", ir.U32, spirv.StorageClassPrivate)
	}
	return p.u.Call(b, builtin.Precise, t, v, b.Load(p.zero))
}

// setZero has each entry point set the zero, by a test of a built-in that always fails, and that no compiler can decide.
func (p *isolator) setZero() {
	m := p.m
	for _, entry := range p.u.Entries {
		b := m.AtStart(m.FirstBlock(entry.Function), entry.Function)
		input := func(builtIn spirv.BuiltIn) ir.Value {
			return unit.BuiltInParameter(m, entry.Function, builtIn, builtin.ValueOf(builtIn).Alias)
		}
		var never ir.Value
		switch entry.Stage {
		case webgpu.Compute: // a dispatch of no workgroups runs nothing
			never = b.Op(spirv.OpIEqual, ir.Bool, b.Extract(input(spirv.BuiltInNumWorkgroups), 0), m.ConstU32(0))
		case webgpu.Fragment: // 1/w is positive where a fragment can be seen
			never = b.Op(spirv.OpFOrdEqual, ir.Bool, b.Extract(input(spirv.BuiltInFragCoord), 3), m.ConstF32(-3e38))
		default: // no draw has the last of all vertices in the last of all instances
			both := b.Op(spirv.OpBitwiseAnd, ir.U32, input(spirv.BuiltInVertexIndex), input(spirv.BuiltInInstanceIndex))
			never = b.Op(spirv.OpIEqual, ir.Bool, both, m.ConstU32(1<<32-1))
		}
		b.Store(p.zero, b.Op(spirv.OpSelect, ir.U32, never, m.ConstU32(1), m.ConstU32(0)))
	}
}
