package ir

import (
	"slices"
	"testing"

	"github.com/spvkit/spvkit/internal/spirv"
)

// newFunction returns a module with one function of two U32 parameters, and a builder for its entry block.
func newFunction() (m *Module, function Op, b Builder) {
	m = NewModule()
	m.Root = m.NewOp(spirv.OpModule, 0, nil, nil)
	function = m.AtEnd(m.AddBlock(m.Root), 0).Op(spirv.OpFunction, m.FunctionType([]Type{U32, U32}, nil))
	entry := m.AddBlock(function)
	m.AddParam(function, U32)
	m.AddParam(function, U32)
	return m, function, m.AtEnd(entry, 0)
}

func users(m *Module, v Value) []Op {
	var ops []Op
	for use := range m.Uses(v) {
		ops = append(ops, use.Op)
	}
	slices.Sort(ops)
	return ops
}

func TestUsesFollowChanges(t *testing.T) {
	m, function, b := newFunction()
	x, y := m.Params(function)[0], m.Params(function)[1]
	sum := b.Op(spirv.OpIAdd, U32, x, x)
	check := func(v Value, want ...Op) {
		t.Helper()
		if got := users(m, v); !slices.Equal(got, want) {
			t.Errorf("users of %d: got %v, want %v", v, got, want)
		}
	}
	check(x, sum, sum)

	branch := b.Branch(m.AddBlock(function), sum)
	check(sum, branch)
	m.SetArg(sum, 1, y)
	check(x, sum)
	check(y, sum)
	m.Replace(sum, y)
	check(x)
	check(y, branch)
	m.EraseBlock(m.FirstBlock(function))
	check(y)
}

func TestOpsSkipsWhatIsErased(t *testing.T) {
	m, function, b := newFunction()
	first, second, third := b.Op(spirv.OpNop, 0), b.Op(spirv.OpNop, 0), b.Op(spirv.OpNop, 0)
	var seen []Op
	for op := range m.Ops(m.FirstBlock(function)) {
		if seen = append(seen, op); op == first {
			m.Erase(first)
			m.Erase(second)
		}
	}
	if want := []Op{first, third}; !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}

func TestEachFollowsChanges(t *testing.T) {
	m, _, b := newFunction()
	kept, erased, changed, changedBack := b.Op(spirv.OpNop, 0), b.Op(spirv.OpNop, 0), b.Op(spirv.OpNop, 0), b.Op(spirv.OpNop, 0)
	m.Erase(erased)
	m.SetCode(changedBack, spirv.OpKill)
	m.SetCode(changed, spirv.OpKill)
	m.SetCode(changedBack, spirv.OpNop)
	for code, want := range map[spirv.Op][]Op{spirv.OpNop: {kept, changedBack}, spirv.OpKill: {changed}, spirv.OpLoad: nil} {
		if got := slices.Collect(m.Each(code)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", code, got, want)
		}
	}
}

func TestListsGrowByTurns(t *testing.T) {
	m, function, _ := newFunction()
	blocks := []Block{m.AddBlock(function), m.AddBlock(function)}
	want := make([][]Value, 2)
	for i := range 40 {
		want[i%2] = append(want[i%2], m.AddBlockArg(blocks[i%2], F32))
	}
	m.RemoveBlockArg(blocks[0], 3)
	want[0] = append(slices.Delete(want[0], 3, 4), m.AddBlockArg(blocks[0], F32))
	for i, b := range blocks {
		if got := m.BlockArgs(b); !slices.Equal(got, want[i]) || m.Index(got[10]) != 10 {
			t.Errorf("block %d: got %v, want %v", i, got, want[i])
		}
	}
}

func TestCopierMapsValuesAndBlocks(t *testing.T) {
	m, function, b := newFunction()
	index, body := b.Repeat(m.Params(function)[0])
	body.Op(spirv.OpNot, U32, index)

	c := m.NewCopier()
	copied := c.Op(function)
	c.Finish()
	for op := range m.Walk(copied) {
		for _, v := range m.Operands(op) {
			if m.Function(v) == function {
				t.Errorf("%s uses a value of the original", m.Code(op))
			}
		}
		for _, s := range m.Successors(op) {
			if m.Owner(s.Block) != m.Parent(op) {
				t.Errorf("%s branches into the original", m.Code(op))
			}
		}
	}
	if got, want := len(slices.Collect(m.Walk(copied))), len(slices.Collect(m.Walk(function))); got != want {
		t.Errorf("the copy has %d ops, want %d", got, want)
	}
}

func TestTypeIdentity(t *testing.T) {
	m := NewModule()
	members := []Member{{Type: F32, HasOffset: true}}
	for name, c := range map[string]struct {
		a, b Type
		same bool
	}{
		"predeclared":     {m.Vector(m.Float(32), 4), F32 + 3, true},
		"arrays":          {m.Array(F32, 2, 4), m.Array(F32, 2, 4), true},
		"strides":         {m.Array(F32, 2, 4), m.Array(F32, 2, 16), false},
		"literal structs": {m.LiteralStruct(members, nil), m.LiteralStruct(members, nil), true},
		"offsets":         {m.LiteralStruct(members, nil), m.LiteralStruct([]Member{{Type: F32}}, nil), false},
		"structs":         {m.NewStruct(), m.NewStruct(), false},
		"signatures":      {m.FunctionType([]Type{F32}, nil), m.FunctionType(nil, []Type{F32}), false},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("%s: same is %v, want %v", name, !c.same, c.same)
		}
	}
}

func TestNarrowSignedConstantIsSignExtended(t *testing.T) {
	m := NewModule()
	v := m.Constant(m.Int(16, Signed), 0xfffe)
	if m.Lit(v, 0) != 0xfffffffe || m.Bits(v) != 0xfffe {
		t.Errorf("word %#x, bits %#x", m.Lit(v, 0), m.Bits(v))
	}
}

func TestAttrsStaySorted(t *testing.T) {
	m, function, _ := newFunction()
	one, two := m.IntAttr(U32, 1), m.IntAttr(U32, 2)
	for _, a := range []NamedAttr{{"b", one}, {"c", one}, {"a", one}, {"b", two}, {"c", 0}} {
		m.SetAttr(function, a.Name, a.Value)
	}
	if got, want := m.Attrs(function), []NamedAttr{{"a", one}, {"b", two}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFirstArgFollowsChanges(t *testing.T) {
	m, _, b := newFunction()
	one, two := m.ConstU32(1), m.ConstU32(2)
	op := b.Op(spirv.OpIAdd, U32, one, one)
	for _, change := range []func(){
		func() { m.SetArg(op, 0, two) },
		func() { m.SetArg(op, 1, one) },
		func() { m.ReplaceUses(two, one) },
		func() { m.SetArgs(op) },
		func() { m.Rewrite(op, spirv.OpNot, U32, []Value{two}, nil) },
		func() { m.Erase(op) },
	} {
		if change(); m.Arg(op, 0) != append(m.Args(op), 0)[0] {
			t.Errorf("the first of %v is %d", m.Args(op), m.Arg(op, 0))
		}
	}
}

func TestReplaceAllUsesReachesArgsAndSuccessors(t *testing.T) {
	m, function, b := newFunction()
	x, y := m.Params(function)[0], m.Params(function)[1]
	sum, branch := b.Op(spirv.OpIAdd, U32, x, y), b.Branch(m.AddBlock(function), x)
	var replacements Table[Value, Value]
	replacements.Set(x, y)
	m.ReplaceAllUses(&replacements)
	if got, want := users(m, y), []Op{sum, sum, branch}; !slices.Equal(got, want) || m.IsUsed(x) {
		t.Errorf("users of the replacement: got %v, want %v", got, want)
	}
}

func TestTypeConverterKeepsACycle(t *testing.T) {
	m := NewModule()
	list := m.NewStruct()
	next := m.Pointer(list, spirv.StorageClassPhysicalStorageBuffer)
	m.SetStruct(list, Struct{Members: []Member{{Type: m.Array(F16, 2, 4)}, {Type: next}}})
	widen := func(info *TypeInfo) {
		if info.Kind == KindFloat {
			info.Width = 32
		}
	}
	c := TypeConverter{M: m, Shape: widen, Struct: func(t Type, s Struct) Type {
		m.SetStruct(t, s)
		return t
	}}
	got := c.Convert(m.FunctionType([]Type{next}, []Type{F16}))
	if got != m.FunctionType([]Type{next}, []Type{F32}) || !c.IsRecursive(list) || m.Part(list, 0) != m.Array(F32, 2, 4) {
		t.Errorf("got %s", m.TypeString(got))
	}
}
