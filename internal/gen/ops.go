package main

import (
	"fmt"
	"slices"
	"strings"
)

// namedOp is a row of the table that finds an op by name.
type namedOp struct {
	name string
	op   int
}

func writeOps(f *file) {
	var constants, infos, setRows, nameRows file
	op := 1
	for i := range sets {
		s := &sets[i]
		slices.SortStableFunc(s.Instructions, func(a, b instruction) int { return a.Opcode - b.Opcode })
		var names []namedOp
		first := op
		for _, in := range s.Instructions {
			if s.opPrefix != "" {
				constants.linef("%s%s Op = %d", s.opPrefix, camel(strings.TrimPrefix(in.Name, "Op")), op)
			}
			infos.linef("%d: {%s},", op, opFields(s, in))
			for _, name := range append([]string{in.Name}, in.Aliases...) {
				names = append(names, namedOp{name, op})
			}
			op++
		}
		slices.SortFunc(names, func(a, b namedOp) int { return strings.Compare(a.name, b.name) })
		setRows.linef("Set%s: {importName: %q, first: %d, end: %d},", s.name, s.importName, first, op)
		nameRows.linef("Set%s: {", s.name)
		for row := range slices.Chunk(names, 4) {
			nameRows.linef("%s,", join(row, func(n namedOp) string { return fmt.Sprintf("{%q, %d}", n.name, n.op) }))
		}
		nameRows.linef("},")
	}

	f.linef("// The instruction sets.\nconst (\nSetUnknown Set = iota")
	for _, s := range sets {
		f.linef("Set%s", s.name)
	}
	f.linef(")\n\n// The instructions of the core set, GLSL.std.450 and OpenCL.std.\nconst (\n%s\nendOfGrammar Op = %d\n)", &constants, op)
	f.linef("\nvar opInfos = [endOfGrammar]OpInfo{\n%s}", &infos)
	f.linef("\nvar setInfos = [...]setInfo{\n%s}", &setRows)
	f.linef("\n// opsByName is apart from setInfos, so that only a program that reads text links it.\nvar opsByName = [...][]namedOp{\n%s}", &nameRows)

	f.linef("\nvar coreOps = [...]Op{")
	for row := range slices.Chunk(sets[0].Instructions, 4) {
		f.linef("%s,", join(row, func(in instruction) string { return fmt.Sprintf("%d: %s", in.Opcode, in.Name) }))
	}
	f.linef("}")
}

func opFields(s *set, in instruction) string {
	fields := fmt.Sprintf("Name: %q, Set: Set%s, Code: %d", in.Name, s.name, in.Opcode)
	if class := camel(strings.TrimPrefix(in.Class, "@")); s.name == "Core" {
		fields += ", Class: Class" + class
	}
	operands := in.Operands
	for _, prefix := range [][2]string{{"IdResultType", "HasType"}, {"IdResult", "HasResult"}} {
		has := len(operands) > 0 && operands[0].Kind == prefix[0]
		if has {
			operands = operands[1:]
		}
		if has || s.name != "Core" {
			fields += ", " + prefix[1] + ": true"
		}
	}
	ids := 0
	for ids < len(operands) && strings.HasPrefix(operands[ids].Kind, "Id") && operands[ids].Quantifier == "" {
		ids++
	}
	if ids > 0 {
		fields += fmt.Sprintf(", LeadingIDs: %d", ids)
	}
	return fields + operandsField("Operands", s, operands) + availabilityField(in.availability)
}

func operandsField(field string, s *set, operands []operand) string {
	if len(operands) == 0 {
		return ""
	}
	return fmt.Sprintf(", %s: []Operand{%s}", field, join(operands, func(o operand) string {
		quantifier := map[string]string{"": "One", "?": "Optional", "*": "Variadic"}[o.Quantifier]
		name, _, _ := strings.Cut(strings.ReplaceAll(o.Name, "'", ""), ",")
		return fmt.Sprintf("{%s, %s, %q}", s.kindName(o.Kind), quantifier, name)
	}))
}

func availabilityField(a availability) string {
	var fields []string
	for _, v := range [][2]string{{"Version", a.Version}, {"LastVersion", a.LastVersion}} {
		switch {
		case v[1] == "None":
			fields = append(fields, v[0]+": VersionNone")
		case v[1] != "" && v != [2]string{"Version", "1.0"}:
			fields = append(fields, v[0]+": Version1_"+strings.TrimPrefix(v[1], "1."))
		}
	}
	if len(a.Capabilities) > 0 {
		fields = append(fields, "Capabilities: []Capability{"+join(a.Capabilities, func(c string) string { return "Capability" + c })+"}")
	}
	if len(a.Extensions) > 0 {
		fields = append(fields, fmt.Sprintf("Extensions: %#v", a.Extensions))
	}
	if len(fields) == 0 {
		return ""
	}
	return ", Availability: Availability{" + strings.Join(fields, ", ") + "}"
}

func join[T any](items []T, text func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = text(item)
	}
	return strings.Join(parts, ", ")
}

// camel turns "fmax_common" or "Control-Flow" into one capitalized word.
func camel(name string) string {
	var out string
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' }) {
		out += strings.ToUpper(part[:1]) + part[1:]
	}
	return out
}
