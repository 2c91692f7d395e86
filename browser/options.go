package browser

import (
	"net/http"
	"time"

	"github.com/reins/reins/approval"
)

const (
	defaultTimeout = 15 * time.Second
	defaultIdle    = 2 * time.Minute
)

// Options say which browser to use. The zero value launches the installed Chrome, Edge or Chromium in a
// throwaway profile, headless where there is no display.
type Options struct {
	Path     string   // the executable, or its name on PATH
	Args     []string // more command-line switches
	Headless bool     // show no window even where there is a display
	Profile  string   // a user data directory to keep, in place of a throwaway one

	// Endpoint attaches to a running browser in place of launching one: a ws:// or wss:// URL, the
	// http:// address of a debugging port, or the port's number. Close then only disconnects.
	Endpoint string
	Header   http.Header // sent to Endpoint

	// Relay reaches the tabs that the person gives in their own browser. They are used where they are,
	// beside those of the browser above.
	Relay       Relay
	OpenInRelay bool          // open new tabs there too, and launch nothing
	Idle        time.Duration // after which an unused tab of the Relay is let go until its next use; by default 2 minutes

	// Agent says who is acting, on the bar with the Stop button that a page shows during input.
	Agent    string
	Overlays []*Overlay

	// Downloads is the directory for PDF captures and a launched browser's downloads. By default it is a
	// temporary one that Close removes. An attached browser keeps its own download directory.
	Downloads string

	// Timeout bounds each read, capture and step, beyond a step's own waiting time. The default is 15 s.
	Timeout time.Duration

	// Session makes the browser fit for a model: files and eval need grants, and so do tabs and sites
	// when Endpoint or Profile is set. Without one the caller is trusted.
	Session *approval.Session
}

func (b *Browser) startTimeout(s *source) time.Duration {
	if s == b.relayed || b.options.Endpoint != "" {
		return b.options.Timeout
	}
	return max(b.options.Timeout, time.Minute)
}
