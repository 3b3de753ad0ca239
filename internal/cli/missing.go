package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/spvkit/spvkit"
	"github.com/spvkit/spvkit/internal/diag"
)

// missingResources finds the resources that flags name and that no input has.
type missingResources struct {
	sync.Mutex
	translated int
	lacking    map[spvkit.Source]int // how many of those inputs do not have it
}

func (m *missingResources) add(result spvkit.Result) {
	m.Lock()
	defer m.Unlock()
	m.translated++
	for _, source := range result.Missing {
		put(&m.lacking, source, m.lacking[source]+1)
	}
}

// warn prints a warning for each such flag, if all inputs were translated. A --bindings file is meant to be shared, so it gets none.
func (m *missingResources) warn(flags *wgslFlags, inputs int) {
	for i, flag := range listFlags {
		for _, value := range flags.lists[i] {
			name, _, _ := strings.Cut(value, "=")
			source, err := parseSource(strings.TrimSpace(name))
			source.Element, source.Role = 0, spvkit.RoleResource
			if err == nil && flag.name != "bindings" && m.translated == inputs && m.lacking[source] == inputs {
				message := fmt.Sprintf("--%s %s has no effect, since no input has the resource %s", flag.name, value, source)
				os.Stderr.Write(diag.Report{Severity: diag.Warning, File: "spvkit", Offset: -1, Message: message}.Append(nil, useColour()))
			}
		}
	}
}
