package realpages

import (
	"bytes"
	_ "embed"
	"fmt"
	"net/http"
	"strconv"
)

const (
	defaultRows = 10_000
	maxRows     = 1_000_000
)

//go:embed table.js
var tableScript string

// serveTable writes rows such as "7 | Item 7 | Packed | 279 EUR", each with a button "Edit 7".
func serveTable(w http.ResponseWriter, r *http.Request) {
	rows := defaultRows
	if given := r.URL.Query().Get("rows"); given != "" {
		var err error
		if rows, err = strconv.Atoi(given); err != nil || rows < 0 || rows > maxRows {
			http.Error(w, fmt.Sprintf("rows must be from 0 to %d", maxRows), http.StatusBadRequest)
			return
		}
	}
	var page bytes.Buffer
	page.WriteString(`<!doctype html><html lang="en"><meta charset="utf-8"><title>Inventory</title>
<main><h1>Inventory</h1><p id="status" role="status">Nothing selected</p><table>
<thead><tr><th>Number<th>Name<th>Status<th>Price<th>Actions</thead><tbody>`)
	statuses := []string{"Open", "Packed", "Shipped"}
	for n := 1; n <= rows; n++ {
		fmt.Fprintf(&page, "<tr><td>%d<td>Item %[1]d<td>%s<td>%d EUR<td><button>Edit %[1]d</button></tr>\n",
			n, statuses[n%len(statuses)], 20+n*37%480)
	}
	fmt.Fprintf(&page, "</tbody></table></main><script>%s</script></html>", tableScript)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = page.WriteTo(w)
}
