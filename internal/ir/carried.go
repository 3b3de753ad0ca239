package ir

// Carried is what the foreign ops, types and attributes of MLIR text need from the rest of their file.
// It is not changed once the text is parsed.
type Carried struct {
	// Aliases are those that foreign text names, in the order of their definitions.
	Aliases []Alias
	// Symbols are the names that foreign text has after an "@".
	Symbols []string
	// Metadata is each "{-# ... #-}", which holds resources.
	Metadata []string
}

// Alias is the definition of an alias.
type Alias struct {
	Name string // with its "#" or "!"
	Text string
}
