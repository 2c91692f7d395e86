//go:build e2e

package realpages_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/realpages"
)

func get(t *testing.T, path string) *httptest.ResponseRecorder {
	t.Helper()
	handler, err := realpages.Handler()
	require.NoError(t, err)
	path, _, _ = strings.Cut(path, "#")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response
}

func TestEveryListedPageIsServed(t *testing.T) {
	for _, page := range realpages.Pages() {
		assert.Contains(t, get(t, page.Path).Body.String(), "<title>", page.Name)
	}
}

func TestTableHasTheRowsAskedFor(t *testing.T) {
	for path, rows := range map[string]int{"/table": 10_000, "/table?rows=3": 3} {
		assert.Equal(t, rows, strings.Count(get(t, path).Body.String(), "<button>"), path)
	}
	assert.Equal(t, http.StatusBadRequest, get(t, "/table?rows=many").Code)
}

func TestMissingAppsNameTheMakeTarget(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := realpages.Handler()
	assert.ErrorContains(t, err, "run `make ")
}
