// Package input tells what a file is from its content, and undoes what editors,
// shells and compilers' options do to it.
//
// It assumes nothing of the bytes.
package input

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"

	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/words"
)

// Format is one of the three forms of SPIR-V.
type Format uint8

// The formats.
const (
	Binary Format = iota
	Assembly
	MLIR
)

// Detect returns the format of data, and data as the reader of that format takes it.
// For any other file the error says what it is and what to do.
func Detect(data []byte, poller diag.Poller) (Format, []byte, error) {
	if words.IsBinary(data) {
		return Binary, data, nil
	}
	if err := Foreign(data); err != nil {
		return 0, nil, err
	}
	text := Text(data)
	first := skipComments(text)
	switch {
	case isAssembly(first):
		return Assembly, text, nil
	case isMLIR(first):
		return MLIR, text, nil
	}
	if module := fromDump(text, &poller); module != nil {
		return Binary, module, nil
	}
	return 0, nil, diag.Errorf(diag.Invalid, 0, "%s", describeText(text, first))
}

// StartsModule reports whether the first bytes of a file are those of a module in any format.
func StartsModule(start []byte) bool {
	_, _, err := Detect(start, diag.Poller{})
	return err == nil || startsDump(Text(start))
}

// Module returns the binary that data is or spells in hexadecimal.
func Module(data []byte) ([]byte, error) {
	format, module, err := Detect(data, diag.Poller{})
	if err == nil && format != Binary {
		return nil, diag.Errorf(diag.Invalid, 0, "this is text, not a SPIR-V binary; spvkit convert reads it")
	}
	return module, err
}

// Text returns data as UTF-8 without a byte order mark. If every line ends in
// CRLF, or in CR, the line ends become LF; otherwise a CR is part of a string, and stays.
func Text(data []byte) []byte {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		data = fromUTF16(data[2:], binary.LittleEndian)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		data = fromUTF16(data[2:], binary.BigEndian)
	default:
		data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	}
	switch cr, lf, crlf := []byte("\r"), []byte("\n"), []byte("\r\n"); {
	case !bytes.Contains(data, cr):
	case !bytes.Contains(data, lf):
		return bytes.ReplaceAll(data, cr, lf)
	case bytes.Count(data, crlf) == bytes.Count(data, lf):
		return bytes.ReplaceAll(data, crlf, lf)
	}
	return data
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

// skipComments returns text from its first token on.
func skipComments(text []byte) []byte {
	for {
		text = bytes.TrimSpace(text)
		switch {
		case hasPrefix(text, ";", "//"):
			_, text, _ = bytes.Cut(text, []byte("\n"))
		case hasPrefix(text, "/*"):
			_, text, _ = bytes.Cut(text, []byte("*/"))
		default:
			return text
		}
	}
}

func hasPrefix(text []byte, prefixes ...string) bool {
	for _, p := range prefixes {
		if len(text) >= len(p) && string(text[:len(p)]) == p {
			return true
		}
	}
	return false
}

// afterAssignment returns what follows "NAME =" at the start of text, or nil.
func afterAssignment(text []byte) []byte {
	name, rest, ok := bytes.Cut(text[:min(len(text), 1024)], []byte("="))
	if !ok || len(bytes.Fields(name)) != 1 {
		return nil
	}
	return bytes.TrimSpace(rest)
}

func isAssembly(first []byte) bool {
	if hasPrefix(first, "%") {
		first = afterAssignment(first)
	}
	return len(first) > 2 && hasPrefix(first, "Op") && 'A' <= first[2] && first[2] <= 'Z'
}

func isMLIR(first []byte) bool {
	if hasPrefix(first, "#", "!", "%") {
		return afterAssignment(first) != nil
	}
	return hasPrefix(bytes.TrimPrefix(first, []byte(`"`)), "spirv.", "builtin.", "func.", "gpu.", "module ", "module{", "module\n") || isForeignOp(first)
}

// isForeignOp reports whether text starts with an op of any dialect that is generic or defines a symbol, as in "llvm.func @f".
func isForeignOp(text []byte) bool {
	line, _, _ := bytes.Cut(text[:min(len(text), 1024)], []byte("\n"))
	name, _, _ := bytes.Cut(line, []byte(" "))
	return bytes.Contains(name, []byte(".")) && (bytes.Contains(line, []byte(" @")) || hasPrefix(name, `"`) && bytes.Contains(name, []byte(`"(`)))
}
