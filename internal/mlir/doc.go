// Package mlir defines how the IR holds MLIR's SPIR-V dialect, which is the IR's text
// form. It has the attributes, types and queries that all code on that form shares, and
// assumes no more than that a module is in it. The packages below it do the work:
//
//	lexer      splits text into tokens, and reports errors as MLIR does
//	attrparse  parses types, attributes and locations
//	spell      writes them; floatlit has the digits of floats
//	opdef      says which operands, properties and custom syntax each op has
//	syntax     parses and prints whole modules
//	convert    turns the text form into the direct form and back
//
// # The text form
//
// Ops follow the rule of package ir: ids are Args and the rest are Lits, in the
// grammar's order. So group_operation, image_operands, format, matrix_operands,
// indices, components, storage_class, graph_constant_id and the controls are
// Lits; an optional one that is absent has no word.
//
// Some Args are written in place, and are no operands in MLIR's sense.
// IsOperand tells the two apart. In place are:
//
//   - scopes, memory semantics and matrix_layout: a Module.ConstU32
//   - cooperative_matrix_type: a Module.TypeValue
//   - a symbol: the op that has that Name in the nearest module, whatever its
//     kind, or an OpUnresolved with the Name
//   - beyond MLIR: an OpInlineConstant or an OpString that is in no block
//
// Only symbols have a Name, and no op has Decorations. A decoration is a named
// attribute (opname.Decoration), as are these properties, whose kinds the parser has
// checked: memory_access, memory_operand and source_memory_access (AttrEnum),
// alignment and source_alignment (i32), location, binding, descriptor_set,
// built_in, linkage_attributes, arg_attrs and res_attrs (AttrArray of AttrDict),
// sym_visibility, no_inline and entry_point. These ops are special:
//
//	builtin.module      OpBuiltinModule  optional Name
//	spirv.module        OpModule         optional Name. vce_triple is the Header; Version 0 if absent.
//	spirv.func          OpFunction       Type: the function type. Lits: control. Params.
//	func.func           OpFuncFunc       Type: the function type. Params.
//	func.call           OpFuncCall       Args: callee, arguments. No Type; Results.
//	spirv.FunctionCall  OpFunctionCall   Args: callee, arguments. Type: Void if it has no result.
//	spirv.GlobalVariable  OpGlobalVariable  Type. Lits: its storage class. Args: initializer, if any.
//	spirv.Constant      OpInlineConstant attribute "value"; likewise OpInlineReplicate
//	spirv.SpecConstant  OpSpecConstant   Type and Bits; a default that is no scalar stays
//	                                     the attribute "default_value". Attribute "spec_id".
//	spirv.SpecConstantComposite, spirv.EXT.SpecConstantCompositeReplicate  Type. Args: constituents.
//	spirv.SpecConstantOperation  OpSpecConstantOperation  one block: the op, then OpYield
//	spirv.EntryPoint    OpEntryPoint     Args: function, interface. Lits: model, then the
//	                                     entry point's name only if it is not the function's.
//	spirv.ExecutionMode OpExecutionMode  Args: function. Lits: mode, values.
//	spirv.ARM.Graph     OpGraphARM       as func.func
//	spirv.ARM.GraphOutputs     OpGraphEndARM         Args: the outputs. It ends a graph.
//	spirv.ARM.GraphEntryPoint  OpGraphEntryPointARM  Args: graph, interface.
//
// An op of the TOSA set has the set's opcode, and its properties are constants in
// place. In the direct form it is an OpExtInst, as spirv.ExperimentalML.Call is.
//
// An op whose region is empty has no blocks. A successor may be given any
// values, and an entry block any arguments.
//
// # Types
//
// i1 is Bool and none is Void. index, memref and the like are KindForeign. A
// vector of another rank than one, or a scalable one, is a KindVector whose Len
// is 0 and whose Params are its sizes. Module.Shape gives the sizes of any
// shaped type. A struct is Literal unless it has an identifier, its Name.
// These are KindOther, with the given Op and Params:
//
//	!spirv.coopmatrix  OpTypeCooperativeMatrixKHR  element, scope, rows, columns, use
//	!spirv.arm.tensor  OpTypeTensorARM             element[, rank[, an AttrArray of sizes]]
//
// # Attributes
//
// An AttrEnum holds the specification's number. The Elems of an AttrRecord are
// its fields in the order of opname.Record, zero where one is absent or has its
// default; Field finds one by name.
//
// # Beyond MLIR
//
// Any instruction of the grammar may be an op; opname.InMLIR tells which ones
// MLIR has. One that has a result and stands in a module is a symbol, which
// spirv.mlir.referenceof may name. The value of a constant may be an AttrArray
// for any composite type, and a part of it may be #spirv.null or #spirv.undef.
// An OpTypeDeclaration is spirv.mlir.type. Memory accesses may have the
// attributes availability_scope and visibility_scope. Attributes whose names
// start with "spvkit." hold what MLIR drops, and passes may ignore them.
// docs/mlir.md has the syntax.
package mlir
