// Package syntax parses MLIR text into the IR's text form, and prints that form as MLIR does.
//
// Parse takes any bytes. It reports only what the IR cannot hold: bad syntax, types and
// attributes, the wrong number of results, regions or successors, and a property that is
// missing or of the wrong kind. All else is left to the dialect's verifier.
//
// Print assumes the text form, but not a valid module. It falls back on the generic form
// for an op that its custom form cannot express, so the text always reads back.
//
// An op of another dialect is kept as text, with holes for its values, successors and regions.
//
// Most custom forms come from a format in package opdef. For the others, which custom.go
// lists, the function that parses an op stands beside the one that prints it.
package syntax
