package browser

import (
	"net/http"
	"time"

	"github.com/reins/reins/approval"
)

const defaultTimeout = 15 * time.Second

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

	// Downloads is the directory for PDF captures and a launched browser's downloads. By default it is a
	// temporary one that Close removes. An attached browser keeps its own download directory.
	Downloads string

	// Timeout bounds each read, capture and step, beyond a step's own waiting time. The default is 15 s.
	Timeout time.Duration

	// Session makes the browser fit for a model: files and eval need grants, and so do tabs and sites
	// when Endpoint or Profile is set. Without one the caller is trusted.
	Session *approval.Session
}

func (b *Browser) startTimeout() time.Duration {
	if b.options.Endpoint != "" {
		return b.options.Timeout
	}
	return max(b.options.Timeout, time.Minute)
}
