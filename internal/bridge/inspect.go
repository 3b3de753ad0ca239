//go:build !wgslonly

package bridge

import (
	"encoding/json"

	"github.com/spvkit/spvkit"
)

// Verify is [spvkit.Verify] for [ForOne].
func Verify(input []byte, options spvkit.Options) (spvkit.Result, error) {
	return spvkit.Result{}, spvkit.Verify(input, options)
}

// Reflect is [spvkit.Reflect] for [ForOne]. Its output is JSON.
func Reflect(input []byte, options spvkit.Options) (result spvkit.Result, err error) {
	module, err := spvkit.Reflect(input, options)
	if err == nil {
		result.Output, err = json.Marshal(module)
	}
	return result, err
}
