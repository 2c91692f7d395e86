package browsertest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/browsertest"
)

func TestParseReadsEachPartOfALine(t *testing.T) {
	nodes, err := browsertest.Parse(`  textbox "Say \"hi\" e9" f1e2 required level=2 value="a b=\"c\""` + "\n" + `"plain"`)
	require.NoError(t, err)
	assert.Equal(t, []browsertest.Node{
		{Depth: 2, Role: "textbox", Name: `Say "hi" e9`, Ref: "f1e2", States: map[string]string{"required": "", "level": "2", "value": `a b="c"`}},
		{Name: "plain", States: map[string]string{}},
	}, nodes)
}

func TestParseRefusesWhatBreaksTheContract(t *testing.T) {
	for _, body := range []string{`button "open`, `"text" e1`, `cursor: k3.2`, `button "a" "b"`, `"\x41"`, "main\n\nmain"} {
		_, err := browsertest.Parse(body)
		assert.Error(t, err, body)
	}
}

func TestPatternsMatchOnlyWhatTheyDescribe(t *testing.T) {
	for _, c := range []struct {
		line, pattern string
		want          bool
	}{
		{`checkbox "A" e4 checked focused`, `checkbox "A" e1 checked`, true},
		{`checkbox "A" e4 checked`, `checkbox "A" !checked`, false},
		{`checkbox "A" e4`, `checkbox "A" !checked`, true},
		{`checkbox "A" e4`, `checkbox "A" checked`, false},
		{`checkbox "A"`, `checkbox "A" e1`, false},
		{`textbox "A" e4 value="x"`, `textbox "A" value="y"`, false},
		{`button "Save all" e4`, `button "Save"`, false},
		{`"Total: 42"`, `"42"`, true},
		{`button "42" e4`, `"42"`, false},
	} {
		nodes, err := browsertest.Parse(c.line + "\n" + c.pattern)
		require.NoError(t, err)
		assert.Equal(t, c.want, nodes[0].Matches(nodes[1]), "%s against %s", c.line, c.pattern)
	}
}
