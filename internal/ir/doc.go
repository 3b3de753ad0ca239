// Package ir is the one representation that every format is read into and
// written from. It has the shape of MLIR's SPIR-V dialect, and may hold invalid
// input, so that the verifier can report on it.
//
// A Module owns everything; Op, Block, Type and Attr are 32-bit handles into
// it, and zero is none. Slices and pointers that its methods return are views:
// read them, do not write through them, and fetch them again after a change.
//
// # Ops
//
// An instruction's id operands are its Args and its other operands are its
// Lits, each in the grammar's order. Lits are words as in the binary, strings
// included. Scopes and memory semantics are Args. Instructions of GLSL.std.450
// and OpenCL.std have codes of their own (spirv.OpGLSin); any other extended
// instruction is OpExtInst, with the OpExtInstImport op as its first Arg and
// its number as its first Lit. These ops differ from the binary:
//
//	OpModule           Lits: addressing model, memory model. Has a Header and one block.
//	OpFunction         Type: the function type. Lits: control. Has Params; no blocks if imported.
//	OpFunctionCall     Args: the OpFunction, the arguments. Type: Void if it returns nothing.
//	OpGlobalVariable   an OpVariable outside functions. Lits: storage class. Args: initializer, if any.
//	OpConstant         Lits: the bits, low word first. Booleans are OpConstant too, with 0 or 1.
//	OpSpecConstant     likewise.
//	OpTypeDeclaration  keeps the name and decorations of a type other than a struct, or keeps an unused type.
//	OpBranch           one successor. Phis are block arguments, passed with the successor.
//	OpBranchConditional  Args: condition. Lits: weights. Successors: true, false.
//	OpSwitch           Args: selector. Lits: the cases' values. Successors: default, then the cases.
//	OpSelection        Lits: control. Has blocks and Results.
//	OpLoop             Lits: control and its parameters. Has blocks and Results.
//	OpMerge            ends the last block of a selection or loop. Args: what it yields as Results.
//
// Types, names, decorations, lines, capabilities and extensions are not ops.
//
// # Control flow
//
//	selection {                      loop {
//	  header: branch or switch         entry:    branch to the header
//	  ...                              header:   ...
//	  merge: OpMerge                   ...
//	}                                  continue: ... branch to the header
//	                                   merge:    OpMerge
//	                                 }
//
// After the OpMerge, control goes on with the next op of the enclosing block.
// Beyond what MLIR allows, a branch may go to a block of an enclosing region
// (a merge block, a continue target or the next case of a switch), and a
// continue construct may be several blocks. A value is visible only in its own
// region and the regions inside it; it leaves as a result or a block argument.
//
// # Two forms
//
// In the direct form, which the decoder gives and the encoder, the WGSL back
// end and reflection take, ops use constants and globals as operands directly.
// A constant is in the module's block, or in no block if a pass made it, so
// compare constants by value. Integers are Signless or Signed.
//
// The text form is what MLIR writes, and what MLIR's passes run on. Functions
// get constants from OpInlineConstant or OpInlineReplicate (attribute "value")
// and globals from OpAddressOf or OpReferenceOf (Args: the global). Names of
// symbols are unique, and decorations of ops are named attributes. Symbol
// references are Args in both forms; one that names nothing is an OpUnresolved.
// An op of another dialect is an OpForeign, which package mlir describes.
//
// Module.Form says which form a module is in, and Module.Require checks it.
// Package mlir/convert turns each form into the other.
package ir
