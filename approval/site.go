package approval

import (
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"github.com/reins/reins/internal/fault"
)

// anySite is the standing grant that covers every site.
const anySite = "*"

// hostNames maps a name as browsers do, which allow underscores and double hyphens.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// parseSite reduces a host name or a URL to the host that a browser would contact.
func parseSite(text string) (string, error) {
	host := strings.TrimPrefix(strings.TrimSpace(text), "*.")
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.String(), nil
	}
	if !strings.Contains(host, "://") {
		host = "//" + host
	}
	// Browsers end the host at a backslash too.
	scheme, rest, _ := strings.Cut(host, "//")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	if u, err := url.Parse(scheme + "//" + rest); err == nil {
		if addr, err := netip.ParseAddr(u.Hostname()); err == nil {
			return addr.String(), nil
		}
		host, err = hostNames.ToASCII(strings.Trim(u.Hostname(), "."))
		if err == nil && host != "" && !strings.ContainsAny(host, "*, ;") {
			return host, nil
		}
	}
	return "", fault.New(fault.InvalidArgument, "%q is not a site; give one host name, such as example.com", text)
}

// covers reports whether a granted site is host or a parent domain of it.
func covers(site, host string) bool {
	if site == anySite || site == host {
		return true
	}
	_, err := netip.ParseAddr(host)
	return err != nil && strings.HasSuffix(host, "."+site)
}
