package spvkit

import (
	"fmt"
	"slices"

	"github.com/spvkit/spvkit/internal/wgsl/unit"
)

// Format is a format that Convert writes.
type Format uint8

// The formats.
const (
	WGSL Format = iota
	Binary
	Assembly
	MLIR
)

var formatNames = [...]string{WGSL: "wgsl", Binary: "spv", Assembly: "spvasm", MLIR: "mlir"}

// String returns the file extension of f, without the dot.
func (f Format) String() string {
	if int(f) >= len(formatNames) {
		return fmt.Sprintf("Format(%d)", f)
	}
	return formatNames[f]
}

// ParseFormat is the reverse of [Format.String].
func ParseFormat(name string) (Format, error) {
	if i := slices.Index(formatNames[:], name); i >= 0 {
		return Format(i), nil
	}
	return 0, fmt.Errorf("unknown format %q; the formats are wgsl, spv, spvasm and mlir", name)
}

// DefaultMaxInputSize is the largest input, in bytes, unless Options.MaxInputSize says otherwise.
const DefaultMaxInputSize = 256 << 20

// Options says what to do with a module. The zero value translates it to WGSL, exactly or not at all.
type Options struct {
	// Name is what diagnostics call the input.
	Name string
	// To is the format that Convert writes.
	To Format
	// MaxInputSize is the largest input in bytes, below 2 GiB. Zero means DefaultMaxInputSize.
	MaxInputSize int
	// Module chooses a spirv.module of MLIR text that has several: by its name, or by its
	// number in the order of the text, from 1. Other inputs ignore it.
	Module string
	// Passes is run on the module once it is verified. It is written like
	// MLIR's --pass-pipeline: "inline,canonicalize,cse".
	Passes string
	// TargetEnv refuses a module that needs more than a target has: "vulkan1.0"
	// to "vulkan1.4", "spv1.0" to "spv1.6", or "webgpu".
	TargetEnv string
	// Lenient repairs the harmless flaws that real producers leave, each with a warning:
	// an extension that is not declared, and a fault in a function that nothing calls.
	Lenient bool
	// WarningsAsErrors refuses an input that would get a warning.
	WarningsAsErrors bool
	// OnWarning, if set, is given the warnings of a call that succeeds. Verify and Reflect have no other way to tell them.
	OnWarning func(Diagnostic)
	// VerifyEach checks the module after each pass, those that prepare for WGSL included.
	// It takes time, and finds bugs in spvkit, not in the input.
	VerifyEach bool
	// AfterPass, if set, is called after each pass, those that prepare for WGSL
	// included. Calling text returns the module as it is then, as MLIR.
	AfterPass func(pass string, text func() ([]byte, error))

	WGSL WGSLOptions
}

// Validate returns the error that o would cause whatever the input. It is never an [*Error].
func (o Options) Validate() error {
	_, err := o.parse()
	return err
}

// settings is Options with their text parsed.
type settings struct {
	passes passList
	target targetEnv
	wgsl   unit.Options
}

const webGPU = "webgpu"

func (o *Options) parse() (s settings, err error) {
	if int(o.To) >= len(formatNames) {
		return s, fmt.Errorf("unknown format %v", o.To)
	}
	if o.MaxInputSize < 0 || int64(o.MaxInputSize) >= 1<<31 {
		return s, fmt.Errorf("the input limit is %d bytes; it must be below 2 GiB", o.MaxInputSize)
	}
	if o.Passes != "" {
		if s.passes, err = parsePasses(o.Passes); err != nil {
			return s, fmt.Errorf("passes: %s", err.Error())
		}
	}
	if o.TargetEnv != "" && o.TargetEnv != webGPU {
		if s.target, err = parseTarget(o.TargetEnv); err != nil {
			return s, err
		}
	}
	s.wgsl, err = o.WGSL.parse()
	return s, err
}
