// Package ir lets a program walk, build and rewrite a SPIR-V module. spvkit.Parse and [NewModule]
// give one, and spvkit.Emit verifies it and writes it in any format.
//
// [Op], [Value], [Type], [Block] and [Function] are small handles that can be compared and used as keys.
// A module and its handles are for one goroutine at a time.
//
// # Shape
//
// Control flow is structured. A selection is an op with the code OpSelectionMerge that holds its blocks, and a
// loop one with OpLoopMerge. Blocks have arguments in the place of OpPhi. A value can be used only after its op, in the same
// construct or one inside it. Types, names, decorations and capabilities are no ops. An entry point's
// list of variables is completed when the module is emitted.
//
// # Errors
//
// Methods return no error. The first misuse, such as an erased op or a value of another module, is kept
// in the module, and names the op. Later edits then do nothing, and [Module.Err] and spvkit.Emit return it.
// A value of the wrong type or out of its scope is found when the module is verified.
package ir
