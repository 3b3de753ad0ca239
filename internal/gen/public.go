package main

// writePublic writes the constants of the public package, which have the specification's numbers.
func writePublic(f *file) {
	core, glsl := &sets[0], &sets[1]
	f.linef("import grammar %q\n\n// The instructions.\nconst (", "github.com/spvkit/spvkit/internal/spirv")
	for _, in := range core.Instructions {
		for _, name := range append([]string{in.Name}, in.Aliases...) {
			f.linef("%s Op = %d", name, in.Opcode)
		}
	}
	f.linef(")\n\n// The instructions of GLSL.std.450.\nconst (")
	for _, in := range glsl.Instructions {
		f.linef("GLSL%s GLSL = %d", in.Name, in.Opcode)
	}
	f.linef(")")
	for _, k := range core.Kinds {
		if len(k.Enumerants) > 0 {
			f.linef("\n// %s is the operand kind of that name in the specification.", k.Name)
			writeEnum(f, k, "grammar.")
		}
	}
}
