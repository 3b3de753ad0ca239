// Package pass holds MLIR's passes for the SPIR-V dialect, and runs pipelines
// of them. Each takes a verified module in the text form and gives what MLIR
// gives, except where that would change the meaning of a shader or make it
// invalid; docs/passes.md lists those places.
package pass
