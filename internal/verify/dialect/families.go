package dialect

// The rules that several ops share, and those that widen another.
var (
	intArithmetic      = rule{in: takes{&integerwise, &integerwise}, out: &integerwise, hold: relations{&binaryButSign}}
	signedRemainder    = rule{in: takes{&integers, &integers}, out: &integers, hold: relations{&binaryButSign}}
	floatArithmetic    = rule{in: takes{&floatwise, &floatwise}, out: &floatwise, hold: relations{&binarySame}}
	floatRemainder     = rule{in: takes{&floats, &floats}, out: &floats, hold: relations{&binarySame}}
	extendedArithmetic = rule{in: takes{&integers, &integers}, out: &structure, check: twoHalves}
	dotProduct         = rule{in: takes{&integers, &integers}, out: &integer, hold: relations{&factorsAlike}, check: integerDotProduct}
	dotProductSum      = rule{
		in: takes{&integers, &integers, &integer}, out: &integer,
		hold:  relations{&factorsAlike, &givesAccumulator},
		check: integerDotProduct,
	}

	intUnary      = rule{in: takes{&integers}, out: &integers, hold: relations{&allSameButSign}}
	intUnarySame  = rule{in: takes{&integers}, out: &integers, hold: relations{&allSame}}
	intBinary     = rule{in: takes{&integers, &integers}, out: &integers, hold: relations{&allSameButSign}}
	intBinarySame = rule{in: takes{&integers, &integers}, out: &integers, hold: relations{&allSame}}
	intTernary    = rule{in: takes{&integers, &integers, &integers}, out: &integers}
	highestBit    = rule{in: takes{&int32s}, out: &int32s, hold: relations{&allSameButSign}}
	shift         = rule{
		in: takes{&integers, &integers}, out: &integers,
		hold: relations{{equalButSign, first | result, allOf + "operand1, result" + sameText}, &allSameShape},
	}
	bitFieldExtract = rule{in: takes{&integers, &integer, &integer}, out: &integers, hold: relations{&givesBase}}

	intComparison   = rule{in: takes{&integers, &integers}, out: &booleans, hold: relations{&givesBooleans, &operandsSame, &allSameShape}}
	floatComparison = rule{in: takes{&floats, &floats}, out: &booleans, hold: relations{&givesBooleans, &operandsSame, &allSameShape}}
	floatTest       = rule{in: takes{&floats}, out: &booleans, hold: relations{&givesBooleans, &allSameShape}}
	logic           = rule{in: takes{&booleans, &booleans}, out: &booleans, hold: relations{&givesBooleans, &operandsSame, &allSameShape}}
	wholeSelect     = rule{in: takes{&boolean, &spirvType, &spirvType}, out: &spirvType}
	laneTest        = rule{in: takes{&boolVector}, out: &boolean}

	floatUnary       = rule{in: takes{&floats}, out: &floats, hold: relations{&allSame}}
	floatBinary      = rule{in: takes{&floats, &floats}, out: &floats, hold: relations{&allSame}}
	floatTernarySame = rule{in: takes{&floats, &floats, &floats}, out: &floats, hold: relations{&allSame}}
	floatTernary     = rule{in: takes{&floats, &floats, &floats}, out: &floats}
	narrowUnary      = rule{in: takes{&narrows}, out: &narrows, hold: relations{&allSame}}
	narrowBinary     = rule{in: takes{&narrows, &narrows}, out: &narrows, hold: relations{&allSame}}
	floatByInteger   = rule{in: takes{&floats, &integers}, out: &floats, hold: relations{&givesX}, check: exponentLanes}
	packTwo          = rule{in: takes{&twoFloat32s}, out: &int32One}
	packFour         = rule{in: takes{&fourFloat32s}, out: &int32One}
	unpackTwo        = rule{in: takes{&int32One}, out: &twoFloat32s}
	unpackFour       = rule{in: takes{&int32One}, out: &fourFloat32s}

	floatToInt         = rule{in: takes{&anyFloatwise}, out: &integerwise, hold: relations{&allSameShape}}
	intToFloat         = rule{in: takes{&integerwise}, out: &anyFloatwise, hold: relations{&allSameShape}}
	intResize          = rule{in: takes{&integerwise}, out: &integerwise, hold: relations{&allSameShape}, check: changesWidth}
	cooperativeBitcast = rule{in: takes{&spirvType}, out: &spirvType, hold: relations{&allSameShape}, check: bitcast}
	fromGeneric        = rule{in: takes{&pointer}, out: &pointer, check: castFromGeneric}

	loadWithoutStride      = rule{in: takes{&pointer}, out: &cooperativeMatrix, check: cooperativeAccess}
	storeWithoutStride     = rule{in: takes{&pointer, &cooperativeMatrix}, check: cooperativeAccess}
	cooperativeTimesScalar = rule{in: takes{&cooperativeMatrix, &number}, out: &cooperativeMatrix, hold: relations{&givesMatrix}, check: matrixTimesScalar}

	chain            = rule{in: takes{&pointer}, rest: &integer, out: &pointer, check: accessChain}
	pointerChain     = rule{in: takes{&pointer, &integer}, rest: &integer, out: &pointer, check: pointerAccessChain}
	atomicUpdate     = rule{in: takes{&pointer, &integer}, out: &integer, hold: relations{&pointsToValue, &pointsToResult}, check: ordering}
	atomicStep       = rule{in: takes{&pointer}, out: &integer, hold: relations{&pointsToResult}, check: ordering}
	atomicComparison = rule{
		in: takes{&pointer, &integer, &integer}, out: &integer,
		hold: relations{&pointsToResult, &pointsToValue, {elementOf, first | third, failed + "`comparator` type matches pointee type of `pointer`"}},
	}
	atomicExtreme = rule{beyond: takesScopeValue, in: takes{&pointer, &floats}, out: &floats, hold: relations{&pointsToResult, &pointsToValue}, check: ordering}
	barrier       = rule{check: ordering}
	bare          = rule{}

	intGroup             = rule{in: takes{&integers}, out: &integers, hold: relations{&givesX}, check: groupScope}
	floatGroup           = rule{in: takes{&floats}, out: &floats, hold: relations{&givesX}, check: groupScope}
	vote                 = rule{in: takes{&boolean}, out: &boolean, check: subgroupScope}
	ballotSearch         = rule{in: takes{&ballot}, out: &unsigned, check: groupScope}
	relativeShuffle      = rule{in: takes{&scalars, &integer}, out: &spirvType, hold: relations{&givesValue}, check: shuffle}
	intReduction         = rule{beyond: takesPartition, in: takes{&integers}, optional: &integer, out: &integers, check: reduction}
	floatReduction       = rule{beyond: takesPartition, in: takes{&floats}, optional: &integer, out: &floats, check: reduction}
	boolReduction        = rule{beyond: takesPartition, in: takes{&booleans}, optional: &integer, out: &booleans, check: reduction}
	directedSwap         = rule{in: takes{&shared}, out: &shared, check: quadSwap}
	partitionedReduction = rule{in: takes{&shared, &ballot32}, out: &shared, hold: relations{&givesValue}, check: groupScope}

	imageCount    = rule{in: takes{&image}, out: &integer, check: imageRules}
	sampling      = rule{in: takes{&sampledImage, &floats}, rest: &spirvType, out: &sampledTexel, check: imageRules}
	depthSampling = rule{in: takes{&sampledImage, &numbers, &float32One}, rest: &spirvType, out: &plain, check: imageRules}

	declaration = rule{place: inModule}
)
