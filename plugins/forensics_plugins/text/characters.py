"""The kinds of character that the tokenizer `words` tells apart."""

# Characters of one kind join into a token, except MARK. EXTEND belongs to whatever it follows.
UNSEEN, SPACE, WORD, DOT, DASH, MARK, EXTEND = range(7)
