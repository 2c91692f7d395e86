package browser

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/localfile"
)

const blankURL = "about:blank"

var (
	schemePattern   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	hostPortPattern = regexp.MustCompile(`^[^:/?#]+:\d+([/?#]|$)`)
)

// call marks ctx as one call, within which an approval given once holds.
func (b *Browser) call(ctx context.Context) context.Context {
	if b.options.Session == nil {
		return ctx
	}
	return b.options.Session.Call(ctx)
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}

// destination turns what a caller typed into a URL that may be loaded. It may ask the person.
func (b *Browser) destination(ctx context.Context, address string) (string, error) {
	address = strings.TrimSpace(address)
	switch {
	case address == "":
		return "", invalid("the URL is missing; give one such as https://example.com")
	case address == blankURL:
		return address, nil
	case filepath.IsAbs(address) && !strings.HasPrefix(address, "//"):
		address = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(address), "/")}).String()
	case !schemePattern.MatchString(address) || hostPortPattern.MatchString(address):
		address = withScheme(strings.TrimPrefix(address, "//"))
	}
	scheme, rest, _ := strings.Cut(address, ":")
	address = strings.ToLower(scheme) + ":" + rest
	if !isWeb(address) && !strings.HasPrefix(address, "file:") {
		return "", invalid("%s cannot be loaded; give an http, https or file URL", quote(address))
	}
	if u, err := url.Parse(origin(address)); isWeb(address) && (err != nil || u.Hostname() == "") {
		return "", invalid("%s is not a URL; give one such as https://example.com", quote(address))
	}
	return address, b.require(ctx, address)
}

func withScheme(address string) string {
	if u, err := url.Parse(origin("http://" + address)); err == nil {
		host := u.Hostname()
		if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
			return "http://" + address
		}
	}
	return "https://" + address
}

// origin is the scheme and host of a URL, cut where a browser cuts them.
func origin(address string) string {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok {
		scheme, _, _ = strings.Cut(address, ":")
		return scheme + ":"
	}
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest[strings.LastIndex(rest, "@")+1:]
}

// require returns nil once a page at an address may be read and operated. It may ask the person.
func (b *Browser) require(ctx context.Context, address string) error {
	if b.granted(ctx, address) {
		return nil
	}
	session, address := b.options.Session, strings.TrimPrefix(address, "blob:")
	if isWeb(address) {
		return session.RequireSite(ctx, address)
	}
	if path, ok := filePath(address); ok {
		_, err := session.RequireFile(ctx, path, "")
		return err
	}
	return fault.New(fault.NotGranted, "pages at %s cannot be used; navigate to a web page", quote(origin(address)))
}

// granted is [Browser.require] without the asking.
func (b *Browser) granted(ctx context.Context, address string) bool {
	session, address := b.options.Session, strings.TrimPrefix(address, "blob:")
	if path, ok := filePath(address); ok && session != nil {
		return session.HasFile(ctx, path)
	}
	blank := address == "" || address == blankURL || strings.HasPrefix(address, blankURL+"#")
	return session == nil || blank || isWeb(address) && (!b.personal() || session.HasSite(ctx, address))
}

func filePath(address string) (string, bool) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "file" {
		return "", false
	}
	return localfile.FromURL(u)
}

var (
	errMovedAway = fault.New(fault.NotGranted, "the tab is now on a page that is not granted; call browser_read")
	errFileFrame = fault.New(fault.NotGranted, "a frame shows a file that is not granted; the person can allow it with --allow-path")
)

// permitted is [Tab.bounded] for work on the tab's present page. The time that the person takes to allow
// that page does not count.
func (t *Tab) permitted(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	err := error(errMovedAway)
	for tries := 0; errors.Is(err, errMovedAway) && tries < 3; tries++ {
		if err = t.browser.require(ctx, t.location()); err == nil {
			err = t.bounded(ctx, timeout, work)
		}
	}
	return err
}

func (t *Tab) location() string {
	t.lock()
	defer t.unlock()
	return t.url
}

// usable is [Tab.world] for a document that is granted. A frame comes with the page that embeds it,
// unless it shows a local file.
func (t *Tab) usable(ctx context.Context, f *frame) (*world, error) {
	w, err := t.world(ctx, f)
	if err != nil {
		return nil, err
	}
	t.lock()
	page, own := t.url, f.url
	t.unlock()
	if !t.browser.granted(ctx, page) {
		return nil, errMovedAway
	}
	if strings.HasPrefix(own, "file:") && !t.browser.granted(ctx, own) {
		return nil, errFileFrame
	}
	return w, nil
}

// info is what the caller may know of a tab. The lock is held.
func (t *Tab) info(ctx context.Context) TabInfo {
	if !t.browser.granted(ctx, t.url) {
		return TabInfo{ID: t.id, URL: origin(t.url)}
	}
	title := t.title
	// The browser calls an untitled page by its URL.
	if title != "" && strings.HasSuffix(strings.TrimSuffix(t.url, "/"), title) && strings.ContainsAny(title, ":/.") {
		title = ""
	}
	secrets := &t.browser.secrets
	return TabInfo{ID: t.id, Title: secrets.hide(title), URL: secrets.hideInURL(t.url)}
}
