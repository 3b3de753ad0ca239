package input

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/words"
)

// startsDump reports whether the list in text starts with the magic number as a word.
func startsDump(text []byte) bool {
	if _, list, ok := bytes.Cut(skipComments(text), []byte("{")); ok {
		text = list
	}
	return hasPrefix(skipComments(text), "0x07230203,")
}

// fromDump returns the module that text spells as a list of hexadecimal words
// or bytes, bare or as a C array (glslang -x and --vn, glslc -mfmt=c and num,
// xxd -i). It returns nil if text is no such list.
func fromDump(text []byte, poller *diag.Poller) []byte {
	text = skipComments(text)
	if _, list, ok := bytes.Cut(text, []byte("{")); ok {
		if text, _, ok = bytes.Cut(list, []byte("}")); !ok {
			return nil
		}
	}
	var module []byte
	bits := 0
	for text = skipComments(text); len(text) > 0; text = skipComments(bytes.TrimPrefix(skipComments(text), []byte(","))) {
		poller.Tick()
		end := bytes.IndexAny(text, ", \t\r\n/")
		if end < 0 {
			end = len(text)
		}
		token := bytes.TrimRight(text[:end], "uU")
		if bits == 0 {
			if bits = 32; len(token) <= len("0x03") {
				bits = 8
			}
		}
		n, err := strconv.ParseUint(string(token), 0, bits)
		if err != nil {
			return nil
		}
		if text = text[end:]; bits == 8 {
			module = append(module, byte(n))
		} else {
			module = binary.LittleEndian.AppendUint32(module, uint32(n))
		}
	}
	if !words.IsBinary(module) {
		return nil
	}
	return module
}
