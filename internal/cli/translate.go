package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/decode"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/encode"
	"github.com/spvkit/spvkit/internal/mlir/convert"
	"github.com/spvkit/spvkit/internal/mlir/syntax"
	"github.com/spvkit/spvkit/internal/opname"
	"github.com/spvkit/spvkit/internal/spirv"
	"github.com/spvkit/spvkit/internal/words"
)

type translateTool struct {
	mlirTool
	encoder encode.Encoder
	decoder decode.Decoder
}

func translateCommand() *cli.Command {
	const category = "Translations; give one"
	t := new(translateTool)
	return &cli.Command{
		Name:        "translate",
		Usage:       "turn MLIR text into a binary or back, like mlir-translate",
		ArgsUsage:   "[INPUT]",
		Description: "Examples:\n\n   spvkit translate --deserialize-spirv sky.frag.spv\n   spvkit translate --no-implicit-module --serialize-spirv -o kernel.spv kernel.mlir",
		Flags: append(t.flags(""),
			&cli.BoolFlag{Category: category, Name: "serialize-spirv", Destination: &t.writesBinary, Usage: "write a spirv.module as a binary"},
			&cli.BoolFlag{Category: category, Name: "deserialize-spirv", Destination: &t.readsBinary, Usage: "print a binary as a spirv.module"},
			&cli.BoolFlag{Category: category, Name: "test-spirv-roundtrip", Usage: "serialize, then deserialize"},
			&cli.BoolFlag{Category: category, Name: "test-spirv-roundtrip-debug", Usage: "serialize with the lines of the ops, then deserialize"},
			&cli.StringFlag{Name: "spirv-save-validation-files-with-prefix", Destination: &t.savePrefix, Usage: "also write each binary to `PREFIX`N.spv", TakesFile: true},
		),
		Action: t.runTranslate,
	}
}

func (t *translateTool) runTranslate(_ context.Context, command *cli.Command) error {
	withLines := command.Bool("test-spirv-roundtrip-debug")
	var chosen []chunkWork
	for _, translation := range [...]struct {
		given bool
		work  chunkWork
	}{
		{t.writesBinary, t.serialize}, {t.readsBinary, t.deserialize},
		{command.Bool("test-spirv-roundtrip"), t.roundTrip}, {withLines, t.roundTrip},
	} {
		if translation.given {
			chosen = append(chosen, translation.work)
		}
	}
	if len(chosen) != 1 {
		return usagef("give one of --serialize-spirv, --deserialize-spirv, --test-spirv-roundtrip and --test-spirv-roundtrip-debug")
	}
	t.encoder = encode.Encoder{AsMLIR: true, NoLines: !withLines}
	t.parsing.Locations = withLines
	return t.run(command, chosen[0])
}

func (t *translateTool) serialize(dst, chunk []byte) ([]byte, error) {
	code, err := t.encode(chunk)
	return words.Append(dst, code), err
}

func (t *translateTool) encode(chunk []byte) ([]uint32, error) {
	m := &t.module
	if err := t.parse(chunk); err != nil {
		return nil, err
	}
	if code := m.Code(m.Root); code != spirv.OpModule {
		list := diag.Errorf(diag.Invalid, m.Pos(m.Root), "expected a 'spirv.module' op, got '%s'", opname.Of(code))
		list[0].Notes = diag.List{{Severity: diag.Note, Message: "give a file with one spirv.module, and add --no-implicit-module"}}
		return nil, list
	}
	if err := convert.ToDirectAsMLIR(m); err != nil {
		return nil, err
	}
	code, err := t.encoder.Encode(m, m.Root)
	if err == nil && t.savePrefix != "" {
		t.saved = append(t.saved, words.Append(nil, code))
	}
	return code, err
}

func (t *translateTool) deserialize(dst, binary []byte) ([]byte, error) {
	var fault string
	switch {
	case len(binary)%4 != 0:
		fault = "SPIR-V binary module must contain integral number of 32-bit words"
	case len(binary) < 4*words.HeaderSize:
		fault = "SPIR-V binary module must have a 5-word header"
	case !words.IsBinary(binary):
		fault = "incorrect magic number"
	}
	if fault != "" {
		return nil, diag.Errorf(diag.Invalid, 0, "%s", fault)
	}
	code, err := words.Read(binary)
	if err == nil {
		err = t.decode(code)
	}
	if err == nil {
		err = t.verifier.Verify(&t.module).Err()
	}
	if err != nil {
		return nil, err
	}
	return syntax.Print(dst, &t.module, t.printing)
}

func (t *translateTool) decode(code []uint32) error {
	if err := t.decoder.Decode(&t.module, code); err != nil {
		return err
	}
	return convert.ToText(&t.module, false)
}

func (t *translateTool) roundTrip(dst, chunk []byte) ([]byte, error) {
	code, err := t.encode(chunk)
	if err != nil {
		return nil, err
	}
	root := t.module.Pos(t.module.Root)
	if err := t.decode(code); err != nil {
		// Its positions are in the binary, which nobody sees.
		return nil, diag.Errorf(diag.Invalid, root, "the serialized module cannot be read back: %v", err)
	}
	return syntax.Print(dst, &t.module, t.printing)
}
