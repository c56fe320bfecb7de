package demangle

import "unicode/utf8"

// identifier reads a length and that many bytes. After "0" it may also reuse words of
// earlier identifiers, and after "00" it is Punycode.
func (p *parser) identifier() *Node {
	var text string
	switch {
	case !p.eat('0'):
		text = p.literal()
	case p.eat('0'):
		text = p.punycodeIdentifier()
	default:
		text = p.identifierWithWords()
	}
	if text == "" {
		return nil
	}
	return p.remember(p.text(Identifier, text))
}

// literal reads a length and that many bytes, whose words may be reused later.
func (p *parser) literal() string {
	text := p.take(p.natural())
	p.words.unsplit = append(p.words.unsplit, span{int32(p.pos - len(text)), int32(p.pos)})
	return text
}

// identifierWithWords reads literals mixed with letters that stand for words. The last
// letter is a capital, and is followed by one more literal or by "0".
func (p *parser) identifierWithWords() string {
	p.spelled = p.spelled[:0]
	for more := true; more; {
		for c := p.peek(); more && (isLower(c) || isUpper(c)); c = p.peek() {
			p.pos++
			more = isLower(c)
			word := p.words.get(p.name, letterIndex(c))
			if word == "" || !p.spend(len(word)) {
				return ""
			}
			p.spelled = append(p.spelled, word...)
		}
		if p.eat('0') {
			break
		}
		text := p.literal()
		if text == "" {
			return ""
		}
		p.spelled = append(p.spelled, text...)
	}
	return p.intern(p.spelled)
}

// span is a range of bytes in the name.
type span struct{ start, end int32 }

// wordTable numbers the first 26 words of a name's identifiers. Most are never referred
// to, so identifiers are split only as far as a reference demands.
type wordTable struct {
	words   [alphabetSize]span
	count   int
	unsplit []span
	done    int // how many of unsplit are used up
}

func (t *wordTable) reset() { t.count, t.done, t.unsplit = 0, 0, t.unsplit[:0] }

// get returns word i, or "" if there are not that many yet.
func (t *wordTable) get(name string, i int) string {
	for t.count <= i {
		if t.done == len(t.unsplit) {
			return ""
		}
		rest := &t.unsplit[t.done]
		start, end := firstWord(name[:rest.end], int(rest.start))
		if end-start >= 2 {
			t.words[t.count] = span{int32(start), int32(end)}
			t.count++
		}
		if rest.start = int32(end); rest.start == rest.end {
			t.done++
		}
	}
	return name[t.words[i].start:t.words[i].end]
}

// firstWord finds the first word of s[from:]. A word starts at anything but a digit or
// an underscore, and ends at an underscore or at a capital that follows a non-capital.
func firstWord(s string, from int) (start, end int) {
	for start = from; start < len(s) && (isDigit(s[start]) || s[start] == '_'); {
		start++
	}
	for end = start; end < len(s) && isUpper(s[end]); {
		end++
	}
	for end < len(s) && !isUpper(s[end]) && s[end] != '_' {
		end++
	}
	return start, end
}

// operatorCharacters gives the character that each small letter stands for in the name
// of an operator, or a space.
const operatorCharacters = "& @/= >    <*!|+?%-~   ^ ."

// operatorName turns the identifier before it into an operator, and reads its fixity.
func (p *parser) operatorName(Kind) *Node {
	letters := p.pop(Identifier)
	if letters == nil || !p.spend(len(letters.Text)) {
		return nil
	}
	text := p.operatorText(letters.Text)
	if text == "" {
		return nil
	}
	switch p.next() {
	case 'i':
		return p.text(InfixOperator, text)
	case 'p':
		return p.text(PrefixOperator, text)
	case 'P':
		return p.text(PostfixOperator, text)
	}
	return nil
}

// operatorText translates the letters of an operator's name. It returns "" if it cannot.
func (p *parser) operatorText(letters string) string {
	p.spelled = append(p.spelled[:0], letters...)
	for i, c := range p.spelled {
		if c >= utf8.RuneSelf {
			continue // Unicode operators are not translated
		}
		if !isLower(c) || operatorCharacters[c-'a'] == ' ' {
			return ""
		}
		p.spelled[i] = operatorCharacters[c-'a']
	}
	return p.intern(p.spelled)
}

// discriminatedName reads what tells a private, local or synthesized declaration from
// others of the same name.
func (p *parser) discriminatedName(Kind) *Node {
	switch {
	case p.eat('L'):
		return p.node(PrivateDeclName, p.pop(Identifier), p.popIf(isDeclName))
	case p.eat('l'):
		return p.node(PrivateDeclName, p.pop(Identifier))
	case p.oneOf("abcdefghijABCDEFGHIJ") != 0:
		return p.node(RelatedEntityDeclName, p.text(Identifier, p.name[p.pos-1:p.pos]), p.popAny())
	}
	return p.node(LocalDeclName, p.ordinalNode(Number), p.popIf(isDeclName))
}
