package instances

import (
	"strconv"
	"strings"
)

// Mark is the query that every open manager page has. By it, those of other state directories are known.
const Mark = "reins-manager"

// Serves reports whether a browser that loads a URL may reach an instance: the one at the port own, one in
// the registry, or the pages of any other. It ignores the host, for which there are endless spellings.
func (r Registry) Serves(url string, own int) bool {
	port, rest := portOf(url)
	return port != 0 && (port == own || strings.Contains(rest, "?"+Mark) || r.Has(port))
}

// portOf cuts an http URL where a browser does, and returns its port and what follows. Any other URL has port 0.
func portOf(url string) (port int, rest string) {
	url = strings.Map(func(r rune) rune {
		if r <= ' ' {
			return -1
		}
		return r
	}, url)
	authority, ok := strings.CutPrefix(strings.TrimPrefix(strings.ToLower(url), "blob:"), "http:")
	if !ok {
		return 0, ""
	}
	authority = strings.TrimLeft(authority, `/\`)
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority, rest = authority[:end], authority[end:]
	}
	_, digits, _ := strings.Cut(authority[strings.LastIndexAny(authority, "@]")+1:], ":")
	if digits == "" {
		return 80, rest
	}
	port, _ = strconv.Atoi(digits)
	return port, rest
}
