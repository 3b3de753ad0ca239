//go:build wasip1 && !wgslonly

package main

import (
	"cmp"
	"os"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/asm"
	"github.com/spvkit/spvkit/internal/bridge"
	"github.com/spvkit/spvkit/internal/cli"
	"github.com/spvkit/spvkit/internal/driver/assembly"
)

func init() {
	jobs["verify"], jobs["reflect"] = bridge.ForOne(bridge.Verify), bridge.ForOne(bridge.Reflect)
	jobs["disassemble"] = bridge.ForOne(disassemble)
}

// Command runs the command line that WASI gives, and returns the exit status.
//
//go:wasmexport command
func Command() int32 { return int32(cli.Main(os.Args)) }

// disassemble is `spvkit dis`, which takes a module that is not valid too.
func disassemble(content []byte, options spvkit.Options) (result spvkit.Result, err error) {
	if result.Output, err = assembly.Disassemble(content, asm.PrintOptions{}); err != nil {
		err = cmp.Or(spvkit.Verify(content, options), err) // which places the fault
	}
	return result, err
}
