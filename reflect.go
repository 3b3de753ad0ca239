package spvkit

import (
	"context"

	"github.com/spvkit/spvkit/internal/reflector"
	"github.com/spvkit/spvkit/reflection"
)

// Reflect verifies a module and describes what it needs from an application:
// its entry points, their inputs and outputs, resources, buffer layouts and constants.
func Reflect(input []byte, options Options) (*reflection.Module, error) {
	return ReflectContext(context.Background(), input, options)
}

// ReflectContext is [Reflect] that stops when ctx ends.
func ReflectContext(ctx context.Context, input []byte, options Options) (*reflection.Module, error) {
	var module *reflection.Module
	options.To = Binary // which asks for no rule of a graphics API
	err := run(ctx, input, &options, func(w *worker) (err error) {
		if err = reflector.Specialize(&w.Module, options.WGSL.Spec); err == nil {
			module, err = reflector.Of(&w.Module)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return module, nil
}
