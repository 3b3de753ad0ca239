package ir_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/ir"
	"github.com/spvkit/spvkit/spirv"
)

var seeds = flag.Uint64("seeds", 600, "how many modules TestRandomEdits edits")

// An editor changes a module at random. It keeps handles that go stale, and has some of another module.
type editor struct {
	*rand.Rand
	m      *ir.Module
	ops    []ir.Op
	values []ir.Value
	log    []string
}

func pick[T any](e *editor, list ...T) (zero T) {
	if len(list) == 0 {
		return zero
	}
	return list[e.IntN(len(list))]
}

func (e *editor) op() ir.Op { return pick(e, e.ops...) }

// inFunction nearly always returns an op that is in one.
func (e *editor) inFunction() ir.Op {
	op := e.op()
	for range 20 {
		if f, ok := op.Function(); ok && f.Op != op {
			break
		}
		op = e.op()
	}
	return op
}

func (e *editor) value() ir.Value { return pick(e, e.values...) }

// like mostly returns a value of some type.
func (e *editor) like(t ir.Type) ir.Value {
	same := slices.DeleteFunc(slices.Clone(e.values), func(v ir.Value) bool { return v.Type() != t })
	if len(same) == 0 || e.IntN(10) == 0 {
		return e.value()
	}
	return pick(e, same...)
}

func (e *editor) keep(v ir.Value) { e.values = append(e.values, v) }

func (e *editor) typ() ir.Type {
	t, n := e.value().Type(), uint32(e.IntN(6))
	switch e.IntN(14) {
	case 0:
		return e.m.VectorType(t, n)
	case 1:
		return e.m.MatrixType(t, n)
	case 2:
		return e.m.ArrayType(t, n, pick[uint32](e, 0, 0, 16))
	case 3:
		return e.m.StructType("S", ir.Member{Type: t}, ir.Member{Type: e.value().Type()})
	case 4:
		return e.m.IntType(8*n, n%2 == 0)
	case 5:
		return e.m.ImageType(ir.Image{Component: t, Dim: spirv.Dim(n), Arrayed: e.IntN(2) == 0})
	case 6:
		return t.Element()
	case 7:
		return e.m.Type(spirv.Op(e.IntN(40)), e.operands()...)
	}
	return t
}

func (e *editor) operands() (all []any) {
	for range e.IntN(4) {
		all = append(all, pick[any](e, e.value(), e.value(), e.value(), e.IntN(5), "text", spirv.ScopeWorkgroup, e.value().Type(), nil))
	}
	return all
}

// build adds something. Its bodies do so again.
func (e *editor) build(b ir.Builder) {
	x := e.value()
	condition := pick(e, b.Bool(true), b.Bool(false), e.like(e.m.BoolType()))
	body := func() func(ir.Builder) {
		return pick(e, nil, nil, e.build, e.build, ir.Builder.Break, ir.Builder.Continue, func(ir.Builder) { e.edit() })
	}
	switch e.IntN(14) {
	case 0:
		e.keep(b.Op(pick(e, spirv.OpFAdd, spirv.OpIAdd, spirv.OpFMul, spirv.OpBitwiseAnd), x.Type(), x, e.like(x.Type())))
	case 1:
		e.keep(b.Op(spirv.Op(e.IntN(420)), pick(e, e.typ(), ir.Type{}), e.operands()...))
	case 2:
		e.keep(b.Op(spirv.OpCopyObject, x.Type(), x))
	case 3:
		e.keep(b.GLSL(spirv.GLSL(e.IntN(85)), x.Type(), x))
	case 4:
		e.keep(b.Load(x))
	case 5:
		b.Store(x, e.like(x.Type().Element()))
	case 6:
		e.keep(b.Local("local", e.typ()))
	case 7:
		e.keep(pick(e, b.Access, func(v ir.Value, _ ...ir.Value) ir.Value { return b.Extract(v, 1) })(x, b.Uint(uint32(e.IntN(3)))))
	case 8:
		b.If(condition, body(), body())
	case 9:
		b.Loop(func(b ir.Builder) { b.If(condition, ir.Builder.Break, body()); e.build(b) }, body())
	case 10:
		b.Switch(pick(e, b.Int(1), x), []ir.Case{{Value: 1, Body: body()}, {Value: uint64(e.IntN(4)), Body: body()}}, body())
	case 11:
		b.If(condition, pick(e, func(b ir.Builder) { b.Return() }, func(b ir.Builder) { b.Op(spirv.OpKill, ir.Type{}) }), nil)
	case 12:
		f, _ := e.op().Function()
		var arguments []ir.Value
		for _, parameter := range f.Parameters() {
			arguments = append(arguments, e.like(parameter.Type()))
		}
		e.keep(b.Call(f, arguments...))
	case 13:
		e.keep(b.Sample(x, e.value(), e.imageOperand(b)))
	}
}

func (e *editor) imageOperand(b ir.Builder) ir.ImageOperand {
	return pick(e, ir.Lod(b.Float(1)), ir.Bias(b.Float(1)), ir.Lod(e.value()), ir.Grad(e.value(), e.value()), ir.ImageOperand{Bit: 1 << e.IntN(17)})
}

func (e *editor) edit() {
	op, kind := e.inFunction(), e.IntN(14)
	e.log = append(e.log, fmt.Sprint(kind, " at ", op))
	switch kind {
	case 0:
		pick(e, op, e.op()).Erase()
	case 1:
		op = pick(e, op, op, e.op())
		op.SetOperand(pick(e, 0, 1, len(op.Operands())-1), e.like(pick(e, op.Operands()...).Type()))
	case 2:
		v := e.value()
		v.ReplaceAllUsesWith(e.like(v.Type()))
	case 3:
		for op := range e.m.Ops() {
			if image, ok := op.AsImageOp(); ok && e.IntN(2) == 0 {
				image.Remove(1 << e.IntN(8))
				image.Set(e.imageOperand(ir.Before(op)))
			}
		}
	case 4:
		e.keep(e.m.Variable("global", pick(e, spirv.StorageClassPrivate, spirv.StorageClass(e.IntN(13))), e.typ()))
	case 5:
		e.value().Decorate(spirv.Decoration(e.IntN(45)), pick(e, nil, []any{e.IntN(4)}, e.operands())...)
	case 6:
		f := e.m.Function("added", pick(e, e.m.VoidType(), e.typ()), e.typ())
		e.ops, e.values = append(e.ops, f.Op), append(e.values, f.Parameters()...)
		e.build(f.Body())
	case 7:
		e.keep(pick(e, e.m.Op(spirv.OpUndef, e.typ()), e.m.Op(spirv.OpConstantNull, e.typ())))
	case 8:
		pick(e, e.m.Deduce, func() { e.m.SetVersion(1, e.IntN(8)) }, func() { e.m.SetCapabilities(); e.m.Deduce() })()
	case 9:
		e.build(ir.After(op))
	default:
		e.build(ir.Before(op))
	}
}

// samples returns the conformance shaders that need no compiler and are valid, as binaries.
func samples(t *testing.T) (binaries [][]byte) {
	t.Helper()
	paths, _ := filepath.Glob("../conformance/corpus/*/*.spvasm")
	for _, path := range append(paths, "../examples/shade.frag.spv") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if result, err := spvkit.Convert(text, spvkit.Options{To: spvkit.Binary}); err == nil && len(result.Output) < 8<<10 {
			binaries = append(binaries, result.Output)
		}
	}
	if len(binaries) < 20 {
		t.Fatalf("only %d samples", len(binaries))
	}
	return binaries
}

// validate has the program that SPIRV_VAL names, if any, judge a binary too.
func validate(binary []byte) error {
	if _, err := spvkit.Convert(binary, spvkit.Options{To: spvkit.Binary}); err != nil || os.Getenv("SPIRV_VAL") == "" {
		return err
	}
	command := exec.Command(os.Getenv("SPIRV_VAL"), "--scalar-block-layout", "-")
	command.Stdin = bytes.NewReader(binary)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func TestRandomEdits(t *testing.T) {
	inputs := slices.DeleteFunc(samples(t), func(input []byte) bool { return validate(input) != nil })
	foreign, valid := ir.NewModule(), uint64(0)
	for seed := range *seeds {
		e := &editor{Rand: rand.New(rand.NewPCG(seed, 0))}
		e.m = parse(t, pick(e, inputs...))
		e.ops = slices.Collect(e.m.Ops())
		for _, op := range e.ops {
			e.values = append(e.values, op.Results()...)
		}
		e.ops, e.values = append(e.ops, ir.Op{}), append(e.values, ir.Value{}, foreign.Constant(foreign.BoolType(), 1))
		for range 1 + e.IntN(3) {
			e.edit()
		}
		result, err := spvkit.Emit(t.Context(), e.m, spvkit.Options{To: spvkit.Binary})
		if err == nil {
			valid++
			err = validate(result.Output)
		} else if errors.Is(err, spvkit.ErrInvalid) || errors.Is(err, spvkit.ErrUnsupported) {
			err = nil
		}
		if err != nil {
			t.Errorf("seed %d, edits %q: %v", seed, e.log, err)
		}
	}
	if t.Logf("%d of %d are valid", valid, *seeds); valid < *seeds/10 || valid > *seeds*9/10 {
		t.Error("the edits are too one-sided to show anything")
	}
}

func parse(t *testing.T, input []byte) *ir.Module {
	t.Helper()
	m, err := spvkit.Parse(t.Context(), input, spvkit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestDeduceRestoresWhatIsStripped(t *testing.T) {
	for i, input := range samples(t) {
		if validate(input) != nil {
			continue
		}
		m := parse(t, input)
		m.SetCapabilities(spirv.CapabilityShader)
		m.SetExtensions()
		m.Deduce()
		result, err := spvkit.Emit(t.Context(), m, spvkit.Options{To: spvkit.Binary})
		if err == nil {
			err = validate(result.Output)
		}
		if err != nil {
			t.Errorf("sample %d: %v", i, err)
		}
	}
}
