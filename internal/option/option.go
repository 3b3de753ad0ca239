// Package option reads options that are given as text. The command, the npm package and the C library
// share it, so an option has one name and one syntax in all of them. It assumes nothing of the text.
package option

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spvkit/spvkit"
)

// A Kind says how many values an option takes.
type Kind uint8

// The kinds.
const (
	Switch Kind = iota // none
	Single
	List
)

// An Option sets a part of T.
type Option[T any] struct {
	Name           string
	Kind           Kind
	Usage, Default string // for the command's help
	Set            func(options *T, value string) error
}

func turnOn[T any](field func(*T) *bool) func(*T, string) error {
	return func(o *T, _ string) error {
		*field(o) = true
		return nil
	}
}

func setBase(field func(*spvkit.WGSLOptions) *uint32) func(*spvkit.WGSLOptions, string) error {
	return func(o *spvkit.WGSLOptions, v string) (err error) {
		if *field(o), err = parseNumber(v); err == nil && *field(o) == 0 {
			err = errors.New("it must be above zero")
		}
		return err
	}
}

// WGSL is the options of a translation to WGSL.
var WGSL = []Option[spvkit.WGSLOptions]{
	{Name: "entry", Kind: Single, Usage: "translate only the entry point `NAME`",
		Set: func(o *spvkit.WGSLOptions, v string) error { o.Entry = v; return nil }},
	{Name: "lossy", Usage: "allow the documented approximations, each with a warning",
		Set: turnOn(func(o *spvkit.WGSLOptions) *bool { return &o.Lossy })},
	{Name: "flip-y", Usage: "negate the Y of the position that a vertex shader writes",
		Set: turnOn(func(o *spvkit.WGSLOptions) *bool { return &o.FlipY })},
	{Name: "minify", Usage: "write the shortest text; entry points and overrides keep their names",
		Set: turnOn(func(o *spvkit.WGSLOptions) *bool { return &o.Minify })},
	{Name: "push-constants", Kind: Single, Default: "uniform", Usage: "turn push constants into `KIND`: uniform or immediate",
		Set: func(o *spvkit.WGSLOptions, v string) (err error) {
			o.Immediates, err = isSecond(v, "uniform", "immediate")
			return err
		}},
	{Name: "draw-parameters", Kind: Single, Default: "uniform", Usage: "take base vertex, base instance and draw index from `KIND`: a uniform buffer, or zero",
		Set: func(o *spvkit.WGSLOptions, v string) (err error) {
			o.ZeroDrawParameters, err = isSecond(v, "uniform", "zero")
			return err
		}},
	{Name: "sampler-base", Kind: Single, Default: "150", Usage: "number the added samplers from `N`",
		Set: setBase(func(o *spvkit.WGSLOptions) *uint32 { return &o.SamplerBase })},
	{Name: "comparison-base", Kind: Single, Default: "300", Usage: "number the comparison twins from `N`",
		Set: setBase(func(o *spvkit.WGSLOptions) *uint32 { return &o.ComparisonBase })},
	{Name: "element-base", Kind: Single, Default: "450", Usage: "number the elements of resource arrays from `N`",
		Set: setBase(func(o *spvkit.WGSLOptions) *uint32 { return &o.ElementBase })},
	{Name: "spec", Kind: List, Usage: "fix a specialization constant: `ID=VALUE`",
		Set: func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Spec, v, parseNumber, parseText) }},
	{Name: "array-size", Kind: List, Usage: "give a length to an unsized array of resources: `SET.BINDING=N`",
		Set: func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.ArraySizes, v, parseSlot, parseLength) }},
	{Name: "layers", Kind: List, Usage: "say how many layers a multisampled array has: `SET.BINDING=N`",
		Set: func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Layers, v, parseSlot, parseLength) }},
	{Name: "depth-texture", Kind: List, Usage: "declare the texture at `SET.BINDING` as a depth texture, or with \"declared\" each whose type says so",
		Set: func(o *spvkit.WGSLOptions, v string) error {
			if v == "declared" {
				o.DeclaredDepth = true
				return nil
			}
			return addSlot(&o.DepthTextures, v)
		}},
	{Name: "unfilterable", Kind: List, Usage: "declare that the texture at `SET.BINDING` cannot be filtered",
		Set: func(o *spvkit.WGSLOptions, v string) error { return addSlot(&o.Unfilterable, v) }},
	{Name: "storage-format", Kind: List, Usage: "set the format of a storage image or a texel buffer: `SET.BINDING=FORMAT`",
		Set: func(o *spvkit.WGSLOptions, v string) error {
			return addPair(&o.StorageFormats, v, parseSlot, parseText)
		}},
	{Name: "read-write", Kind: List, Usage: "declare the buffer or storage image at `SET.BINDING` writable, or with \"all\" every storage buffer",
		Set: func(o *spvkit.WGSLOptions, v string) error {
			if v == "all" {
				o.AllReadWrite = true
				return nil
			}
			return addSlot(&o.ReadWrite, v)
		}},
	{Name: "alias", Kind: List, Usage: "make one binding, the second, of two at which the host binds the same range: `SET.BINDING=SET.BINDING`",
		Set: func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Aliases, v, parseSlot, parseSlot) }},
	{Name: "sampler", Kind: List, Usage: "state a sampler as Vulkan would create it: `SET.BINDING=KEY:VALUE,...`",
		Set: func(o *spvkit.WGSLOptions, v string) error {
			return addPair(&o.Samplers, v, parseSlot, func(state string) (string, error) { return state, nil })
		}},
	{Name: "dynamic-offset", Kind: List, Usage: "bind a buffer with a dynamic offset: `SET.BINDING`, push or draw",
		Set: func(o *spvkit.WGSLOptions, v string) error {
			source, err := ParseSource(v)
			put(&o.DynamicOffsets, source, true)
			return err
		}},
	{Name: "bind", Kind: List, Usage: "move a binding: `SOURCE=GROUP.BINDING`, with a source like 0.1, 0.1[2], 0.1:sampler, 0.1:comparison, push or draw",
		Set: func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Bindings, v, ParseSource, parseSlot) }},
	{Name: "group", Kind: List, Usage: "move a whole descriptor set: `SET=GROUP`",
		Set: func(o *spvkit.WGSLOptions, v string) error { return addPair(&o.Groups, v, parseNumber, parseNumber) }},
	{Name: "added-group", Kind: List, Usage: "put the bindings that are added for a set into another group: `SET=GROUP`",
		Set: func(o *spvkit.WGSLOptions, v string) error {
			return addPair(&o.AddedGroups, v, parseNumber, parseNumber)
		}},
}

// general is the other options of the library. The command has flags of its own for them.
var general = []Option[spvkit.Options]{
	{Name: "lenient", Set: turnOn(func(o *spvkit.Options) *bool { return &o.Lenient })},
	{Name: "werror", Set: turnOn(func(o *spvkit.Options) *bool { return &o.WarningsAsErrors })},
	{Name: "verify-each", Set: turnOn(func(o *spvkit.Options) *bool { return &o.VerifyEach })},
	{Name: "target-env", Kind: Single, Set: func(o *spvkit.Options, v string) error { o.TargetEnv = v; return nil }},
	{Name: "module", Kind: Single, Set: func(o *spvkit.Options, v string) error { o.Module = v; return nil }},
	{Name: "passes", Kind: Single, Set: func(o *spvkit.Options, v string) error { o.Passes = v; return nil }},
	{Name: "to", Kind: Single, Set: func(o *spvkit.Options, v string) (err error) {
		o.To, err = spvkit.ParseFormat(v)
		return err
	}},
	{Name: "max-input", Kind: Single, Set: func(o *spvkit.Options, v string) error {
		mib, err := parseLength(v)
		o.MaxInputSize = int(min(mib, 2047)) << 20
		return err
	}},
}

// Apply sets one option, which is written NAME or NAME=VALUE.
func Apply(o *spvkit.Options, setting string) error {
	found, err := apply(general, o, setting)
	if !found {
		found, err = apply(WGSL, &o.WGSL, setting)
	}
	if name, _, _ := strings.Cut(setting, "="); !found {
		return fmt.Errorf("there is no option %q", name)
	} else if err != nil {
		return fmt.Errorf("the option %s: %w", setting, err)
	}
	return nil
}

func apply[T any](table []Option[T], o *T, setting string) (found bool, err error) {
	name, value, hasValue := strings.Cut(setting, "=")
	switch i := slices.IndexFunc(table, func(option Option[T]) bool { return option.Name == name }); {
	case i < 0:
		return false, nil
	case hasValue && table[i].Kind == Switch:
		return true, errors.New("it takes no value")
	case !hasValue && table[i].Kind != Switch:
		return true, errors.New("it needs a value")
	default:
		return true, table[i].Set(o, value)
	}
}

// Named returns the option of a translation that has a name, which must exist.
func Named(name string) *Option[spvkit.WGSLOptions] {
	return &WGSL[slices.IndexFunc(WGSL, func(option Option[spvkit.WGSLOptions]) bool { return option.Name == name })]
}
