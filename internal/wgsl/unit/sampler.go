package unit

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Sampler is the state that a host says a sampler has in Vulkan.
type Sampler struct {
	Filter, Mipmap          Filter
	Address                 [3]Address
	Border                  Border
	MinLod, MaxLod, LodBias float32
	Unnormalized            bool
	Reduction               Reduction
	Format                  SampledFormat
}

// The values of a sampler's keys, in the order of their names below.
type (
	Filter    uint8
	Address   uint8
	Border    uint8
	Reduction uint8
	// A SampledFormat is what a sampler must know of its textures' format, and a shader cannot ask.
	SampledFormat uint8
)

// The filters.
const (
	Nearest Filter = iota
	Linear
)

// The address modes.
const (
	Repeat Address = iota
	Mirror
	Edge
	ClampToBorder
	MirrorEdge
)

// The borders.
const (
	Transparent Border = iota
	Black
	White
)

// The reductions.
const (
	Average Reduction = iota
	Least
	Most
)

// UnormDepth is the format against which a reference is clamped to between 0 and 1.
const UnormDepth SampledFormat = 4

// Components returns how many of red, green, blue and alpha a format has.
func (f SampledFormat) Components() int { return max(4-int(f), 1) }

// NoMaxLod is the MaxLod of a sampler that does not limit it. No texture has as many levels.
const NoMaxLod = 32

var (
	filterNames    = []string{"nearest", "linear"}
	addressNames   = []string{"repeat", "mirror", "edge", "border", "mirror-edge"}
	borderNames    = []string{"transparent", "black", "white"}
	formatNames    = []string{"rgba", "rgb", "rg", "r", "depth-unorm"}
	reductionNames = []string{"average", "min", "max"}
)

func (a Address) String() string { return addressNames[a] }

// ParseSampler reads "KEY:VALUE,KEY:VALUE". A later key wins over an earlier one.
func ParseSampler(text string) (Sampler, error) {
	s := Sampler{MaxLod: NoMaxLod}
	for item := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(item, ":")
		if key = strings.TrimSpace(key); key == "" && value == "" {
			continue
		}
		if err := s.set(key, strings.TrimSpace(value)); err != nil {
			return s, err
		}
	}
	if err := s.check(); err != nil || !s.Unnormalized {
		return s, err
	}
	s.MaxLod = 0
	return s, nil
}

// check returns an error for a state that Vulkan forbids.
func (s *Sampler) check() error {
	const unnormalized = "with unnormalized:true, Vulkan needs "
	switch wraps := func(a Address) bool { return a != Edge && a != ClampToBorder }; {
	case s.MaxLod < s.MinLod:
		return fmt.Errorf("max-lod is %g, which is below the min-lod of %g", s.MaxLod, s.MinLod)
	case !s.Unnormalized:
	case s.Mipmap != Nearest:
		return errors.New(unnormalized + "mipmap:nearest")
	case s.MinLod != 0 || s.MaxLod != 0 && s.MaxLod != NoMaxLod:
		return errors.New(unnormalized + "min-lod and max-lod to be 0")
	case slices.ContainsFunc(s.Address[:2], wraps):
		return errors.New(unnormalized + "address-u and address-v to be edge or border")
	}
	return nil
}

// Filters reports whether it takes more than one texel.
func (s *Sampler) Filters() bool { return s.Filter == Linear || s.Mipmap == Linear && s.MaxLod > 0 }

func (s *Sampler) set(key, value string) (err error) {
	switch key {
	case "filter":
		return choose(&s.Filter, key, value, filterNames)
	case "mipmap":
		return choose(&s.Mipmap, key, value, filterNames)
	case "address":
		err = choose(&s.Address[0], key, value, addressNames)
		s.Address[1], s.Address[2] = s.Address[0], s.Address[0]
		return err
	case "address-u", "address-v", "address-w":
		return choose(&s.Address[key[len(key)-1]-'u'], key, value, addressNames)
	case "border":
		return choose(&s.Border, key, value, borderNames)
	case "reduction":
		return choose(&s.Reduction, key, value, reductionNames)
	case "format":
		return choose(&s.Format, key, value, formatNames)
	case "unnormalized":
		var truth uint8
		err = choose(&truth, key, value, []string{"false", "true"})
		s.Unnormalized = truth == 1
		return err
	}
	number := map[string]*float32{"min-lod": &s.MinLod, "max-lod": &s.MaxLod, "lod-bias": &s.LodBias}[key]
	if number == nil {
		return fmt.Errorf("a sampler has no key %q; the keys are filter, mipmap, address, address-u, address-v, address-w, border, min-lod, max-lod, lod-bias, unnormalized, reduction and format", key)
	}
	x, err := strconv.ParseFloat(value, 32)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("%s takes a number, not %q", key, value)
	}
	*number = float32(max(min(x, NoMaxLod), -NoMaxLod))
	return nil
}

func choose[T ~uint8](field *T, key, value string, names []string) error {
	i := slices.Index(names, value)
	if i < 0 {
		return fmt.Errorf("%s is one of %s, not %q", key, strings.Join(names, ", "), value)
	}
	*field = T(i)
	return nil
}
