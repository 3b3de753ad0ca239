package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/input"
)

const wgslCategory = "WGSL"

// listFlags are the flags of WGSL translation that may be given many times.
var listFlags = [...]struct {
	name, usage string
	add         func(o *spvkit.WGSLOptions, value string) error
}{
	{"spec", "fix a specialization constant: `ID=VALUE`",
		func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Spec, v, parseNumber, parseText) }},
	{"array-size", "give a length to an unsized array of resources: `SET.BINDING=N`",
		func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.ArraySizes, v, parseSlot, parseLength) }},
	{"layers", "say how many layers a multisampled array has: `SET.BINDING=N`",
		func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Layers, v, parseSlot, parseLength) }},
	{"depth-texture", "declare the texture at `SET.BINDING` as a depth texture, or with \"declared\" each whose type says so",
		func(o *spvkit.WGSLOptions, v string) error {
			if v == "declared" {
				o.DeclaredDepth = true
				return nil
			}
			return addSlot(&o.DepthTextures, v)
		}},
	{"unfilterable", "declare that the texture at `SET.BINDING` cannot be filtered",
		func(o *spvkit.WGSLOptions, v string) error { return addSlot(&o.Unfilterable, v) }},
	{"storage-format", "set the format of a storage image or a texel buffer: `SET.BINDING=FORMAT`",
		func(o *spvkit.WGSLOptions, v string) error {
			return addPair(&o.StorageFormats, v, parseSlot, parseText)
		}},
	{"read-write", "declare the buffer or storage image at `SET.BINDING` writable, or with \"all\" every storage buffer",
		func(o *spvkit.WGSLOptions, v string) error {
			if v == "all" {
				o.AllReadWrite = true
				return nil
			}
			return addSlot(&o.ReadWrite, v)
		}},
	{"alias", "make one binding, the second, of two at which the host binds the same range: `SET.BINDING=SET.BINDING`",
		func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Aliases, v, parseSlot, parseSlot) }},
	{"sampler", "state a sampler as Vulkan would create it: `SET.BINDING=KEY:VALUE,...`",
		func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Samplers, v, parseSlot, parseText) }},
	{"dynamic-offset", "bind a buffer with a dynamic offset: `SET.BINDING`, push or draw",
		func(o *spvkit.WGSLOptions, v string) error {
			source, err := parseSource(v)
			put(&o.DynamicOffsets, source, true)
			return err
		}},
	{"bindings", "read a value of --bind from each line of `FILE`", addBindingsFile},
	{"bind", "move a binding: `SOURCE=GROUP.BINDING`, with a source like 0.1, 0.1[2], 0.1:sampler, 0.1:comparison, push or draw", addBinding},
	{"group", "move a whole descriptor set: `SET=GROUP`",
		func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Groups, v, parseNumber, parseNumber) }},
	{"added-group", "put the bindings that are added for a set into another group: `SET=GROUP`",
		func(o *spvkit.WGSLOptions, v string) error {
			return addPair(&o.AddedGroups, v, parseNumber, parseNumber)
		}},
}

// wgslFlags holds the values of the flags of WGSL translation.
type wgslFlags struct {
	direct     spvkit.WGSLOptions
	pipeline   bool
	push, draw string
	lists      [len(listFlags)][]string
}

func (w *wgslFlags) flags() []cli.Flag {
	o := &w.direct
	flags := []cli.Flag{
		&cli.BoolFlag{Category: wgslCategory, Name: "layout", Destination: &o.Layout, Usage: "also write the layout file, as OUTPUT.json"},
		&cli.BoolFlag{Category: wgslCategory, Name: "pipeline", Destination: &w.pipeline, Usage: "translate the inputs as stages that share bind groups, so that they agree"},
		&cli.StringFlag{Category: wgslCategory, Name: "entry", Destination: &o.Entry, Usage: "translate only the entry point `NAME`"},
		&cli.BoolFlag{Category: wgslCategory, Name: "lossy", Destination: &o.Lossy, Usage: "allow the documented approximations, each with a warning"},
		&cli.BoolFlag{Category: wgslCategory, Name: "flip-y", Destination: &o.FlipY, Usage: "negate the Y of the position that a vertex shader writes"},
		&cli.StringFlag{Category: wgslCategory, Name: "push-constants", Destination: &w.push, Value: "uniform", Usage: "turn push constants into `KIND`: uniform or immediate"},
		&cli.StringFlag{Category: wgslCategory, Name: "draw-parameters", Destination: &w.draw, Value: "uniform", Usage: "take base vertex, base instance and draw index from `KIND`: a uniform buffer, or zero"},
		&cli.Uint32Flag{Category: wgslCategory, Name: "sampler-base", Destination: &o.SamplerBase, Value: 150, Usage: "number the added samplers from `N`"},
		&cli.Uint32Flag{Category: wgslCategory, Name: "comparison-base", Destination: &o.ComparisonBase, Value: 300, Usage: "number the comparison twins from `N`"},
		&cli.Uint32Flag{Category: wgslCategory, Name: "element-base", Destination: &o.ElementBase, Value: 450, Usage: "number the elements of resource arrays from `N`"},
	}
	for i, f := range listFlags {
		flags = append(flags, &cli.StringSliceFlag{Category: wgslCategory, Name: f.name, Destination: &w.lists[i], Usage: f.usage})
	}
	return flags
}

func refuseWGSLFlags(command *cli.Command) error {
	for _, flag := range command.Flags {
		if f, ok := flag.(cli.CategorizableFlag); ok && f.GetCategory() == wgslCategory && flag.IsSet() {
			return usagef("--%s is for WGSL output only", flag.Names()[0])
		}
	}
	return nil
}

func (w *wgslFlags) options() (spvkit.WGSLOptions, error) {
	o, push := w.direct, w.push
	o.Immediates = push == "immediate"
	if push != "uniform" && push != "immediate" {
		return o, usagef("--push-constants is uniform or immediate, not %q", push)
	}
	if o.ZeroDrawParameters = w.draw == "zero"; w.draw != "uniform" && w.draw != "zero" {
		return o, usagef("--draw-parameters is uniform or zero, not %q", w.draw)
	}
	if min(o.SamplerBase, o.ComparisonBase, o.ElementBase) == 0 {
		return o, usagef("--sampler-base, --comparison-base and --element-base must be above zero")
	}
	for i, f := range listFlags {
		for _, value := range w.lists[i] {
			if err := f.add(&o, value); err != nil {
				return o, usagef("--%s %s: %v", f.name, value, err)
			}
		}
	}
	return o, nil
}

func put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}

// addPair adds "KEY=VALUE" to a table.
func addPair[K comparable, V any](table *map[K]V, text string, parseKey func(string) (K, error), parseValue func(string) (V, error)) error {
	left, right, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("expected = and a value after it")
	}
	key, err := parseKey(strings.TrimSpace(left))
	if err != nil {
		return err
	}
	value, err := parseValue(strings.TrimSpace(right))
	put(table, key, value)
	return err
}

func addSlot(table *map[spvkit.Slot]bool, text string) error {
	slot, err := parseSlot(text)
	put(table, slot, true)
	return err
}

func addBinding(o *spvkit.WGSLOptions, text string) error {
	return addPair(&o.Bindings, text, parseSource, parseSlot)
}

func addBindingsFile(o *spvkit.WGSLOptions, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return withoutPath(err)
	}
	for i, line := range strings.Split(string(input.Text(data)), "\n") {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) == "" {
			continue
		}
		if err := addBinding(o, line); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}

func parseText(text string) (string, error) {
	if text == "" {
		return "", errors.New("expected a value after =")
	}
	return text, nil
}

func parseNumber(text string) (uint32, error) {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("expected a number, not %q", text)
	}
	return uint32(n), nil
}

func parseLength(text string) (uint32, error) {
	n, err := parseNumber(text)
	if err == nil && n == 0 {
		err = errors.New("the length must be at least 1")
	}
	return n, err
}

func parseSlot(text string) (spvkit.Slot, error) {
	left, right, _ := strings.Cut(text, ".")
	set, setErr := parseNumber(left)
	binding, bindingErr := parseNumber(right)
	if setErr != nil || bindingErr != nil {
		return spvkit.Slot{}, fmt.Errorf("expected two numbers like 0.1, not %q", text)
	}
	return spvkit.Slot{Set: set, Binding: binding}, nil
}

// parseSource reads "push", "draw", or SET.BINDING with an optional [ELEMENT] and :ROLE.
func parseSource(text string) (source spvkit.Source, err error) {
	if text == "push" || text == "draw" {
		return spvkit.Source{PushConstants: text == "push", DrawParameters: text == "draw"}, nil
	}
	text, role, hasRole := strings.Cut(text, ":")
	switch {
	case role == "sampler":
		source.Role = spvkit.RoleSampler
	case role == "comparison":
		source.Role = spvkit.RoleComparison
	case role == "nearest":
		source.Role = spvkit.RoleNearest
	case hasRole:
		return source, fmt.Errorf("the role is sampler, comparison or nearest, not %q", role)
	}
	if rest, ok := strings.CutSuffix(text, "]"); ok {
		var element string
		text, element, _ = strings.Cut(rest, "[")
		if source.Element, err = parseNumber(element); err != nil {
			return source, err
		}
	}
	source.Slot, err = parseSlot(text)
	return source, err
}
