package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"reflect"
	"time"

	"github.com/reins/reins/internal/realpages"
)

//go:embed pages
var pageFiles embed.FS

// reportTimeout is how long after an action its report may arrive.
const reportTimeout = 3 * time.Second

// A site serves the real pages and the benchmark's own, and hears what was done to them.
type site struct {
	*httptest.Server
	tableRows int
	reports   chan object
}

func newSite(tableRows int) (*site, error) {
	pages, err := realpages.Handler()
	if err != nil {
		return nil, err
	}
	own, err := fs.Sub(pageFiles, "pages")
	if err != nil {
		return nil, err
	}
	s := &site{tableRows: tableRows, reports: make(chan object, 64)}
	mux := http.NewServeMux()
	mux.Handle("/", pages)
	mux.Handle("/bench/", http.StripPrefix("/bench/", http.FileServerFS(own)))
	mux.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.HandleFunc("POST "+realpages.ReportPath, s.serveReport)
	mux.HandleFunc("POST /order", s.serveOrder)
	s.Server = httptest.NewServer(mux)
	return s, nil
}

func (s *site) urlOf(name string) string {
	if name == "table" {
		return fmt.Sprintf("%s/table?rows=%d", s.URL, s.tableRows)
	}
	for _, page := range realpages.Pages() {
		if page.Name == name {
			return s.URL + page.Path
		}
	}
	return s.URL + "/bench/" + name + ".html"
}

func (s *site) serveReport(w http.ResponseWriter, r *http.Request) {
	var report object
	if err := json.NewDecoder(r.Body).Decode(&report); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.hear(report)
	_, _ = io.WriteString(w, "{}")
}

func (s *site) serveOrder(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	report := object{}
	for name := range r.PostForm {
		report[name] = r.PostForm.Get(name)
	}
	s.hear(report)
	fmt.Fprintf(w, "<!doctype html><title>Done</title><h1>Thank you, %s</h1>", html.EscapeString(r.PostForm.Get("Name")))
}

func (s *site) hear(report object) {
	select {
	case s.reports <- report:
	default:
	}
}

// forget drops the reports so far, so that none vouches for a later action.
func (s *site) forget() {
	for len(s.reports) > 0 {
		<-s.reports
	}
}

// expect checks that the next report is want. Numbers in it must be float64, as JSON's are.
func (s *site) expect(ctx context.Context, want object) error {
	select {
	case got := <-s.reports:
		if !reflect.DeepEqual(got, want) {
			return fmt.Errorf("the page reported %v, not %v", got, want)
		}
		return nil
	case <-time.After(reportTimeout):
		return fmt.Errorf("the page never reported %v", want)
	case <-ctx.Done():
		return ctx.Err()
	}
}
