// Package convert changes a module, in place, from the IR's direct form to its text form
// and back. These are the jobs of MLIR's deserializer and serializer, without the binary.
//
// ToText assumes a module as the decoder leaves it, and ToDirect one that the dialect's
// verifier has accepted. After an error the module is half converted, and of no further use.
//
// Names, decorations and debug instructions are called annotations here. The direct form
// keeps them beside its ops, and the text form as attributes.
package convert
