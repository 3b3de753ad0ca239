package pass

import (
	"math/bits"
	"slices"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// canonicalize folds constants, applies the dialect's patterns and drops dead code.
//
//	%0 = IEqual %x, %y
//	%1 = LogicalNot %0        =>  %1 = INotEqual %x, %y
//	%2 = IAdd %c2, %c3            %2 = Constant 5
func canonicalize(options []option) (runner, error) {
	g := greedy{pattern: canonicalPattern, topDown: true, rounds: defaultRounds}
	var mustSettle bool
	for _, o := range options {
		var err error
		switch o.name {
		case "top-down":
			g.topDown, err = o.flag()
		case "test-convergence":
			mustSettle, err = o.flag()
		case "max-iterations":
			g.rounds, err = o.number()
		case "region-simplify":
			g.keepBlocks, g.mergeBlocks, err = o.value == "disabled", o.value == "aggressive", o.oneOf("disabled", "normal", "aggressive")
		default:
			err = o.unknown()
		}
		if err != nil {
			return nil, err
		}
	}
	return func(m *ir.Module, root ir.Op) error {
		if !g.run(m, root) && mustSettle {
			return diag.Errorf(diag.Limit, m.Pos(root), "canonicalize still finds work after %d iterations; raise max-iterations", g.rounds)
		}
		return nil
	}, nil
}

func canonicalPattern(m *ir.Module, op ir.Op) ir.Op {
	switch m.Code(op) {
	case spirv.OpAccessChain:
		return joinAccessChains(m, op)
	case spirv.OpLogicalNot:
		return negateComparison(m, op)
	case spirv.OpUMod:
		return skipInnerModulo(m, op)
	case spirv.OpIAddCarry, spirv.OpSMulExtended, spirv.OpUMulExtended:
		return foldWide(m, op)
	case spirv.OpSelection:
		return storeSelected(m, op)
	}
	return 0
}

// maxIndexes is the specification's limit for one access chain (section 2.17).
const maxIndexes = 255

func joinAccessChains(m *ir.Module, op ir.Op) ir.Op {
	base := m.Arg(op, 0)
	if m.Code(base) != spirv.OpAccessChain || len(m.Args(base))+len(m.Args(op))-2 > maxIndexes {
		return 0
	}
	joined := m.InsertReplacement(op, spirv.OpAccessChain, slices.Concat(m.Args(base), m.Args(op)[1:])...)
	if nonUniform := m.Attr(base, nonUniformAttr); nonUniform != 0 {
		m.SetAttr(joined, nonUniformAttr, nonUniform)
	}
	return joined
}

const nonUniformAttr = "non_uniform"

func negateComparison(m *ir.Module, op ir.Op) ir.Op {
	comparison := m.Arg(op, 0)
	for _, pair := range [...][2]spirv.Op{{spirv.OpIEqual, spirv.OpINotEqual}, {spirv.OpLogicalEqual, spirv.OpLogicalNotEqual}} {
		if i := slices.Index(pair[:], m.Code(comparison)); i >= 0 {
			return m.InsertReplacement(op, pair[1-i], m.Args(comparison)...)
		}
	}
	return 0
}

// skipInnerModulo turns x % (k*n) % n into x % n.
func skipInnerModulo(m *ir.Module, op ir.Op) ir.Op {
	inner := m.Arg(op, 0)
	wide, narrow := lanesOf(m, m.Arg(inner, 1)), lanesOf(m, m.Arg(op, 1))
	if m.Code(inner) != spirv.OpUMod || wide == nil || narrow == nil {
		return 0
	}
	for i := range max(len(wide), len(narrow)) {
		if narrow.at(i) == 0 || wide.at(i)%narrow.at(i) != 0 {
			return 0
		}
	}
	return m.InsertReplacement(op, spirv.OpUMod, m.Arg(inner, 0), m.Arg(op, 1))
}

// foldWide simplifies the ops that give a low and a high half.
func foldWide(m *ir.Module, op ir.Op) ir.Op {
	b, code, left, right := m.Before(op), m.Code(op), m.Arg(op, 0), m.Arg(op, 1)
	half, x, y := m.Type(left), lanesOf(m, left), lanesOf(m, right)
	switch {
	case code == spirv.OpIAddCarry && y.are(0):
		return b.Construct(m.Type(op), left, right)
	case y.are(0):
		zero := insertConstant(b, half, 0)
		return b.Construct(m.Type(op), zero, zero)
	case code == spirv.OpUMulExtended && y.are(1):
		return b.Construct(m.Type(op), left, insertConstant(b, half, 0))
	case x == nil || y == nil:
		return 0
	}
	low, high := make(lanes, max(len(x), len(y))), make(lanes, max(len(x), len(y)))
	for i := range low {
		low[i], high[i] = halves(code, laneWidth(m, half), x.at(i), y.at(i))
		low[i], high[i] = low[i]&allOnes(m, half), high[i]&allOnes(m, half)
	}
	parts := []ir.Value{insertConstant(b, half, low...), insertConstant(b, half, high...)}
	pair := b.Op(spirv.OpUndef, m.Type(op))
	for i, part := range parts {
		pair = b.OpLits(spirv.OpCompositeInsert, m.Type(op), []ir.Value{part, pair}, uint32(i))
	}
	return pair
}

// halves returns the halves of a sum or product, with any bits above width left in.
func halves(code spirv.Op, width uint32, x, y uint64) (low, high uint64) {
	if code == spirv.OpIAddCarry {
		low, high = bits.Add64(x, y, 0)
	} else {
		high, low = bits.Mul64(x, y)
	}
	high = high<<(64-width) | low>>width
	if code == spirv.OpSMulExtended {
		high -= x>>(width-1)*y + y>>(width-1)*x
	}
	return low, high
}

// storeSelected turns `if c { *p = x } else { *p = y }` into `*p = c ? x : y`.
func storeSelected(m *ir.Module, op ir.Op) ir.Op {
	header, merge := m.FirstBlock(op), m.LastBlock(op)
	branch := m.FirstOp(header)
	if m.Code(branch) != spirv.OpBranchConditional || len(m.Results(op)) > 0 || len(m.BlockArgs(merge)) > 0 ||
		m.NextBlock(m.NextBlock(m.NextBlock(header))) != merge {
		return 0
	}
	var stores [2]ir.Op
	for i, s := range m.Successors(branch) {
		stores[i] = m.FirstOp(s.Block)
		leave := m.Next(stores[i])
		if m.Owner(s.Block) != op || len(m.Passed(s)) > 0 || m.Code(stores[i]) != spirv.OpStore ||
			m.Code(leave) != spirv.OpBranch || m.Successors(leave)[0].Block != merge {
			return 0
		}
	}
	then, otherwise := stores[0], stores[1]
	t := m.Type(m.Arg(then, 1))
	if m.Arg(then, 0) != m.Arg(otherwise, 0) || !isScalarOrVector(m, t) || !slices.Equal(m.Args(then)[2:], m.Args(otherwise)[2:]) ||
		!slices.Equal(m.Lits(then), m.Lits(otherwise)) || !slices.Equal(m.Attrs(then), m.Attrs(otherwise)) {
		return 0
	}
	// One condition for a whole vector came with SPIR-V 1.4.
	if version := declaredVersion(m, op); m.Kind(t) == ir.KindVector && version != 0 && version < spirv.Version1_4 {
		return 0
	}
	b := m.Before(op)
	m.SetArg(then, 1, b.Op(spirv.OpSelect, t, m.Arg(branch, 0), m.Arg(then, 1), m.Arg(otherwise, 1)))
	b.Insert(then)
	return then
}
