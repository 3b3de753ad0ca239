package convert

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/mlir/spell"
	"github.com/spvkit/spvkit/internal/spirv"
)

// KeepModule erases every spirv.module of the text form but one. The choice is its name, with or without
// "@", or its number in the order of the text, from 1. It may be empty if there is only one.
// What stands around the module stays, since passes look there for its target environment.
func KeepModule(m *ir.Module, choice string) error {
	modules := spirvModules(m)
	kept, err := choose(m, modules, choice)
	if err != nil {
		return err
	}
	for _, module := range slices.Backward(modules) {
		if module != kept {
			m.Erase(module)
		}
	}
	return nil
}

// chooseRoot makes the one spirv.module the root, and erases what stands around it.
func chooseRoot(m *ir.Module) error {
	module, err := choose(m, spirvModules(m), "")
	if err == nil && module != m.Root {
		m.Detach(module)
		m.Erase(m.Root)
		m.Root = module
	}
	m.Carried = ir.Carried{}
	return err
}

// spirvModules returns the outermost spirv.module ops.
func spirvModules(m *ir.Module) (modules []ir.Op) {
	var visit func(op ir.Op)
	visit = func(op ir.Op) {
		if m.Code(op) == spirv.OpModule {
			modules = append(modules, op)
			return
		}
		for b := range m.Blocks(op) {
			for inner := range m.Ops(b) {
				visit(inner)
			}
		}
	}
	visit(m.Root)
	return modules
}

func choose(m *ir.Module, modules []ir.Op, choice string) (ir.Op, error) {
	refuse := func(at ir.Op, format string, args ...any) (ir.Op, error) {
		return 0, diag.Errorf(diag.Invalid, m.Pos(at), format, args...)
	}
	name := strings.TrimPrefix(choice, "@")
	named := slices.DeleteFunc(slices.Clone(modules), func(op ir.Op) bool { return name == "" || m.Name(op) != name })
	number, _ := strconv.Atoi(choice)
	switch {
	case len(modules) == 0 && m.MayHave(spirv.OpForeign):
		return refuse(m.Root, "the text has no spirv.module; lower its kernels first, as with mlir-opt --convert-gpu-to-spirv")
	case len(modules) == 0:
		return refuse(m.Root, "the text has no spirv.module; put the functions and globals in one")
	case choice == "" && len(modules) == 1:
		return modules[0], nil
	case choice == "":
		return refuse(modules[1], "the text has %d spirv.module ops; choose one with --module: %s", len(modules), listModules(m, modules))
	case number >= 1 && number <= len(modules):
		return modules[number-1], nil
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return refuse(named[1], "%d spirv.module ops have the name %q; choose one by its number: %s", len(named), name, listModules(m, modules))
	}
	return refuse(m.Root, "the text has no spirv.module %q; it has: %s", choice, listModules(m, modules))
}

// listModules names each module, by number if its name does not tell it from the others.
func listModules(m *ir.Module, modules []ir.Op) string {
	const most = 100
	count := map[string]int{}
	for _, module := range modules {
		count[m.Name(module)]++
	}
	var names []string
	for i, module := range modules[:min(len(modules), most)] {
		number, name := strconv.Itoa(i+1), m.Name(module)
		switch {
		case name == "":
			names = append(names, number+" (unnamed)")
		case count[name] > 1:
			names = append(names, number+" ("+string(spell.AppendSymbol(nil, name))+")")
		default:
			names = append(names, string(spell.AppendSymbol(nil, name)))
		}
	}
	if len(modules) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
