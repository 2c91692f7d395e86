package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWritersShareABoundedLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log", "activity")
	writers := []*Journal[string]{New[string](path), New[string](path)}
	entry := func(round, i int) string { return fmt.Sprint(round, " ", i, strings.Repeat("x", 1000)) }
	for round := range 8 {
		for i := range 100 * (round + 1) {
			writers[round%2].Add(entry(round, i))
		}
		require.NoError(t, writers[round%2].flush())
	}
	last, err := writers[0].Last(2)
	require.NoError(t, err)
	assert.Equal(t, []string{entry(7, 799), entry(7, 798)}, last)

	files, err := filepath.Glob(path + "*")
	require.NoError(t, err)
	assert.Len(t, files, 3)
	for _, file := range files {
		info, err := os.Stat(file)
		require.NoError(t, err)
		assert.LessOrEqual(t, info.Size(), int64(maxFile))
		assert.Zero(t, info.Mode()&0o077)
	}
}

func TestDamagedAndNewerLinesAreSkipped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "activity")
	require.NoError(t, os.WriteFile(path, []byte("{\"version\":1,\"ent\n{\"version\":2,\"entry\":\"newer\"}\n"), 0o600))
	j := New[string](path)
	j.Add("kept")
	require.NoError(t, j.Close())
	j.Add("late")
	last, err := j.Last(10)
	require.NoError(t, err)
	assert.Equal(t, []string{"kept"}, last)
}
