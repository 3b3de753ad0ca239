// Command spvkit reads, verifies, transforms and writes SPIR-V, and translates it to WGSL.
package main

import (
	"os"

	"github.com/spvkit/spvkit/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
