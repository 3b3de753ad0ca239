package opname

// mlirOps lists the ops of LLVM 22's SPIR-V dialect.
const mlirOps = `
ARM.Graph ARM.GraphConstant ARM.GraphEntryPoint ARM.GraphOutputs AccessChain AtomicAnd AtomicCompareExchange
AtomicCompareExchangeWeak AtomicExchange AtomicIAdd AtomicIDecrement AtomicIIncrement AtomicISub AtomicOr
AtomicSMax AtomicSMin AtomicUMax AtomicUMin AtomicXor BitCount BitFieldInsert BitFieldSExtract
BitFieldUExtract BitReverse Bitcast BitwiseAnd BitwiseOr BitwiseXor Branch BranchConditional CL.acos CL.acosh
CL.asin CL.asinh CL.atan CL.atan2 CL.atanh CL.ceil CL.cos CL.cosh CL.erf CL.exp CL.fabs CL.floor CL.fma
CL.fmax CL.fmin CL.log CL.mix CL.pow CL.printf CL.rint CL.round CL.rsqrt CL.s_abs CL.s_max CL.s_min CL.sin
CL.sinh CL.sqrt CL.tan CL.tanh CL.u_max CL.u_min CompositeConstruct CompositeExtract CompositeInsert Constant
ControlBarrier ConvertFToS ConvertFToU ConvertPtrToU ConvertSToF ConvertUToF ConvertUToPtr CopyMemory Dot
EXT.AtomicFAdd EXT.ConstantCompositeReplicate EXT.EmitMeshTasks EXT.SetMeshOutputs
EXT.SpecConstantCompositeReplicate EmitVertex EndPrimitive EntryPoint ExecutionMode FAdd FConvert FDiv FMod
FMul FNegate FOrdEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan FOrdLessThanEqual FOrdNotEqual FRem
FSub FUnordEqual FUnordGreaterThan FUnordGreaterThanEqual FUnordLessThan FUnordLessThanEqual FUnordNotEqual
FunctionCall GL.Acos GL.Acosh GL.Asin GL.Asinh GL.Atan GL.Atanh GL.Ceil GL.Cos GL.Cosh GL.Cross GL.Distance
GL.Exp GL.Exp2 GL.FAbs GL.FClamp GL.FMax GL.FMin GL.FMix GL.FSign GL.FindILsb GL.FindSMsb GL.FindUMsb GL.Floor
GL.Fma GL.Fract GL.FrexpStruct GL.InverseSqrt GL.Ldexp GL.Length GL.Log GL.Log2 GL.Normalize GL.PackHalf2x16
GL.PackSnorm4x8 GL.Pow GL.Reflect GL.Round GL.RoundEven GL.SAbs GL.SClamp GL.SMax GL.SMin GL.SSign GL.Sin
GL.Sinh GL.Sqrt GL.Tan GL.Tanh GL.UClamp GL.UMax GL.UMin GL.UnpackHalf2x16 GL.UnpackSnorm4x8 GenericCastToPtr
GenericCastToPtrExplicit GlobalVariable GroupBroadcast GroupFAdd GroupFMax GroupFMin GroupIAdd
GroupNonUniformAll GroupNonUniformAllEqual GroupNonUniformAny GroupNonUniformBallot
GroupNonUniformBallotBitCount GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB
GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor GroupNonUniformBroadcast
GroupNonUniformElect GroupNonUniformFAdd GroupNonUniformFMax GroupNonUniformFMin GroupNonUniformFMul
GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformLogicalAnd GroupNonUniformLogicalOr
GroupNonUniformLogicalXor GroupNonUniformQuadSwap GroupNonUniformRotateKHR GroupNonUniformSMax
GroupNonUniformSMin GroupNonUniformShuffle GroupNonUniformShuffleDown GroupNonUniformShuffleUp
GroupNonUniformShuffleXor GroupNonUniformUMax GroupNonUniformUMin GroupSMax GroupSMin GroupUMax GroupUMin IAdd
IAddCarry IEqual IMul INTEL.ControlBarrierArrive INTEL.ControlBarrierWait INTEL.ConvertBF16ToF
INTEL.ConvertFToBF16 INTEL.RoundFToTF32 INTEL.SubgroupBlockRead INTEL.SubgroupBlockWrite INotEqual ISub
ISubBorrow Image ImageDrefGather ImageFetch ImageQuerySize ImageRead ImageSampleExplicitLod
ImageSampleImplicitLod ImageSampleProjDrefImplicitLod ImageWrite InBoundsPtrAccessChain IsFinite IsInf IsNan
KHR.AssumeTrue KHR.CooperativeMatrixLength KHR.CooperativeMatrixLoad KHR.CooperativeMatrixMulAdd
KHR.CooperativeMatrixStore KHR.GroupFMul KHR.GroupIMul KHR.SubgroupBallot Kill Load LogicalAnd LogicalEqual
LogicalNot LogicalNotEqual LogicalOr MatrixTimesMatrix MatrixTimesScalar MatrixTimesVector MemoryBarrier Not
Ordered PtrAccessChain PtrCastToGeneric Return ReturnValue SConvert SDiv SDot SDotAccSat SGreaterThan
SGreaterThanEqual SLessThan SLessThanEqual SMod SMulExtended SNegate SRem SUDot SUDotAccSat Select
ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical SpecConstant SpecConstantComposite
SpecConstantOperation Store Switch Transpose UConvert UDiv UDot UDotAccSat UGreaterThan UGreaterThanEqual
ULessThan ULessThanEqual UMod UMulExtended Undef Unordered Unreachable Variable VectorExtractDynamic
VectorInsertDynamic VectorShuffle VectorTimesMatrix VectorTimesScalar func mlir.addressof mlir.loop mlir.merge
mlir.referenceof mlir.selection mlir.yield module
`
