//go:build wasip1

// Command wasm is the WebAssembly module of the npm package, a WASI reactor. npm/src/core.ts is the other side.
//
// A request and a response are lists of fields, each of which starts with its length as a 32-bit word.
// A request has the job and the options, then the name, the options and the data of each input.
// A response has a header in JSON, then the output for each input.
package main

import (
	"encoding/binary"
	"strings"
	"unsafe"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/bridge"
	"github.com/spvkit/spvkit/internal/wasm/marshal"
	"github.com/spvkit/spvkit/layout"
)

var jobs = map[string]bridge.Job{"convert": bridge.ForOne(spvkit.Convert), "pipeline": bridge.Pipeline}

// message is the request or the response in hand. JavaScript reads and writes it in place.
var message []byte

// Reserve returns room for a request.
//
//go:wasmexport reserve
func Reserve(size uint32) unsafe.Pointer {
	message = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(message))
}

// Call answers the request. The response starts with the number of its fields.
//
//go:wasmexport call
func Call() unsafe.Pointer {
	job, request := jobs[string(take())], bridge.Request{Options: takeOptions()}
	for len(message) > 0 {
		request.Inputs = append(request.Inputs, bridge.Input{Name: string(take()), Options: takeOptions(), Data: take()})
	}
	fields := fieldsOf(job.Run(request))
	message = binary.LittleEndian.AppendUint32(nil, uint32(len(fields)))
	for _, field := range fields {
		message = append(binary.LittleEndian.AppendUint32(message, uint32(len(field))), field...)
	}
	return unsafe.Pointer(unsafe.SliceData(message))
}

func take() (field []byte) {
	end := 4 + binary.LittleEndian.Uint32(message)
	field, message = message[4:end:end], message[end:]
	return field
}

func takeOptions() []string {
	return strings.FieldsFunc(string(take()), func(c rune) bool { return c == 0 })
}

type diagnostic struct {
	Severity   string `json:"severity"`
	Message    string `json:"message"`
	Text       string `json:"text"`
	File       string `json:"file"`
	Offset     *int   `json:"offset,omitempty"`
	Line       int    `json:"line,omitempty"`
	Column     int    `json:"column,omitempty"`
	SourceLine string `json:"sourceLine,omitempty"`
}

func describe(list []spvkit.Diagnostic) []diagnostic {
	all := make([]diagnostic, len(list))
	for i, d := range list {
		if all[i] = (diagnostic{d.Severity.String(), d.Message, d.String(), d.File, nil, d.Line, d.Column, d.SourceLine}); d.Offset >= 0 {
			all[i].Offset = &d.Offset
		}
	}
	return all
}

type result struct {
	Layout   *layout.File `json:"layout,omitempty"`
	Warnings []diagnostic `json:"warnings"`
}

func fieldsOf(response bridge.Response) [][]byte {
	header := struct {
		Status      bridge.Status `json:"status"`
		Message     string        `json:"message"`
		Diagnostics []diagnostic  `json:"diagnostics"`
		Results     []result      `json:"results"`
	}{Status: response.Status, Message: response.Message, Diagnostics: describe(response.Diagnostics)}
	fields := [][]byte{nil}
	for _, r := range response.Results {
		fields, header.Results = append(fields, r.Output), append(header.Results, result{r.Layout, describe(r.Warnings)})
	}
	fields[0] = marshal.JSON(header)
	return fields
}

func main() {}
