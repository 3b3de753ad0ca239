// A program that names one reader and one writer.
package main

import (
	"io"
	"log"
	"os"

	"github.com/spvkit/spvkit/internal/driver"
	"github.com/spvkit/spvkit/internal/driver/binary"
	"github.com/spvkit/spvkit/internal/driver/towgsl"
)

func main() {
	job := new(driver.Job)
	job.Input, _ = io.ReadAll(os.Stdin)
	job.Output.Writer = os.Stdout
	if err := job.Run(driver.Readers{Binary: new(binary.Reader).Read}.Read, new(towgsl.Writer).Write); err != nil {
		log.Fatal(err)
	}
}
