package convert

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir"
	"github.com/spvkit/spvkit/internal/mlir/mlirtest"
	"github.com/spvkit/spvkit/internal/mlir/opdef"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/property"
	"github.com/spvkit/spvkit/internal/spirv"
)

// maker draws the parts of a module in the direct form.
type maker struct {
	*rapid.T
	m *ir.Module
}

func (g maker) upTo(n int) int { return rapid.IntRange(0, n).Draw(g.T, "choice") }

// name is often empty or a repeat, and may have any character but zero.
func (g maker) name() string {
	return rapid.OneOf(rapid.SampledFrom([]string{"", "a", "spirv_var_0"}), rapid.StringMatching(`[^\x00]{1,6}`)).Draw(g.T, "name")
}

func (g maker) scalar() ir.Type {
	m := g.m
	small := func(width uint32, encoding ir.Encoding) ir.Type {
		return m.Intern(ir.TypeInfo{Kind: ir.KindFloat, Width: width, Encoding: encoding})
	}
	return rapid.SampledFrom([]ir.Type{
		ir.F32, ir.U32, ir.S32, ir.Bool, ir.F16, m.Float(64), m.Int(8, ir.Signed), m.Int(64, ir.Signless),
		small(16, ir.BFloat), small(8, ir.Float8E4M3), small(8, ir.Float8E5M2),
	}).Draw(g.T, "scalar")
}

func (g maker) typ(depth int) ir.Type {
	m := g.m
	switch g.upTo(min(2+2*depth, 4)) {
	case 0:
		return g.scalar()
	case 1:
		return m.Vector(g.scalar(), 2+g.upTo(2))
	case 2:
		return m.Matrix(m.Vector(ir.F32, 2+g.upTo(2)), 2+g.upTo(2))
	case 3:
		return m.Array(g.typ(depth-1), uint32(1+g.upTo(2)), uint32(16*g.upTo(1)))
	}
	s := ir.Struct{Name: g.name()}
	for i := range g.upTo(3) {
		member := ir.Member{Name: g.name(), Type: g.typ(depth - 1), HasOffset: g.upTo(1) == 1}
		if member.HasOffset {
			member.Offset = uint32(16 * i)
		}
		s.Members = append(s.Members, member)
	}
	t := m.NewStruct()
	m.SetStruct(t, s)
	return t
}

func (g maker) constant(t ir.Type) ir.Value {
	m := g.m
	if m.NumParts(t) == 0 && m.Kind(t) != ir.KindStruct {
		return m.Constant(t, rapid.Uint64().Draw(g.T, "bits"))
	}
	parts := make([]ir.Value, m.NumParts(t))
	for i := range parts {
		if parts[i] = m.Undef(m.Part(t, uint32(i))); g.upTo(7) > 0 {
			parts[i] = g.constant(m.Part(t, uint32(i)))
		}
	}
	return m.Composite(t, parts...)
}

// instruction draws operands for any instruction of the grammar.
func (g maker) instruction(b ir.Builder, code spirv.Op) {
	m := g.m
	var args []ir.Value
	var lits []uint32
	var cursor spirv.Cursor
	for cursor.Start(code.Info().Operands); !cursor.Complete() || g.upTo(2) > 0; {
		kind := cursor.Next()
		if kind == spirv.KindNone {
			break
		}
		switch enumerants := kind.Info().Enumerants; {
		case mlir.EnumOfID(kind) != spirv.KindNone:
			args = append(args, m.ConstU32(2))
		case mlir.IsID(kind) && opname.InMLIR(code) && accessName(code) != "":
			args = append(args, m.ConstU32(2)) // may be a scope or a layout
		case mlir.IsID(kind):
			args = append(args, g.constant(g.typ(1)))
		case kind == spirv.KindLiteralString:
			lits = spirv.AppendString(lits, g.name())
		case len(enumerants) > 0:
			lits = append(lits, enumerants[g.upTo(len(enumerants)-1)].Value)
			cursor.Literal(kind, lits[len(lits)-1])
		default:
			lits = append(lits, uint32(g.upTo(5)))
		}
	}
	if half := len(lits) / 2; code == spirv.OpCopyMemory && slices.Equal(lits[:half], lits[half:]) {
		return // two equal memory operands come back as one, which means the same
	}
	var t ir.Type
	if code.Info().HasType {
		t = g.typ(1)
	}
	if op := b.OpLits(code, t, args, lits...); t != 0 {
		m.SetName(op, g.name())
	}
}

// body fills a block with instructions, selections and loops.
func (g maker) body(b ir.Builder, codes []spirv.Op, depth int) {
	m := g.m
	for range 1 + g.upTo(3) {
		switch g.upTo(3 * min(depth, 1)) {
		case 2:
			t := g.typ(1)
			c, then, otherwise := b.If(m.ConstBool(true), t)
			m.SetName(m.Results(c.Op)[0], g.name())
			for _, arm := range []ir.Builder{then, otherwise} {
				g.body(arm, codes, depth-1)
				arm.Branch(c.Merge, g.constant(t))
			}
		case 3:
			index, inside := b.Repeat(m.ConstU32(3))
			m.SetName(index, g.name())
			g.body(inside, codes, depth-1)
		default:
			g.instruction(b, rapid.SampledFrom(codes).Draw(g.T, "code"))
		}
	}
}

// plainInstructions are those that may stand anywhere in a block with any operands.
func plainInstructions() (codes []spirv.Op) {
	for code := range spirv.NumOps {
		info, s := code.Info(), opdef.Of(code)
		special := []spirv.Class{spirv.ClassDebug, spirv.ClassExtension, spirv.ClassModeSetting, spirv.ClassConstantCreation, spirv.ClassFunction, spirv.ClassGraph}
		if s != nil && info.Set != spirv.SetUnknown && !isGraphSet(info.Set) && info.HasType == info.HasResult && !slices.Contains(special, info.Class) &&
			!ir.TraitsOf(code).Has(ir.Terminator) && !isConstantLike(code) && code != spirv.OpGenericCastToPtrExplicit {
			codes = append(codes, code)
		}
	}
	return codes
}

// summary lists all that the direct form says about a function, without regard to handles.
func summary(m *ir.Module, function ir.Op) (text string) {
	var typ func(t ir.Type) string
	typ = func(t ir.Type) string {
		info, s := m.Info(t), m.Struct(t)
		text := fmt.Sprint(info.Kind, info.Width, info.Sign, info.Encoding, info.Len, info.Stride, s.Name)
		for _, member := range s.Members {
			text += fmt.Sprintf("(%q %s %v %d)", member.Name, typ(member.Type), member.HasOffset, member.Offset)
		}
		if info.Elem != 0 {
			text += "<" + typ(info.Elem) + ">"
		}
		return text
	}
	var value func(v ir.Value) string
	value = func(v ir.Value) string {
		text := fmt.Sprintf("%v %q %s %v(", m.Code(v), m.Name(v), typ(m.Type(v)), m.Lits(v))
		for _, operand := range m.Operands(v) {
			text += value(operand)
		}
		for _, result := range m.Results(v) {
			text += value(result)
		}
		return text + ")"
	}
	for op := range m.Walk(function) {
		text += value(op) + "\n"
	}
	return text
}

func TestRandomModulesSurviveText(t *testing.T) {
	codes := plainInstructions()
	property.Check(t, func(t *rapid.T) {
		g := maker{t, ir.NewModule()}
		m := g.m
		m.Root = m.NewOp(spirv.OpModule, 0, nil, []uint32{0, 1})
		function := m.AtEnd(m.AddBlock(m.Root), 0).OpLits(spirv.OpFunction, m.FunctionType(nil, nil), nil, 0)
		m.SetName(function, g.name())
		b := m.AtEnd(m.AddBlock(function), function)
		g.body(b, codes, 2)
		b.Op(spirv.OpReturn, 0)
		name, want := m.Name(function), summary(m, function)

		mlirtest.Check(t, ToText(m, true))
		back := mlirtest.Parse(t, mlirtest.RoundTrip(t, m), syntax.ParseOptions{})
		mlirtest.Check(t, ToDirect(back))
		function = back.LastOp(back.Body())
		mlirtest.Same(t, name, back.Name(function))
		mlirtest.Same(t, want, summary(back, function))
	})
}
