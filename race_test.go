//go:build race

package spvkit_test

import "time"

// The race detector makes everything up to twenty times as slow.
const hangLimit = 200 * time.Second

// Under the race detector a sync.Pool drops some of what it is given.
const poolsKeepAll = false
