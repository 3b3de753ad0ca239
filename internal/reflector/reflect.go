// Package reflector builds the description that package reflection declares.
//
// It assumes a verified module in the direct form.
package reflector

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/spvkit/spvkit/internal/analysis"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/reflection"
)

type reflector struct {
	m         *ir.Module
	constants analysis.Specializer
	usage     usage
	pairing   pairing

	modes        map[ir.Op][]ir.Op // of each function
	sizeBuiltIn  ir.Value          // the constant that overrides every workgroup size
	pointees     []ir.Type
	pointeeIndex ir.Table[ir.Type, int] // plus one

	budget, depth int
}

// Specialize gives specialization constants the values of --spec as their defaults.
func Specialize(m *ir.Module, values map[uint32]string) error {
	for v := range m.Each(spirv.OpSpecConstant) {
		id, hasID := m.Decorations(v).Word(spirv.DecorationSpecId)
		if text, given := values[id]; hasID && given {
			bits, ok := analysis.ParseSpecValue(m.Info(m.Type(v)), text)
			if !ok {
				return diag.List{m.Diagnose(diag.Error, diag.Unsupported, v, "%q is no value of its type, %s; correct --spec %d", text, m.TypeString(m.Type(v)), id)}
			}
			m.SetBits(v, bits)
		}
	}
	return nil
}

// Of describes a verified module in the direct form. The result shares no memory that m reuses.
func Of(m *ir.Module) (_ *reflection.Module, err error) {
	defer diag.Catch(&err)
	r := reflector{m: m, budget: diag.MaxOutput(m.InputSize), modes: map[ir.Op][]ir.Op{}}
	module := r.requirements()
	var entries, variables []ir.Op
	for op := range m.Ops(m.Body()) {
		switch m.Code(op) {
		case spirv.OpEntryPoint:
			entries = append(entries, op)
		case spirv.OpExecutionMode, spirv.OpExecutionModeId:
			r.modes[m.Arg(op, 0)] = append(r.modes[m.Arg(op, 0)], op)
		case spirv.OpSource:
			module.Source = cmp.Or(module.Source, r.source(op))
		case spirv.OpGlobalVariable, spirv.OpUntypedVariableKHR:
			variables = append(variables, op)
		case spirv.OpSpecConstant:
			if id, ok := m.Decorations(op).Word(spirv.DecorationSpecId); ok {
				module.SpecConstants = append(module.SpecConstants, r.specConstant(id, op))
			}
		case spirv.OpConstantComposite, spirv.OpSpecConstantComposite, spirv.OpConstantCompositeReplicateEXT, spirv.OpSpecConstantCompositeReplicateEXT:
			if builtIn, _ := m.Decorations(op).BuiltIn(); builtIn == spirv.BuiltInWorkgroupSize {
				r.sizeBuiltIn = op
			}
		}
	}
	slices.SortStableFunc(module.SpecConstants, func(a, b reflection.SpecConstant) int { return cmp.Compare(a.ID, b.ID) })
	for _, op := range entries {
		module.EntryPoints = append(module.EntryPoints, r.entryPoint(m.EntryPoint(op)))
	}
	r.resources(&module, variables)
	for i := 0; i < len(r.pointees); i++ { // the list grows meanwhile
		module.Pointees = append(module.Pointees, r.describe(analysis.Layout{Type: r.pointees[i]}, true))
	}
	return &module, nil
}

// spend accounts for one more thing in the result, and its text. A struct is
// spelled out at each use, so a small module could ask for any amount.
func (r *reflector) spend(text int) {
	const bytesPerThing, bytesPerLevel = 200, 32 // about what indented JSON takes
	r.work(bytesPerThing + bytesPerLevel*r.depth + text)
}

func (r *reflector) work(amount int) {
	r.m.Tick()
	if r.budget -= amount; r.budget < 0 {
		diag.Abort(diag.Errorf(diag.Limit, 0, "the description grows too large for the module's size: its structs or entry points repeat too much"))
	}
}

func (r *reflector) requirements() reflection.Module {
	m := r.m
	header := m.Header(m.Root)
	module := reflection.Module{
		Version: header.Version.String(), Generator: header.Generator,
		AddressingModel: spirv.AddressingModel(m.Lit(m.Root, 0)).String(), MemoryModel: spirv.MemoryModel(m.Lit(m.Root, 1)).String(),
		// Empty lists are [] in JSON.
		Capabilities: []string{}, Extensions: append([]string{}, header.Extensions...), EntryPoints: []reflection.EntryPoint{},
		Sets: []reflection.DescriptorSet{}, PushConstants: []reflection.Block{}, SpecConstants: []reflection.SpecConstant{},
	}
	for _, c := range header.Capabilities {
		module.Capabilities = append(module.Capabilities, c.String())
	}
	return module
}

func (r *reflector) source(op ir.Op) *reflection.Source {
	file, _ := spirv.DecodeString(r.m.Lits(r.m.Arg(op, 0)))
	r.spend(len(file))
	return &reflection.Source{Language: spirv.SourceLanguage(r.m.Lit(op, 0)).String(), Version: r.m.Lit(op, 1), File: file}
}

func (r *reflector) specConstant(id uint32, v ir.Value) reflection.SpecConstant {
	info, bits := r.m.Info(r.m.Type(v)), r.m.Bits(v)
	c := reflection.SpecConstant{ID: id, Name: r.m.Name(v), Size: info.Width / 8, Bits: bits, Type: r.describe(analysis.Layout{Type: r.m.Type(v)}, false)}
	switch c.Type.Kind {
	case reflection.KindBool:
		c.Size, c.Default = 4, reflection.Literal(strconv.FormatBool(bits != 0))
	case reflection.KindInt:
		c.Default = reflection.Literal(strconv.FormatInt(ir.SignExtend(bits, info.Width), 10))
	case reflection.KindFloat:
		c.Default = reflection.Literal(strconv.FormatFloat(floatValue(info, bits), 'g', -1, int(max(32, info.Width))))
	default:
		c.Default = reflection.Literal(strconv.FormatUint(bits, 10))
	}
	return c
}

func floatValue(info *ir.TypeInfo, bits uint64) float64 {
	switch info.Encoding {
	case ir.BFloat:
		return analysis.FloatValue(bits<<16, 32)
	case ir.Float8E5M2:
		return analysis.FloatValue(bits<<8, 16)
	case ir.Float8E4M3:
		if bits&0x7f == 0x7f {
			return math.NaN()
		}
		return 256 * analysis.FloatValue(bits&0x80<<8|bits&0x7f<<7, 16) // its bias is 8 less
	}
	return analysis.FloatValue(bits, info.Width)
}

// content returns the type of what a variable holds.
func (r *reflector) content(variable ir.Value) ir.Type {
	if r.m.Code(variable) == spirv.OpUntypedVariableKHR {
		return r.m.Type(r.m.Arg(variable, 0))
	}
	return r.m.Pointee(variable)
}
