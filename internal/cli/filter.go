package cli

import (
	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/diag"
)

// filter runs a command that turns one input into the output that -o names.
func filter(command *cli.Command, binary bool, convert func(source *diag.Source, content []byte) ([]byte, error)) error {
	path, err := oneInput(command)
	if err != nil {
		return err
	}
	out := &output{path: command.String("output"), binary: binary}
	if err := newFileGuard(command, path).claim(path, out); err != nil {
		return err
	}
	source := diag.Source{Name: displayName(path)}
	content, err := readInput(nil, path, maxInput(command))
	if err == nil {
		content, err = convert(&source, content)
	}
	if err != nil {
		return report(source, err)
	}
	return out.writeWhole(content)
}
