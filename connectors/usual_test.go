package connectors_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reins/reins/connectors"
)

func TestImportsFollowAMovedClaudeConfiguration(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", dir)
	assert.Contains(t, connectors.UsualImports(), connectors.Import{Name: "claude-code", Program: "Claude Code", Path: filepath.Join(dir, ".claude.json")})
}
