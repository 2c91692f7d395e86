package reins_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/reins/reins"

// layers ranks the top-level directories. A package imports only its own directory and lower ones.
var layers = map[string]int{
	"internal": 0,
	"approval": 1,
	"browser":  2, "desktop": 2, "connectors": 2,
	"apps": 3, "annotate": 3, "vision": 3,
	"":         4,
	"adapters": 5,
	"cmd":      6, "examples": 6,
}

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	require.NoError(t, err, complaints.String())
	return string(out)
}

func local(path string) (relative, top string, ok bool) {
	relative, ok = strings.CutPrefix(path+"/", module+"/")
	top, _, _ = strings.Cut(relative, "/")
	return strings.TrimSuffix(relative, "/"), top, ok
}

func TestImportsRunOneWay(t *testing.T) {
	// What the product links, which leaves out the internal packages that test or measure it from above.
	patterns := []string{"./cmd/...", "./examples/..."}
	for path := range strings.Lines(goTool(t, "list", "./...")) {
		if _, top, _ := local(strings.TrimSpace(path)); top != "internal" && top != "node_modules" {
			patterns = append(patterns, strings.TrimSpace(path))
		}
	}
	listing := goTool(t, append([]string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}, patterns...)...)

	checked := 0
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		from, fromTop, ok := local(paths[0])
		if !ok {
			continue
		}
		require.Contains(t, layers, fromTop, "%s is in no layer", from)
		for _, path := range paths[1:] {
			to, toTop, ok := local(path)
			if ok && toTop != fromTop && (from != "desktop/cua" || toTop != "connectors") {
				assert.Less(t, layers[toTop], layers[fromTop], "%q imports %q", from, to)
				checked++
			}
		}
	}
	assert.Positive(t, checked)
}

func TestBrowserAloneLinksNoAdapter(t *testing.T) {
	linked := goTool(t, "list", "-deps", "./testdata/browseronly")
	require.Contains(t, linked, module+"/browser\n")
	for _, unwanted := range []string{"mark3labs/mcp-go", "spf13/cobra", module + "/desktop", module + "/connectors", module + "/adapters"} {
		assert.NotContains(t, linked, unwanted)
	}
}

func TestBrowserAloneRegistersNoFlags(t *testing.T) {
	assert.Empty(t, goTool(t, "run", "./testdata/browseronly"))
}
