//go:build !race

package spvkit_test

import "time"

const hangLimit = 10 * time.Second

const poolsKeepAll = true
