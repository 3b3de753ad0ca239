package ir

const spaces = "                                                                "

// AppendSpaces appends the indentation of a line of text.
func AppendSpaces(dst []byte, count int) []byte {
	for ; count > len(spaces); count -= len(spaces) {
		dst = append(dst, spaces...)
	}
	return append(dst, spaces[:count]...)
}
