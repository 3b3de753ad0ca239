package debuginfo

import (
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/validate/listing"
)

// reflectionVersions has the number of the last instruction of each version of NonSemantic.ClspvReflection.
var reflectionVersions = [...]uint16{24, 25, 33, 35, 41, 42}

func (c *checker) reflection(in *inst) {
	imported := c.Ref(in, 0)
	if v := version(imported); v >= 1 && v <= len(reflectionVersions) {
		c.Need(in.Sub.Info().Code <= reflectionVersions[v-1] && (in.Sub.String() != "Kernel" || v >= 5 || len(in.Args) == 4),
			"version %d of its set does not have it, or not with these operands", v)
	}
	for name, def := range c.operands(in) {
		switch name {
		case "Name", "Type Name", "Attributes", "Data", "FormatString":
			c.Need(def.Op == spirv.OpString, "its operand %s must be an OpString", name)
		case "Kernel", "Decl", "ArgInfo":
			want := "Kernel"
			if name == "ArgInfo" {
				want = "ArgumentInfo"
			}
			c.Need(in.Sub.String() == "Kernel" || def.Sub.String() == want && c.Ref(def, 0) == imported, "its operand %s must be a %s of the same import", name, want)
		case "Variable":
		default:
			c.Need(isWord(def), "its operand %s must be an OpConstant of u32", name)
		}
	}
	if in.Sub.String() == "Kernel" {
		c.Spend(len(c.Ref(in, 3).Args))
		c.kernel(c.Ref(in, 2), c.Ref(in, 3).Text(0))
	}
}

func (c *checker) kernel(function *inst, name string) {
	if c.entryPoints == nil {
		c.entryPoints = map[*inst][]*listing.Entry{}
		for _, e := range c.Entries {
			c.entryPoints[e.Function] = append(c.entryPoints[e.Function], e)
		}
	}
	named, compute := false, true
	for _, e := range c.entryPoints[function] {
		c.Spend(1)
		named, compute = named || e.Name == name, compute && e.In(listing.Compute)
	}
	c.Need(named && compute, "%s must be a compute shader's entry point with the name %s", function, listing.Quote(name))
}
