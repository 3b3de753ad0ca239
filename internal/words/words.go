// Package words reads and writes the instruction stream of a binary module:
// the header, the byte order and the framing of instructions.
//
// It assumes nothing of the bytes.
package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The indexes of the header's words.
const (
	Magic = iota
	Version
	Generator
	Bound
	Schema
	HeaderSize
)

// IsBinary reports whether data starts with the magic number, in either byte order.
func IsBinary(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == spirv.Magic || binary.BigEndian.Uint32(data) == spirv.Magic)
}

// memory returns the bytes that words are stored in. Copying them is several times as fast as converting each word.
func memory(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// inPlace returns the words that data is, or nil if it is not aligned for them.
func inPlace(data []byte) []uint32 {
	start := unsafe.Pointer(unsafe.SliceData(data))
	if uintptr(start)%4 != 0 {
		return nil
	}
	return unsafe.Slice((*uint32)(start), len(data)/4)
}

// Read returns the words of a module: a header and whole instructions, without any zero
// padding after them. They share the memory of data if they can, so do not change them.
func Read(data []byte) ([]uint32, error) {
	if !IsBinary(data) {
		return nil, diag.Errorf(diag.Invalid, 0, "not a SPIR-V binary: it does not start with the magic number 0x07230203")
	}
	if len(data) < 4*HeaderSize {
		return nil, diag.Errorf(diag.Invalid, 0, "the module is cut short: its header has %d of %d bytes", len(data), 4*HeaderSize)
	}
	all := inPlace(data)
	if all == nil || all[Magic] != spirv.Magic {
		all = make([]uint32, len(data)/4)
		if copy(memory(all), data); all[Magic] != spirv.Magic {
			for i, w := range all {
				all[i] = bits.ReverseBytes32(w)
			}
		}
	}

	at := HeaderSize
	size := 0
	for uint(at) < uint(len(all)) {
		if size = Size(all[at]); size == 0 {
			break
		}
		at += size
	}
	switch {
	case at > len(all):
		at -= size
		return nil, diag.Errorf(diag.Invalid, Pos(at), "the module is cut short: %s has %d of its %d words", name(all[at]), len(all)-at, size)
	case at < len(all) && all[at] != 0:
		return nil, diag.Errorf(diag.Invalid, Pos(at), "%s has a word count of zero", name(all[at]))
	}
	if slices.ContainsFunc(data[4*at:], func(b byte) bool { return b != 0 }) {
		if at == len(all) {
			return nil, diag.Errorf(diag.Invalid, Pos(at), "the module is cut short: it ends in the middle of a word")
		}
		return nil, diag.Errorf(diag.Invalid, Pos(at), "an instruction has a word count of zero")
	}
	return all[:at], nil
}

func name(first uint32) string {
	if op := Op(first); op != spirv.OpNone {
		return op.String()
	}
	return "an unknown instruction"
}

// Append appends words to data in little-endian order.
func Append(data []byte, words []uint32) []byte {
	return append(data, Bytes(words)...)
}

// Bytes returns the bytes of words, little-endian. They share the memory of words if they can.
func Bytes(words []uint32) []byte {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return memory(words)
	}
	data := make([]byte, 0, 4*len(words))
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

// Pos returns the position of the word with the given index.
func Pos(index int) diag.Pos { return diag.At(4 * index) }

// Size returns the length in words of the instruction that starts with first.
func Size(first uint32) int { return int(first >> 16) }

// Op returns the instruction that starts with first, or spirv.OpNone.
func Op(first uint32) spirv.Op { return spirv.CoreOp(first & 0xffff) }

// MaxSize is the most words that one instruction can have.
const MaxSize = 0xffff

// First returns the first word of a core instruction of the given size.
func First(op spirv.Op, size int) uint32 { return uint32(size)<<16 | uint32(op.Info().Code) }
