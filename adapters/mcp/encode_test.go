package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/adapters/toolset"
)

func TestALongResultIsEncodedAsAShortOneIs(t *testing.T) {
	for _, repeats := range []int{0, 1, piece} {
		result := translate(toolset.Result{Text: strings.Repeat("页面😀\"\n<", repeats), Images: []toolset.Image{{Data: []byte("a")}, {Data: []byte("b")}}})
		require.Len(t, result.Content, 3)
		response := protocol.JSONRPCResponse{JSONRPC: "2.0", ID: protocol.NewRequestId(`"text":"`), Result: result}
		want, err := json.Marshal(response)
		require.NoError(t, err)
		var line strings.Builder
		require.NoError(t, encode(&line, response))
		assert.JSONEq(t, string(want), line.String())
		assert.Equal(t, 1, strings.Count(line.String(), "\n"))
	}
}
