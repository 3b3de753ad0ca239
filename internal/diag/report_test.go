package diag

import "testing"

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
