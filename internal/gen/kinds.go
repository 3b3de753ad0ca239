package main

import (
	"cmp"
	"fmt"
	"slices"
)

func writeKinds(f *file) {
	var constants, infos file
	for i := range sets {
		s := &sets[i]
		for _, k := range s.Kinds {
			constants.linef("%s", s.kindName(k.Name))
			infos.linef("%s: {Name: %q, Category: Category%s%s, Enumerants: []Enumerant{", s.kindName(k.Name), k.Name, k.Category, digestFields(k))
			slices.SortStableFunc(k.Enumerants, func(a, b enumerant) int { return cmp.Compare(a.Value, b.Value) })
			for _, e := range k.Enumerants {
				aliases := ""
				if len(e.Aliases) > 0 {
					aliases = fmt.Sprintf(", Aliases: %#v", e.Aliases)
				}
				infos.linef("{Name: %q, Value: %d%s%s%s},", e.Name, e.Value, aliases,
					operandsField("Parameters", s, e.Parameters), availabilityField(e.availability))
			}
			infos.linef("}},")
		}
	}
	f.linef("// The operand kinds.\nconst (\nKindNone Kind = iota\n%sNumKinds\n)", &constants)
	for _, k := range sets[0].Kinds {
		if len(k.Enumerants) > 0 {
			f.linef("")
			writeEnum(f, k, "")
		}
	}
	f.linef("\nvar kindInfos = [NumKinds]KindInfo{\n%s}", &infos)
}

// writeEnum finds the names of the values in the package that qualifier names.
func writeEnum(f *file, k kind, qualifier string) {
	f.linef("type %s uint32\n\nfunc (v %[1]s) String() string { return %[2]sKind%[1]s.Format(uint32(v)) }\n\nconst (", k.Name, qualifier)
	for _, e := range k.Enumerants {
		for _, name := range append([]string{e.Name}, e.Aliases...) {
			f.linef("%s%s %[1]s = %[3]d", k.Name, name, e.Value)
		}
	}
	f.linef(")")
}

// digestFields sums up the enumerants below 64 in the sets of spirv.KindInfo.
func digestFields(k kind) string {
	var alone, basic uint64
	for _, e := range k.Enumerants {
		bit := uint64(1) << e.Value
		if len(e.Parameters) == 0 {
			alone |= bit
		}
		inShaders := len(e.Capabilities) == 0 || slices.Contains(e.Capabilities, "Shader") || slices.Contains(e.Capabilities, "Matrix")
		if inShaders && cmp.Or(e.Version, "1.0") == "1.0" && e.LastVersion == "" {
			basic |= bit
		}
	}
	if len(k.Enumerants) == 0 {
		return ""
	}
	return fmt.Sprintf(", alone: %#x, basic: %#x", alone, basic)
}
