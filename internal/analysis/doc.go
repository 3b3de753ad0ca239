// Package analysis answers questions that several packages have about a module: what calls
// and uses what, how memory is laid out, what dominates what, and what a constant comes to.
//
// It assumes that operands are defined and types are finite, but not that the module is valid,
// since the verifiers use it. An analysis does not notice when the module changes: reset it then.
package analysis
