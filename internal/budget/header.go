package budget

import "strings"

// Header collects the "key: value" lines that start a result.
type Header struct{ text strings.Builder }

// Add appends a line, unless value is empty. Line breaks in value become spaces.
func (h *Header) Add(key, value string) {
	if value == "" {
		return
	}
	if h.text.Len() > 0 {
		h.text.WriteByte('\n')
	}
	h.text.WriteString(key + ": ")
	h.text.WriteString(strings.Map(func(r rune) rune {
		if r < ' ' || r == 0x85 || r == 0x2028 || r == 0x2029 {
			return ' '
		}
		return r
	}, value))
}

// Room is how many characters of body fit with this header in a result of at most limit.
func (h *Header) Room(limit int) int { return limit - Len(h.text.String()) - len("\n\n") }

// With returns the whole result: the header, an empty line and the body.
func (h *Header) With(body string) string {
	if body == "" {
		return h.text.String()
	}
	return h.text.String() + "\n\n" + body
}
