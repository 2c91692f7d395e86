// Package signup is the small site that the examples drive.
package signup

import (
	_ "embed"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
)

//go:embed signup.html
var page string

// Form is what a visitor submitted.
type Form struct {
	Email, Plan string
	Terms       bool
	Attachment  string // the file's content
}

// Site serves a sign-up form on loopback until it is closed.
type Site struct {
	*httptest.Server
	received atomic.Pointer[Form]
}

// Serve starts the site.
func Serve() *Site {
	site := &Site{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	mux.HandleFunc("POST /signup", site.signUp)
	site.Server = httptest.NewServer(mux)
	return site
}

func (s *Site) signUp(w http.ResponseWriter, r *http.Request) {
	form := Form{Email: r.FormValue("email"), Plan: r.FormValue("plan"), Terms: r.FormValue("terms") != ""}
	if file, _, err := r.FormFile("attachment"); err == nil {
		defer file.Close()
		content, _ := io.ReadAll(file)
		form.Attachment = string(content)
	}
	s.received.Store(&form)
	fmt.Fprintf(w, "<!doctype html><title>Welcome</title><h1>Welcome</h1><p>%s is on the %s plan, and sent %d bytes.",
		html.EscapeString(form.Email), html.EscapeString(form.Plan), len(form.Attachment))
}

// Expect fails unless the last form that the site received is this one.
func (s *Site) Expect(want Form) error {
	if got := s.received.Load(); got == nil || *got != want {
		return fmt.Errorf("the server received %+v, not %+v", got, want)
	}
	return nil
}
