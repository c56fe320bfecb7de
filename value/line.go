package value

import (
	"strings"
	"unicode/utf8"
)

// A line is a value in one line of text. It is abandoned once there is no room left.
type line struct {
	strings.Builder
	room int
}

func (l *line) add(text string) {
	l.WriteString(text)
	l.room -= utf8.RuneCountInString(text)
}
