package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/adapters/cli/internal/daemon"
	"github.com/reins/reins/adapters/toolset"
	"github.com/reins/reins/annotate"
)

func TestAnAnnotationsPictureBecomesAFile(t *testing.T) {
	collected := &annotate.Collected{Annotations: []annotate.Annotation{{}, {Image: []byte("picture"), MIME: "image/png"}}}
	response := respond(daemon.Request{}, toolset.Result{Text: "comments", Value: collected}, t.TempDir())
	path, found := strings.CutPrefix(response.Output, "comments\nimage of annotation 2: ")
	require.True(t, found, response.Output)
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "picture", string(saved))
}
