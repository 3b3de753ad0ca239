package cli

import "testing"

func TestGrowthPercent(t *testing.T) {
	const mib = 1 << 20
	for _, c := range []struct {
		live, needed int64
		want         int
	}{
		{0, 0, 400},
		{32 * mib, 0, 50},
		{1024 * mib, 0, 25},
		{0, 104 * mib, 2500},
		{50 * mib, 100 * mib, 100},
		{200 * mib, 100 * mib, 25},
	} {
		if got := growthPercent(c.live, c.needed); got != c.want {
			t.Errorf("with %d MiB live and %d needed: got %d%%, want %d%%", c.live/mib, c.needed/mib, got, c.want)
		}
	}
}
