package cli

import (
	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit/internal/diag"
)

// filter runs a command that turns one input into one output.
func filter(command *cli.Command, out *output, convert func(source *diag.Source, content []byte) ([]byte, error)) error {
	path, err := oneInput(command)
	if err != nil {
		return err
	}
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
