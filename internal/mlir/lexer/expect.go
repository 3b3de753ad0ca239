package lexer

// Accept takes the current token if it is of a kind.
func (l *Lexer) Accept(kind Token) bool {
	if l.Tok != kind {
		return false
	}
	l.Next()
	return true
}

func (l *Lexer) Expect(kind Token) {
	switch {
	case l.Accept(kind):
	case kind == Arrow:
		l.FailAfterPrevious("expected '->'")
	default:
		l.FailAfterPrevious("expected '%c'", kind)
	}
}

func (l *Lexer) ExpectOr(kind Token, message string) {
	if !l.Accept(kind) {
		l.FailAfterPrevious("%s", message)
	}
}

func (l *Lexer) AcceptWord(word string) bool { return l.Text() == word && l.Accept(Word) }

func (l *Lexer) ExpectWord(word string) {
	if !l.AcceptWord(word) {
		l.FailInOp(l.Start, "expected '%s'", word)
	}
}

// Take returns the current token and moves on.
func (l *Lexer) Take() string {
	text := l.Text()
	l.Next()
	return text
}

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

// Separated parses items with commas between them.
func (l *Lexer) Separated(item func()) {
	for item(); l.Accept(','); {
		item()
	}
}

// List parses any number of items in brackets. The context ends the messages.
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

// ListUntil parses any number of items and the token after them.
func (l *Lexer) ListUntil(closing Token, item func()) {
	if l.Tok != closing {
		l.Separated(item)
	}
	if !l.Accept(closing) {
		l.FailAfterPrevious("expected ',' or '%c'", closing)
	}
}
