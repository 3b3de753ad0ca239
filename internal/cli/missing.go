package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
	"github.com/spvkit/spvkit/internal/option"
)

// missingResources finds the resources that flags name and that no input has.
type missingResources struct {
	command *cli.Command
	inputs  int
	refuses bool // with --werror

	sync.Mutex
	translated int
	lacking    map[spvkit.Source]int // how many of those inputs do not have it
}

func (m *missingResources) add(result spvkit.Result) {
	m.Lock()
	defer m.Unlock()
	m.translated++
	for _, source := range result.Missing {
		m.lacking[source]++
	}
}

// slips describes each such flag, once all inputs are translated. A --bindings file is meant to be shared, so it is none.
func (m *missingResources) slips() (messages []string) {
	for _, flag := range option.WGSL {
		for _, value := range valuesOf(m.command, flag) {
			name, _, _ := strings.Cut(value, "=")
			source, err := option.ParseSource(strings.TrimSpace(name))
			source.Element, source.Role = 0, spvkit.RoleResource
			if err == nil && flag.Kind == option.List && m.translated == m.inputs && m.lacking[source] == m.inputs {
				messages = append(messages, fmt.Sprintf("--%s %s has no effect, since no input has the resource %s", flag.Name, value, source))
			}
		}
	}
	return messages
}

// report prints the slips, and returns errRefused if they are errors.
func (m *missingResources) report() (err error) {
	for _, message := range m.slips() {
		severity := diag.Warning
		if m.refuses {
			severity, err = diag.Error, errRefused
		}
		os.Stderr.Write(diag.Report{Severity: severity, File: "spvkit", Offset: -1, Message: message}.Append(nil, useColour()))
	}
	return err
}
