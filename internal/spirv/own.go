package spirv

// The IR's own ops, which no binary holds. Package ir documents their operands.
const (
	// Values that are in no block.
	OpArgument   Op = endOfGrammar + iota // of a block or a function
	OpResult                              // of an op that may have several
	OpTypeValue                           // a type in the place of an id operand
	OpUnresolved                          // a reference that has no definition yet

	// Structure.
	OpModule
	OpGlobalVariable
	OpTypeDeclaration
	OpSelection
	OpLoop
	OpMerge

	// The text form only.
	OpInlineConstant
	OpInlineReplicate
	OpAddressOf
	OpReferenceOf
	OpSpecConstantOperation
	OpYield
	OpBuiltinModule
	OpFuncFunc
	OpFuncCall
	OpFuncReturn
	OpForeign
	OpForeignRegion

	// On the way to WGSL only.
	OpWGSLCall

	// NumOps is the size of a table that is indexed by Op.
	NumOps
)

var ownInfos = [NumOps - endOfGrammar]OpInfo{
	OpArgument - endOfGrammar:              {Name: "argument", HasType: true, HasResult: true},
	OpResult - endOfGrammar:                {Name: "result", HasType: true, HasResult: true},
	OpTypeValue - endOfGrammar:             {Name: "type", HasType: true, HasResult: true},
	OpUnresolved - endOfGrammar:            {Name: "undefined id", HasResult: true},
	OpModule - endOfGrammar:                {Name: "module"},
	OpGlobalVariable - endOfGrammar:        {Name: "OpVariable", HasType: true, HasResult: true},
	OpTypeDeclaration - endOfGrammar:       {Name: "type declaration", HasType: true},
	OpSelection - endOfGrammar:             {Name: "OpSelectionMerge"},
	OpLoop - endOfGrammar:                  {Name: "OpLoopMerge"},
	OpMerge - endOfGrammar:                 {Name: "merge"},
	OpInlineConstant - endOfGrammar:        {Name: "spirv.Constant", HasType: true, HasResult: true},
	OpInlineReplicate - endOfGrammar:       {Name: "spirv.EXT.ConstantCompositeReplicate", HasType: true, HasResult: true},
	OpAddressOf - endOfGrammar:             {Name: "spirv.mlir.addressof", HasType: true, HasResult: true},
	OpReferenceOf - endOfGrammar:           {Name: "spirv.mlir.referenceof", HasType: true, HasResult: true},
	OpSpecConstantOperation - endOfGrammar: {Name: "spirv.SpecConstantOperation", HasType: true, HasResult: true},
	OpYield - endOfGrammar:                 {Name: "spirv.mlir.yield"},
	OpBuiltinModule - endOfGrammar:         {Name: "builtin.module"},
	OpFuncFunc - endOfGrammar:              {Name: "func.func", HasType: true},
	OpFuncCall - endOfGrammar:              {Name: "func.call"},
	OpFuncReturn - endOfGrammar:            {Name: "func.return"},
	OpForeign - endOfGrammar:               {Name: "op of another dialect"},
	OpForeignRegion - endOfGrammar:         {Name: "region of another dialect"},
	OpWGSLCall - endOfGrammar:              {Name: "WGSL call", HasType: true, HasResult: true},
}
