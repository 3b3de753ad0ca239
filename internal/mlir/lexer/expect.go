package lexer

// Accept consumes the current token if it is of a kind, and reports whether it was.
func (l *Lexer) Accept(kind Token) bool {
	if l.Tok != kind {
		return false
	}
	l.Next()
	return true
}

// Expect consumes a token of a kind, or fails.
func (l *Lexer) Expect(kind Token) {
	switch {
	case l.Accept(kind):
	case kind == Arrow:
		l.FailAfterPrevious("expected '->'")
	default:
		l.FailAfterPrevious("expected '%c'", kind)
	}
}

// ExpectOr is Expect with the message to fail with.
func (l *Lexer) ExpectOr(kind Token, message string) {
	if !l.Accept(kind) {
		l.FailAfterPrevious("%s", message)
	}
}

// AcceptWord consumes a keyword if it comes next, and reports whether it did.
func (l *Lexer) AcceptWord(word string) bool { return l.Text() == word && l.Accept(Word) }

// ExpectWord consumes a keyword, or fails.
func (l *Lexer) ExpectWord(word string) {
	if !l.AcceptWord(word) {
		l.FailInOp(l.Start, "expected '%s'", word)
	}
}

// Take consumes the current token and returns its text.
func (l *Lexer) Take() string {
	text := l.Text()
	l.Next()
	return text
}

// Word consumes any keyword and returns it.
func (l *Lexer) Word() string {
	if l.Tok != Word {
		l.FailInOp(l.Start, "expected valid keyword")
	}
	return l.Take()
}

// SymbolName parses "@name".
func (l *Lexer) SymbolName() string {
	at := l.Start
	if l.Tok != '@' {
		l.FailInOp(at, "expected valid '@'-identifier for symbol name")
	}
	name := l.Take()[1:]
	if name[0] == '"' {
		name = Unquote(name)
	}
	if name == "" {
		l.FailAt(at, "a symbol needs a name that is not empty")
	}
	return name
}

// Separated parses one or more items with commas between them.
func (l *Lexer) Separated(item func()) {
	for item(); l.Accept(','); {
		item()
	}
}

// List parses zero or more comma-separated items in brackets. The context is appended to error messages.
func (l *Lexer) List(open, closing Token, context string, item func()) {
	if !l.Accept(open) {
		l.FailAfterPrevious("expected '%c'%s", open, context)
	}
	if l.Tok != closing {
		l.Separated(item)
	}
	if !l.Accept(closing) {
		l.FailAfterPrevious("expected '%c'%s", closing, context)
	}
}

// ListUntil parses zero or more comma-separated items, and the closing bracket.
func (l *Lexer) ListUntil(closing Token, item func()) {
	if l.Tok != closing {
		l.Separated(item)
	}
	if !l.Accept(closing) {
		l.FailAfterPrevious("expected ',' or '%c'", closing)
	}
}
