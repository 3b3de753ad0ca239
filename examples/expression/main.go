// Command expression compiles a formula of x to a kernel that applies it to each float of the buffer at set 0, binding 0.
// It writes the binary to standard output, or with -wgsl the WGSL:
//
//	go run ./examples/expression -wgsl 'sqrt(x*x + 1) - power(sin(x), 3)'
package main

import (
	"context"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"strconv"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/ir"
	"github.com/spvkit/spvkit/spirv"
)

var (
	operators = map[token.Token]spirv.Op{token.ADD: spirv.OpFAdd, token.SUB: spirv.OpFSub, token.MUL: spirv.OpFMul, token.QUO: spirv.OpFDiv}
	functions = map[string]spirv.GLSL{"abs": spirv.GLSLFAbs, "sqrt": spirv.GLSLSqrt, "exp": spirv.GLSLExp, "sin": spirv.GLSLSin, "min": spirv.GLSLFMin, "max": spirv.GLSLFMax}
)

// compile adds the ops of a formula. spvkit itself reports a call with the wrong number of arguments.
func compile(b ir.Builder, formula ast.Expr, x ir.Value) ir.Value {
	switch e := formula.(type) {
	case *ast.ParenExpr:
		return compile(b, e.X, x)
	case *ast.Ident:
		if e.Name == "x" {
			return x
		}
	case *ast.BasicLit:
		if number, err := strconv.ParseFloat(e.Value, 32); err == nil {
			return b.Float(float32(number))
		}
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return b.Op(spirv.OpFNegate, x.Type(), compile(b, e.X, x))
		}
	case *ast.BinaryExpr:
		if code, ok := operators[e.Op]; ok {
			return b.Op(code, x.Type(), compile(b, e.X, x), compile(b, e.Y, x))
		}
	case *ast.CallExpr:
		var arguments []ir.Value
		for _, argument := range e.Args {
			arguments = append(arguments, compile(b, argument, x))
		}
		if code, ok := functions[types.ExprString(e.Fun)]; ok {
			return b.GLSL(code, x.Type(), arguments...)
		} else if types.ExprString(e.Fun) == "power" && len(arguments) == 2 {
			return power(b, arguments[0], arguments[1])
		}
	}
	log.Fatalf("cannot compile %s", types.ExprString(formula))
	return ir.Value{}
}

// power multiplies in a loop, so the base may be negative.
func power(b ir.Builder, base, times ir.Value) ir.Value {
	float := base.Type()
	product, count := b.Local("product", float), b.Local("count", float)
	b.Store(product, b.Float(1))
	b.Store(count, b.Float(0))
	b.Loop(func(b ir.Builder) {
		b.If(b.Op(spirv.OpFOrdGreaterThanEqual, b.Module().BoolType(), b.Load(count), times), ir.Builder.Break, nil)
		b.Store(product, b.Op(spirv.OpFMul, float, b.Load(product), base))
	}, func(b ir.Builder) {
		b.Store(count, b.Op(spirv.OpFAdd, float, b.Load(count), b.Float(1)))
	})
	return b.Load(product)
}

func kernel(formula ast.Expr) *ir.Module {
	m := ir.NewModule()
	float, index := m.FloatType(32), m.IntType(32, false)
	block := m.StructType("Numbers", ir.Member{Name: "values", Type: m.RuntimeArrayType(float, 4)})
	block.Decorate(spirv.DecorationBlock).DecorateMember(0, spirv.DecorationOffset, 0)
	numbers := m.Variable("numbers", spirv.StorageClassStorageBuffer, block).Bind(0, 0)
	id := m.Variable("id", spirv.StorageClassInput, m.VectorType(index, 3)).Decorate(spirv.DecorationBuiltIn, spirv.BuiltInGlobalInvocationId)

	apply := m.Function("main", m.VoidType())
	apply.EntryPoint(spirv.ExecutionModelGLCompute, "main")
	apply.Mode(spirv.ExecutionModeLocalSize, 64, 1, 1)
	b := apply.Body()
	i := b.Extract(b.Load(id), 0)
	b.If(b.Op(spirv.OpULessThan, m.BoolType(), i, b.Op(spirv.OpArrayLength, index, numbers, 0)), func(b ir.Builder) {
		place := b.Access(numbers, b.Uint(0), i)
		b.Store(place, compile(b, formula, b.Load(place)))
	}, nil)
	m.Deduce() // SPIR-V 1.0 has storage buffers only with an extension
	return m
}

func main() {
	asWGSL := flag.Bool("wgsl", false, "write WGSL, and not a binary")
	flag.Parse()
	formula, err := parser.ParseExpr(flag.Arg(0))
	if err != nil {
		log.Fatalf("the formula: %v", err)
	}
	options := spvkit.Options{To: spvkit.Binary, Passes: "canonicalize,cse"}
	if *asWGSL {
		options.To = spvkit.WGSL
	}
	result, err := spvkit.Emit(context.Background(), kernel(formula), options)
	if err == nil {
		_, err = os.Stdout.Write(result.Output)
	}
	if err != nil {
		log.Fatal(err)
	}
}
