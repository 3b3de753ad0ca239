package cli

import (
	"fmt"
	"os"
	"sync"
	"time"
)

// progress prints reports in the order of their jobs and, on a terminal, a count once a batch takes long.
type progress struct {
	sync.Mutex
	reports           [][]byte
	done              []bool
	printed, finished int
	live, showing     bool
	shown             time.Time
}

func newProgress(jobs int) *progress {
	return &progress{reports: make([][]byte, jobs), done: make([]bool, jobs), shown: time.Now(), live: jobs > 1 && isTerminal(os.Stderr)}
}

func (p *progress) finish(i int, text []byte) {
	p.Lock()
	defer p.Unlock()
	p.reports[i], p.done[i] = text, true
	p.finished++
	for ; p.printed < len(p.done) && p.done[p.printed]; p.printed++ {
		if text := p.reports[p.printed]; len(text) > 0 {
			p.clear()
			os.Stderr.Write(text)
			p.reports[p.printed] = nil
		}
	}
	if p.live && time.Since(p.shown) > time.Second/4 {
		fmt.Fprintf(os.Stderr, "\r%d of %d inputs", p.finished, len(p.done))
		p.showing, p.shown = true, time.Now()
	}
}

func (p *progress) clear() {
	if p.showing {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		p.showing = false
	}
}
