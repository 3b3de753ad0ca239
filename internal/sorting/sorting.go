// Package sorting has a stable sort that compiles to little code. Those of package slices take 20 KB of WebAssembly for
// each type of element, so the packages that spvkit/wgsl links use this one.
//
// It assumes nothing but a comparison that is an order.
package sorting

import "cmp"

// Stable sorts a list, and keeps the order of equal elements. It allocates only for a long list that is out of order.
func Stable[T any](list []T, compare func(a, b T) int) { mergeSort(list, nil, compare) }

// Ascending sorts numbers or strings.
func Ascending[T cmp.Ordered](list []T) { Stable(list, cmp.Compare[T]) }

// mergeSort returns its scratch memory, which may have grown.
func mergeSort[T any](list, scratch []T, compare func(a, b T) int) []T {
	const short = 24
	if len(list) <= short {
		for i := 1; i < len(list); i++ {
			for j := i; j > 0 && compare(list[j-1], list[j]) > 0; j-- {
				list[j-1], list[j] = list[j], list[j-1]
			}
		}
		return scratch
	}
	right := len(list) / 2
	scratch = mergeSort(list[right:], mergeSort(list[:right], scratch, compare), compare)
	if compare(list[right-1], list[right]) <= 0 {
		return scratch
	}
	scratch = append(scratch[:0], list[:right]...)
	for to, left := 0, 0; left < len(scratch); to++ {
		if right < len(list) && compare(scratch[left], list[right]) > 0 {
			list[to], right = list[right], right+1
		} else {
			list[to], left = scratch[left], left+1
		}
	}
	return scratch
}
