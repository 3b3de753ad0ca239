package diag

import (
	"slices"
	"testing"
)

func TestReportText(t *testing.T) {
	text := Source{Name: "a.mlir", Text: []byte("one\r\n\ttwo \x1b[2J three\r\n")}
	for _, c := range []struct {
		source Source
		pos    Pos
		want   string
	}{
		{text, At(15), "a.mlir:2:11: error: bad \\x1b\n\ttwo \\x1b[2J three\n\t            ^\n"},
		{text, 0, "a.mlir: error: bad \\x1b\n"},
		{Source{Name: "a\n.spv"}, At(28), "a\\n.spv:0x1c: error: bad \\x1b\n"},
	} {
		got := c.source.Reports(Errorf(Invalid, c.pos, "bad \x1b"))[0].Append(nil, false)
		if string(got) != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestReportsInAnyOrder(t *testing.T) {
	var got []string
	list := List{{Pos: At(7), Notes: List{{Pos: At(2)}}}, {}, {Pos: At(3)}, {Pos: At(99)}, {Pos: At(0)}, {Pos: At(5)}}
	for _, r := range (Source{Text: []byte("ab\n\nc d\nend")}).Reports(list) {
		got = append(got, r.Place()+" "+r.SourceLine)
	}
	if want := []string{"3:4 c d", "1:3 ab", " ", "2:1 ", "4:4 end", "1:1 ab", "3:2 c d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
