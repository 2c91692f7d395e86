// Package realpages serves pages that were not written for Reins, or that are made of parts that
// were not: two manuals from Debian, three apps built on npm component libraries, and a huge table.
//
// The apps are one order desk in React (MUI, Quill), Vue (Element Plus) and Lit (Shoelace).
//
//   - #orders, the default view, has "Page 1 of 100", the buttons "Previous page" and "Next page",
//     and a table. "Open 1001" in its first row opens a modal with "Cancel" and "Archive".
//   - #new has the fields "Customer", "Country", "Gift wrap" and "Delivery" (and "Notes" in React).
//     It echoes them as "State: customer=Ann; country=Japan; gift=true; delivery=2030-01-02".
//     "Save order" posts them, then shows "Saved the order for Ann".
package realpages

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
)

// ReportPath is where the pages post what was done to them: a JSON object whose "event" is "page",
// "archive", "order" or "row". Handler echoes it. Put a handler in front to observe it.
const ReportPath = "/report"

const (
	pythonDir   = "/usr/share/doc/python3.11/html"
	postgresDir = "/usr/share/doc/postgresql-doc-15/html"
	appsDir     = "internal/realpages/apps/dist"
)

// A Page is one address that Handler serves.
type Page struct {
	Name string
	Path string
}

// Pages lists a sample of each manual, the table, and both views of each app.
func Pages() []Page {
	return []Page{
		{"python-tutorial", "/python/tutorial/introduction.html"},
		{"python-datetime", "/python/library/datetime.html"},
		{"python-stdtypes", "/python/library/stdtypes.html"},
		{"postgres-select", "/postgres/sql-select.html"},
		{"postgres-psql", "/postgres/app-psql.html"},
		{"postgres-stats", "/postgres/monitoring-stats.html"},
		{"table", "/table"},
		{"react", "/apps/react/"},
		{"react-form", "/apps/react/#new"},
		{"vue", "/apps/vue/"},
		{"vue-form", "/apps/vue/#new"},
		{"components", "/apps/components/"},
		{"components-form", "/apps/components/#new"},
	}
}

// Handler serves the manuals under /python/ and /postgres/, the apps under /apps/, and the table at
// /table (?rows=N, 10,000 by default). It must be called from inside the repository.
func Handler() (http.Handler, error) {
	mux := http.NewServeMux()
	for _, part := range []struct{ name, prefix, dir, probe string }{
		{"Debian's python3.11-doc", "/python/", pythonDir, "index.html"},
		{"Debian's postgresql-doc-15", "/postgres/", postgresDir, "index.html"},
		{"the build of the sample apps", "/apps/", filepath.Join(moduleRoot(), appsDir), "components/index.html"},
	} {
		if _, err := os.Stat(filepath.Join(part.dir, part.probe)); err != nil {
			return nil, fmt.Errorf("%s is missing; run `make apps`: %w", part.name, err)
		}
		mux.Handle("GET "+part.prefix, http.StripPrefix(part.prefix, http.FileServer(http.Dir(part.dir))))
	}
	mux.HandleFunc("GET /table", serveTable)
	mux.HandleFunc("POST "+ReportPath, echo)
	return mux, nil
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body)
}

// moduleRoot is the nearest directory, from the working one up, that holds this package.
func moduleRoot() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, filepath.Dir(appsDir))); err == nil {
			return dir
		}
	}
	return "."
}
