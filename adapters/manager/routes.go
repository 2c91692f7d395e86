package manager

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"net/http"
	"path"

	"github.com/reins/reins/internal/fault"
)

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
	maxBody = 1 << 20
)

//go:embed web
var web embed.FS

func (m *Manager) routes() http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("GET /api/state", func(w http.ResponseWriter, r *http.Request) {
		all, err := m.overview(r.Context())
		respond(w, all, err)
	})
	api.HandleFunc("POST /api/instances/{instance}/{op}", m.forward)
	api.HandleFunc("GET /api/own/state", func(w http.ResponseWriter, _ *http.Request) { respond(w, m.state(), nil) })
	api.Handle("POST /api/own/answer", m.inSession(answer))
	api.Handle("POST /api/own/revoke", m.inSession(revoke))
	api.Handle("POST /api/own/unlock", m.inSession(unlock))
	api.Handle("POST /api/own/choices", m.inSession(choices))
	api.Handle("POST /api/own/give", m.inSession(give))
	api.Handle("POST /api/own/confirm", operation(m.confirm))
	api.Handle("POST /api/own/unpair", operation(m.unpair))
	m.connectorRoutes(api)

	mux := http.NewServeMux()
	mux.Handle(extensionPath, m.extension)
	mux.Handle("/api/", m.authorized(api))
	mux.HandleFunc("POST /api/enter", m.enter)
	mux.Handle("GET /{$}", http.RedirectHandler("/manage", http.StatusFound))
	for _, page := range []string{"manage", "connectors", "setup"} {
		mux.HandleFunc("GET /"+page, func(w http.ResponseWriter, r *http.Request) { serveFile(w, r, "page.html") })
	}
	mux.HandleFunc("GET /web/{file}", func(w http.ResponseWriter, r *http.Request) { serveFile(w, r, r.PathValue("file")) })

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Frame-Options", "DENY")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// serveFile names the type itself, since the registry of Windows may call a script plain text.
func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	data, err := web.ReadFile("web/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(data)
}

// operation serves one of the person's clicks.
func operation[In any](do func(context.Context, In) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&in); err != nil {
			respond(w, nil, fault.New(fault.InvalidArgument, "the body is not the JSON that the page sends: %w", err))
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), browserTime)
		defer cancel()
		value, err := do(ctx, in)
		respond(w, value, err)
	})
}

func respond(w http.ResponseWriter, value any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		status := http.StatusConflict
		if errors.Is(err, fault.InvalidArgument) {
			status = http.StatusBadRequest
		}
		w.WriteHeader(status)
		value = map[string]any{"error": fault.From(err)}
	}
	_ = json.NewEncoder(w).Encode(value)
}
