// Command libspvkit is the C library. spvkit.h says what it promises, and CMakeLists.txt builds and installs it.
package main

/*
#include <stdlib.h>
#include "spvkit.h"

typedef const spvkit_input const_input; // Go cannot say const
*/
import "C"

import (
	"encoding/json"
	"unsafe"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/bridge"
	"github.com/spvkit/spvkit/internal/diag"
)

//export spvkit_convert
func spvkit_convert(input *C.const_input, options C.spvkit_options) *C.spvkit_result {
	return call(bridge.ForOne(spvkit.Convert), input, 1, options)
}

//export spvkit_convert_pipeline
func spvkit_convert_pipeline(stages *C.const_input, count C.size_t, options C.spvkit_options) *C.spvkit_result {
	return call(bridge.Pipeline, stages, count, options)
}

//export spvkit_verify
func spvkit_verify(input *C.const_input, options C.spvkit_options) *C.spvkit_result {
	return call(bridge.ForOne(bridge.Verify), input, 1, options)
}

//export spvkit_reflect
func spvkit_reflect(input *C.const_input, options C.spvkit_options) *C.spvkit_result {
	return call(bridge.ForOne(bridge.Reflect), input, 1, options)
}

//export spvkit_free
func spvkit_free(result *C.spvkit_result) {
	if result == nil {
		return
	}
	blocks := []*C.char{result.message}
	for _, output := range unsafe.Slice(result.outputs, result.output_count) {
		blocks = append(blocks, output.data, output.layout)
	}
	for _, d := range unsafe.Slice(result.diagnostics, result.diagnostic_count) {
		blocks = append(blocks, d.file, d.message)
	}
	for _, block := range blocks {
		C.free(unsafe.Pointer(block))
	}
	C.free(unsafe.Pointer(result.outputs))
	C.free(unsafe.Pointer(result.diagnostics))
	C.free(unsafe.Pointer(result))
}

func call(job bridge.Job, inputs *C.const_input, count C.size_t, options C.spvkit_options) *C.spvkit_result {
	const largest = 1<<31 - 1
	if inputs == nil {
		return resultOf(bridge.Response{Status: bridge.Usage, Message: "the input is NULL"})
	}
	request := bridge.Request{Options: listOf(options)}
	for _, input := range unsafe.Slice(inputs, count) {
		switch {
		case input.data == nil && input.size > 0:
			return resultOf(bridge.Response{Status: bridge.Usage, Message: "the data of an input is NULL"})
		case input.size > largest:
			return resultOf(bridge.Response{Status: bridge.Limit, Message: "an input must be below 2 GiB"})
		}
		// The data is copied, since the library's memory may keep pointers into it between calls.
		request.Inputs = append(request.Inputs, bridge.Input{Name: C.GoString(input.name), Data: C.GoBytes(input.data, C.int(input.size)), Options: listOf(input.options)})
	}
	return resultOf(job.Run(request))
}

func listOf(options C.spvkit_options) (list []string) {
	for next := (**C.char)(options); next != nil && *next != nil; next = &unsafe.Slice(next, 2)[1] {
		list = append(list, C.GoString(*next))
	}
	return list
}

// inC copies some values to memory from malloc.
func inC[T any](values ...T) *T {
	if len(values) == 0 {
		return nil
	}
	block := (*T)(C.malloc(C.size_t(uintptr(len(values)) * unsafe.Sizeof(values[0]))))
	// As bytes: a typed copy would show the collector the pointers that the new memory seems to hold.
	size := len(values) * int(unsafe.Sizeof(values[0]))
	copy(unsafe.Slice((*byte)(unsafe.Pointer(block)), size), unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	return block
}

func resultOf(response bridge.Response) *C.spvkit_result {
	var outputs []C.spvkit_output
	for _, result := range response.Results {
		output := C.spvkit_output{data: C.CString(string(result.Output)), size: C.size_t(len(result.Output))}
		if result.Layout != nil {
			text, _ := json.MarshalIndent(result.Layout, "", "  ") // it has only finite numbers
			output.layout = C.CString(string(text) + "\n")
		}
		outputs = append(outputs, output)
	}
	var diagnostics []C.spvkit_diagnostic
	for _, d := range response.Diagnostics {
		diagnostics = append(diagnostics, C.spvkit_diagnostic{
			severity: C.spvkit_severity(d.Severity), file: C.CString(d.File), message: C.CString(d.Message),
			offset: C.ptrdiff_t(d.Offset), line: C.int(d.Line), column: C.int(d.Column),
		})
	}
	if response.Status == bridge.Usage {
		response.Message = diag.Printable(response.Message)
	}
	return inC(C.spvkit_result{
		status: C.spvkit_status(response.Status), message: C.CString(response.Message),
		outputs: inC(outputs...), output_count: C.size_t(len(outputs)), diagnostics: inC(diagnostics...), diagnostic_count: C.size_t(len(diagnostics)),
	})
}

func main() {}
