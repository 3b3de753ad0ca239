package normalize

import (
	"math"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// SpecFixer is the pass fix-spec-constants. It leaves as specialization constants only those that can be
// overrides. It fixes the others, with a warning unless --spec asked for it,
// and computes what depends on an override in the functions that use it.
//
//	N = spec 4;  M = spec N * 2      override N = 4
//	f() { use M }                    f() { m = N * 2; use m }
type SpecFixer struct {
	u         *unit.Unit
	states    ir.Table[ir.Value, specState]
	types     ir.Table[ir.Type, specType]
	evaluator analysis.Specializer
}

// Run runs the pass.
func (f *SpecFixer) Run(u *unit.Unit) unit.Preserved {
	m := u.M
	for i := range u.Entries {
		findWorkgroupSize(u, &u.Entries[i])
	}
	if m.MayHave(spirv.OpSpecConstant, spirv.OpSpecConstantOp, spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeReplicateEXT) {
		f.u = u
		f.states.Reset(m.NumOps())
		f.types.Reset(m.NumTypes())
		f.evaluator.Reset()
		f.classify()
		f.findDemands()
		f.fold()
		hadLengths := f.fixArrayLengths()
		f.computeInFunctions()
		if hadLengths && !u.Refused {
			f.checkLengths()
		}
	}
	for i := range u.Entries {
		settleWorkgroupSize(u, &u.Entries[i])
	}
	return unit.PreservedReachability
}

type specState struct {
	fixed, used bool
	// obstacle says why it cannot stay open, should it be used.
	obstacle string
	// local is the op that computes it in the function owner.
	local, owner ir.Op
}

type specType struct {
	used  bool
	fixed ir.Type // the same with plain lengths
}

func (f *SpecFixer) isOpen(v ir.Value) bool {
	return f.u.M.Traits(v).Has(ir.SpecConstant) && !f.states.Get(v).fixed
}

// classify applies --spec, and notes which constants WGSL could not declare.
func (f *SpecFixer) classify() {
	m := f.u.M
	byID := map[uint32]ir.Value{}
	for v := range m.Ops(m.Body()) {
		if !m.Traits(v).Has(ir.SpecConstant) {
			continue
		}
		state, t := f.states.At(v), m.Type(v)
		if lacksShape(m, m.Scalar(t)) {
			state.obstacle = "WGSL lacks a type that it is computed in"
		}
		if m.Code(v) != spirv.OpSpecConstant {
			continue
		}
		id, hasID := m.Decorations(v).Word(spirv.DecorationSpecId)
		text, given := f.u.Options.Spec[id]
		switch twin := byID[id]; {
		case !hasID:
			state.fixed = true
		case given:
			state.fixed = true
			f.assign(v, id, text)
		case id > math.MaxUint16:
			state.obstacle = "the id of an override is at most 65535"
		case m.Kind(t) == ir.KindFloat && !isFiniteNumber(analysis.FloatValue(m.Bits(v), m.Info(t).Width)):
			state.obstacle = "an override cannot be infinite or NaN"
		case twin != 0 && m.Type(twin) == t && m.Bits(twin) == m.Bits(v):
			m.Rewrite(v, spirv.OpSpecConstantOp, t, []ir.Value{m.ConstBool(true), twin, twin}, []uint32{uint32(spirv.OpSelect.Info().Code)})
		case twin != 0:
			state.obstacle = "another constant has its id"
			f.states.At(twin).obstacle = state.obstacle
		default:
			byID[id] = v
		}
	}
}

func isFiniteNumber(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

// assign gives a constant the value that --spec spells.
func (f *SpecFixer) assign(v ir.Value, id uint32, text string) {
	m := f.u.M
	info := m.Info(m.Type(v))
	var bits uint64
	var err error
	switch {
	case info.Kind == ir.KindBool:
		var truth bool
		if truth, err = strconv.ParseBool(text); truth {
			bits = 1
		}
	case info.Kind == ir.KindFloat:
		var x float64
		x, err = strconv.ParseFloat(text, max(32, int(info.Width)))
		bits = analysis.FloatBits(x, info.Width)
	case info.Sign == ir.Signed && !strings.HasPrefix(text, "0x"):
		var n int64
		n, err = strconv.ParseInt(text, 10, int(info.Width))
		bits = uint64(n)
	case strings.HasPrefix(text, "0x"):
		bits, err = strconv.ParseUint(text[2:], 16, int(info.Width))
	default:
		bits, err = strconv.ParseUint(text, 10, int(info.Width))
	}
	if err != nil {
		f.u.Refuse(v, "%q is no value of its type, %s; correct --spec %d", text, m.TypeString(m.Type(v)), id)
		return
	}
	m.SetBits(v, bits)
}

func formatScalar(m *ir.Module, v ir.Value) string {
	switch info, bits := m.Info(m.Type(v)), m.Bits(v); {
	case info.Kind == ir.KindBool:
		return strconv.FormatBool(bits != 0)
	case info.Kind == ir.KindFloat:
		return strconv.FormatFloat(analysis.FloatValue(bits, info.Width), 'g', -1, max(32, int(info.Width)))
	case info.Sign == ir.Signed:
		return strconv.FormatInt(ir.SignExtend(bits, info.Width), 10)
	default:
		return strconv.FormatUint(bits, 10)
	}
}

// fix fixes v and all that it is computed from.
func (f *SpecFixer) fix(v ir.Value, because string) {
	m := f.u.M
	if !f.isOpen(v) {
		return
	}
	f.states.At(v).fixed = true
	if id, ok := m.Decorations(v).Word(spirv.DecorationSpecId); ok && m.Code(v) == spirv.OpSpecConstant {
		f.u.Warn(v, "it is fixed at its default of %s, because %s; --spec %d=VALUE chooses the value", formatScalar(m, v), because, id)
	}
	for _, arg := range m.Args(v) {
		f.fix(arg, because)
	}
}

// findDemands fixes the constants that are used where WGSL needs the value itself.
func (f *SpecFixer) findDemands() {
	u, m, body := f.u, f.u.M, f.u.M.Body()
	for i := range u.Entries {
		for _, size := range u.Entries[i].WorkgroupSize {
			if f.use(size); m.Code(size) != spirv.OpSpecConstant {
				f.fix(size, "the workgroup size is computed from it")
			}
		}
	}
	for _, v := range u.Globals {
		if !f.keepsLengthOpen(v) {
			f.useType(m.Type(v))
		}
		f.use(m.Arg(v, 0))
	}
	for _, function := range u.Functions {
		for _, v := range m.Params(function) {
			f.useType(m.Type(v))
		}
		for op := range m.Walk(function) {
			f.useType(m.Type(op))
			for use, v := range m.Operands(op) {
				if b := m.BlockOf(v); b != 0 && b != body {
					continue // computed in the function
				}
				if m.Code(v) == spirv.OpGlobalVariable && (!ir.IsAccessChain(m.Code(op)) || len(m.Args(op)) == 1) {
					f.useType(m.Type(v))
				}
				if f.use(v); f.isOpen(v) && needsLiteral(m, op, m.ArgIndex(use)) {
					f.fix(v, "WGSL needs a constant where "+m.Code(op).String()+" uses it")
				}
			}
		}
	}
}

func (f *SpecFixer) use(v ir.Value) {
	m := f.u.M
	if !m.Traits(v).Has(ir.Constant|ir.SpecConstant) && m.Code(v) != spirv.OpUndef || f.states.Get(v).used {
		return
	}
	f.states.At(v).used = true
	f.useType(m.Type(v))
	if obstacle := f.states.Get(v).obstacle; obstacle != "" {
		f.fix(v, obstacle)
	}
	for _, arg := range m.Args(v) {
		if f.use(arg); lacksShape(m, m.Scalar(m.Type(arg))) {
			f.fix(v, f.states.Get(arg).obstacle)
		}
	}
}

func (f *SpecFixer) useType(t ir.Type) {
	m := f.u.M
	if t == 0 || f.types.Get(t).used {
		return
	}
	f.types.At(t).used = true
	f.fix(m.Info(t).LenValue, "the length of an array depends on it")
	f.useType(m.Elem(t))
	for _, member := range m.Members(t) {
		f.useType(member.Type)
	}
}

// needsLiteral reports whether the Arg of op at an index must be known when translating.
func needsLiteral(m *ir.Module, op ir.Op, index int) bool {
	info := m.Code(op).Info()
	switch {
	case index < 0:
		return false
	case m.Traits(op).Has(ir.ImageAccess):
		image, v := m.ImageOp(op), m.Arg(op, index)
		return v == image.ConstOffset || v == image.ConstOffsets || v == image.Component
	case index < int(info.LeadingIDs) && info.Operands[index].Kind != spirv.KindIdRef:
		return true // a scope or memory semantics
	}
	return info.Class == spirv.ClassNonUniform && index >= 2
}

// fold turns into ordinary constants all that no longer depend on an override.
func (f *SpecFixer) fold() {
	u, m := f.u, f.u.M
	for v := range m.Ops(m.Body()) {
		if !m.Traits(v).Has(ir.SpecConstant) {
			continue
		}
		state := f.states.At(v)
		if m.Code(v) == spirv.OpSpecConstant {
			// A host may set an override that is never used, so it is declared all the same.
			if !state.fixed && state.obstacle == "" && (state.used || m.Type(v) != ir.F16) {
				u.Overrides = append(u.Overrides, unit.Override{Value: v})
				continue
			}
		} else if dependsOnSpecConstant(m, v) {
			continue
		}
		if folded := f.evaluator.Value(m, v); folded != 0 {
			m.Rewrite(v, m.Code(folded), m.Type(v), m.Args(folded), m.Lits(folded))
		} else if state.used || state.fixed {
			u.Refuse(v, "its value cannot be worked out; compute it in a function instead")
		}
	}
}

func dependsOnSpecConstant(m *ir.Module, v ir.Value) bool {
	for _, arg := range m.Args(v) {
		if m.Traits(arg).Has(ir.SpecConstant) {
			return true
		}
	}
	return false
}

// computeInFunctions replaces each use of a constant that depends on an override by ordinary instructions.
func (f *SpecFixer) computeInFunctions() {
	u, m := f.u, f.u.M
	isDerived := func(v ir.Value) bool { return m.Traits(v).Has(ir.SpecConstant) && m.Code(v) != spirv.OpSpecConstant }
	for _, v := range u.Globals {
		if initial := m.Arg(v, 0); isDerived(initial) {
			m.SetArgs(v)
			for i := range u.Entries {
				function := u.Entries[i].Function
				m.AtStart(m.FirstBlock(function), v).Store(v, initial)
			}
		}
	}
	if !m.Any(func(v ir.Value) bool { return f.states.Get(v).used }, spirv.OpSpecConstantOp, spirv.OpSpecConstantComposite, spirv.OpSpecConstantCompositeReplicateEXT) {
		return
	}
	for _, function := range u.Functions {
		b := m.AtStart(m.FirstBlock(function), function)
		for op := range m.Walk(function) {
			for use, v := range m.Operands(op) {
				if isDerived(v) && f.states.Get(v).used {
					m.SetUse(use, f.compute(b, function, v))
				}
			}
		}
	}
}

func (f *SpecFixer) compute(b ir.Builder, function ir.Op, v ir.Value) ir.Value {
	m := f.u.M
	if !m.Traits(v).Has(ir.SpecConstant) || m.Code(v) == spirv.OpSpecConstant {
		return v
	}
	if state := f.states.Get(v); state.owner == function {
		return state.local
	}
	var args []ir.Value
	for _, arg := range m.Args(v) {
		args = append(args, f.compute(b, function, arg))
	}
	code, lits, parts := spirv.OpCompositeConstruct, m.Lits(v), len(args)
	switch m.Code(v) {
	case spirv.OpSpecConstantOp:
		code, lits = spirv.CoreOp(lits[0]), lits[1:]
	case spirv.OpSpecConstantCompositeReplicateEXT:
		parts = m.NumParts(m.Type(v))
	}
	local := m.Undef(m.Type(v))
	if f.u.WithinLimit(v, uint64(parts)) {
		for len(args) < parts {
			args = append(args, args[0])
		}
		local = b.OpLits(code, m.Type(v), args, lits...)
		m.SetName(local, m.Name(v))
	}
	state := f.states.At(v)
	state.local, state.owner = local, function
	return local
}
