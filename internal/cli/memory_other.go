//go:build !linux

package cli

func prepareMemory([]byte) {}
