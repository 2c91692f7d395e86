package toolset

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "write docs/tools.md")

const referenceIntro = `# Tools

<!-- Generated from adapters/toolset by "make docs". -->

This is what a model is told of each tool. [MCP server](mcp.md) describes the results and errors, and
[Command line](cli.md) the same tools as shell commands.
`

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/tools.md"
	var page strings.Builder
	page.WriteString(referenceIntro)
	tools, err := Catalogue()
	require.NoError(t, err)
	for _, tool := range tools {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n", tool.Name, strings.ReplaceAll(tool.Description, "\n", "\\\n"))
		if tool.ReadOnly {
			page.WriteString("Marked read-only.\n\n")
		}
		page.WriteString("| Parameter | Type | Notes |\n|---|---|---|\n")
		var schema jsonschema.Schema
		require.NoError(t, json.Unmarshal(tool.Schema, &schema))
		writeRows(&page, "", &schema)
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(page.String()), 0o644))
	}
	committed, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, page.String(), string(committed), `run "make docs"`)
}

func writeRows(page *strings.Builder, prefix string, object *jsonschema.Schema) {
	for name, field := range object.Properties.FromOldest() {
		element, kind, inner := elementOf(field), field.Type, name+"."
		if field.Items != nil {
			kind, inner = element.Type+"[]", name+"[]."
		}
		var remarks, values []string
		if slices.Contains(object.Required, name) {
			remarks = append(remarks, "Required")
		}
		for _, value := range element.Enum {
			values = append(values, fmt.Sprintf("`%s`", value))
		}
		remarks = append(remarks, strings.Join(values, ", "), field.Description)
		remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
		fmt.Fprintf(page, "| `%s%s` | %s | %s |\n", prefix, name, kind, strings.Join(remarks, ". "))
		if element.Type == "object" {
			writeRows(page, prefix+inner, element)
		}
	}
}
