// Package budget keeps results within a number of characters, and foreign text within quotes.
package budget

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/reins/reins/internal/fault"
)

// Limits on the characters of one result.
const (
	Default = 8000
	Min     = 400
	Max     = 2_000_000
)

// Limit checks a caller's limit. Zero means [Default].
func Limit(limit int) (int, error) {
	if limit == 0 {
		return Default, nil
	}
	if limit < Min || limit > Max {
		return 0, fault.New(fault.InvalidArgument, "limit: %d is out of range; give %d to %d characters", limit, Min, Max)
	}
	return limit, nil
}

// Len counts UTF-16 code units, the larger of the two ways in which clients count characters.
func Len(s string) int {
	n := 0
	for i := range len(s) {
		n += width(s[i])
	}
	return n
}

// width is the number of code units that a byte of UTF-8 starts.
func width(b byte) int {
	switch {
	case b >= 0xf0:
		return 2
	case utf8.RuneStart(b):
		return 1
	}
	return 0
}

// Cut returns the longest start of s that is at most n characters long.
func Cut(s string, n int) string {
	for i := range len(s) {
		if n -= width(s[i]); n < 0 {
			return s[:i]
		}
	}
	return s
}

// Clip shortens s to at most n characters, ending in an ellipsis if it was longer.
func Clip(s string, n int) string {
	if len(Cut(s, n)) == len(s) {
		return s
	}
	return Cut(s, n-1) + "…"
}

// Quote writes foreign text as a JSON string on one line, so it cannot pose as a header or a ref.
func Quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case r < ' ' || r == 0x85 || r == 0x2028 || r == 0x2029:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// QuoteClip is [Quote] of as much of s as fits n characters, quotes included.
func QuoteClip(s string, n int) string {
	s = Cut(s, n)
	quoted := Quote(s)
	if Len(quoted) <= n {
		return quoted
	}
	head, _ := splitQuoted(quoted[1:len(quoted)-1], n-3, false)
	return `"` + head + `…"`
}

// splitQuoted cuts the inside of a JSON string to at most n characters, never within an escape,
// and with atSpace after a space where one is near.
func splitQuoted(inner string, n int, atSpace bool) (head, rest string) {
	most := len(Cut(inner, max(n, 0)))
	end, space := 0, 0
	for end < most {
		size := 1
		if inner[end] == '\\' {
			if size = 2; strings.HasPrefix(inner[end:], `\u`) {
				size = 6
			}
		}
		if end+size > most {
			break
		}
		if inner[end] == ' ' || strings.HasPrefix(inner[end:], `\n`) {
			space = end + size
		}
		end += size
	}
	if atSpace && space > end/2 {
		end = space
	}
	return inner[:end], inner[end:]
}
