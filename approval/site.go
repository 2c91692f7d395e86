package approval

import (
	"context"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"github.com/reins/reins/internal/fault"
)

// hostNames maps a name as browsers do, which allow underscores and double hyphens.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// GrantSite allows a host name, or the host of a URL, with its subdomains. Call it only on the person's word.
func (s *Session) GrantSite(site string) (err error) {
	if site = strings.TrimSpace(site); site != everything {
		if site, err = parseSite(site); err != nil {
			return err
		}
	}
	s.grant(Subject{Kind: KindSite, Site: site})
	return nil
}

// HasSite reports, without asking, whether the site of a URL is granted.
func (s *Session) HasSite(ctx context.Context, url string) bool {
	site, err := parseSite(url)
	return err == nil && s.has(ctx, Subject{Kind: KindSite, Site: site})
}

// RequireSite returns nil once the site of a URL is granted, asking the person if need be.
func (s *Session) RequireSite(ctx context.Context, url string) error {
	site, err := parseSite(url)
	if err != nil {
		return err
	}
	return s.requireAsIs(ctx, Request{Kind: KindSite, Site: site})
}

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
	if site == everything || site == host {
		return true
	}
	_, err := netip.ParseAddr(host)
	return err != nil && strings.HasSuffix(host, "."+site)
}
