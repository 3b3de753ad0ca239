package spirv

import (
	"slices"
	"testing"
)

func TestEveryOpIsFoundByNameAndNumber(t *testing.T) {
	for op := OpNone + 1; op < endOfGrammar; op++ {
		info := op.Info()
		if info.Set.OpNamed(info.Name) != op || info.Set.Op(uint32(info.Code)) != op || info.Set == SetCore && CoreOp(uint32(info.Code)) != op {
			t.Errorf("%s is not found", op)
		}
	}
}

func TestCursorFollowsMasksAndPairs(t *testing.T) {
	for _, c := range []struct {
		op    Op
		words []uint32
		want  []Kind
	}{
		{OpLoad, []uint32{1, uint32(MemoryAccessAligned | MemoryAccessMakePointerVisible), 4, 2}, []Kind{KindIdRef, KindMemoryAccess, KindLiteralInteger, KindIdScope}},
		{OpSwitch, []uint32{1, 2, 3, 4}, []Kind{KindIdRef, KindIdRef, KindLiteralInteger, KindIdRef}},
		{OpSpecConstantOp, []uint32{uint32(OpCompositeExtract.Info().Code), 1, 0}, []Kind{KindLiteralSpecConstantOpInteger, KindIdRef, KindLiteralInteger}},
	} {
		var cursor Cursor
		var got []Kind
		cursor.Start(c.op.Info().Operands)
		for _, w := range c.words {
			got = append(got, cursor.Next())
			cursor.Literal(got[len(got)-1], w)
		}
		if !slices.Equal(got, c.want) || !cursor.Complete() {
			t.Errorf("%s: got %v, complete %v; want %v", c.op, got, cursor.Complete(), c.want)
		}
	}
}

func TestStringsSurvive(t *testing.T) {
	for _, text := range []string{"", "abc", "main", "größe"} {
		words := append(AppendString(nil, text), 7)
		if got, rest := DecodeString(words); got != text || !slices.Equal(rest, []uint32{7}) || StringWords(words) != len(text)/4+1 {
			t.Errorf("%q: got %q and %v", text, got, rest)
		}
	}
}
