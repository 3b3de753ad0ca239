package webgpu

import (
	"slices"
	"strconv"
	"strings"
)

// An Encoding is how the bits of a channel stand for a number.
type Encoding uint8

// The encodings.
const (
	Uint Encoding = iota
	Sint
	Unorm
	Snorm
	Float
	Ufloat // a half without its sign and its last bits
)

var encodingNames = []string{"uint", "sint", "unorm", "snorm", "float", "ufloat"}

// A Channel is where one component lies in a texel, in bits from its start.
type Channel struct{ Offset, Width uint32 }

// A TexelLayout is how a texel lies in memory.
type TexelLayout struct {
	Channels []Channel // from red on, as many as there are
	Encoding Encoding
	Size     uint32 // in bytes
}

// Layout reads it from the format's name, which lists the channels from the lowest bits up: "rg11b10ufloat".
func (f TexelFormat) Layout() (layout TexelLayout) {
	const digits = "0123456789"
	var channels [4]Channel
	var count int
	var offset uint32
	rest := f.Name
	for strings.ContainsAny(rest, digits) {
		number := strings.TrimLeft(rest, "rgba")
		after := strings.TrimLeft(number, digits)
		width, _ := strconv.Atoi(number[:len(number)-len(after)])
		for _, letter := range rest[:len(rest)-len(number)] {
			channels[strings.IndexRune("rgba", letter)] = Channel{offset, uint32(width)}
			count, offset = count+1, offset+uint32(width)
		}
		rest = after
	}
	return TexelLayout{channels[:count], Encoding(slices.Index(encodingNames, rest)), offset / 8}
}
