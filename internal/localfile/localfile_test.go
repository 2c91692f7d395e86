//go:build unix

package localfile_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/localfile"
)

// tree holds real/file and real/sub, and the links short -> real/sub, link -> real/file and loop -> loop.
func tree(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(dir+"/real/sub", 0o700))
	require.NoError(t, os.WriteFile(dir+"/real/file", []byte("four"), 0o600))
	for name, target := range map[string]string{"short": "real/sub", "link": "real/file", "loop": "loop"} {
		require.NoError(t, os.Symlink(target, dir+"/"+name))
	}
	return dir
}

func TestExpandUndoesWhatCopyingAdds(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	spaced := t.TempDir() + "/name "
	require.NoError(t, os.WriteFile(spaced, nil, 0o600))
	for given, want := range map[string]string{
		" /a/b \n": "/a/b", `"/a b"`: "/a b", "'/a'": "/a", "`/a`": "/a", "“/a”": "/a", `"/a`: `"/a`, `"`: `"`,
		"file:///a%20b": "/a b", "file://localhost/a": "/a", "file://server/a": "file://server/a",
		"~": "/home/ann", `"~/a"`: "/home/ann/a", "~bob/a": "~bob/a", spaced: spaced,
	} {
		assert.Equal(t, want, localfile.Expand(given), given)
	}
}

func TestFromURLRefusesOtherMachines(t *testing.T) {
	for _, text := range []string{"file://server/a", "file:////server/a", "file:a"} {
		u, err := url.Parse(text)
		require.NoError(t, err)
		_, local := localfile.FromURL(u)
		assert.False(t, local, text)
	}
}

func TestResolveFollowsLinks(t *testing.T) {
	dir := tree(t)
	for given, want := range map[string]string{
		"/link": "/real/file", "/real/./sub/../file": "/real/file", "/short/../file": "/real/file",
		"/short/absent/too": "/real/sub/absent/too", "/absent/../link": "/real/file", "/loop": "/loop",
	} {
		got, err := localfile.Resolve(dir + given)
		require.NoError(t, err)
		assert.Equal(t, dir+want, got, given)
	}
	for _, relative := range []string{"", "file", "./file", "../file"} {
		_, err := localfile.Resolve(relative)
		assert.ErrorIs(t, err, fault.InvalidArgument, relative)
	}
}

func FuzzResolveLeavesNoLinkToFollow(f *testing.F) {
	dir := tree(f)
	for _, seed := range []string{"link", "short/..", "absent/../short/x", "absent/../link", "loop/x", "real//file/", "\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		resolved, err := localfile.Resolve(dir + "/" + name)
		require.NoError(t, err)
		require.Equal(t, filepath.Clean(resolved), resolved)
		if actual, err := filepath.EvalSymlinks(resolved); err == nil {
			require.Equal(t, actual, resolved)
		}
	})
}

func TestReadableTakesOnlyRegularFiles(t *testing.T) {
	dir := tree(t)
	info, err := localfile.Readable(dir + "/real/file")
	require.NoError(t, err)
	assert.EqualValues(t, 4, info.Size())
	for path, code := range map[string]fault.Code{
		dir + "/absent": fault.NotFound, dir + "/real": fault.InvalidArgument, dir + "/link": fault.InvalidArgument,
		dir + "/real/file/under": fault.InvalidArgument, dir + "/" + strings.Repeat("x", 300): fault.InvalidArgument, os.DevNull: fault.InvalidArgument,
	} {
		_, err := localfile.Readable(path)
		require.ErrorIs(t, err, code, path)
		assert.NotContains(t, err.Error(), dir, "a message carries the file's name only")
	}
}

func TestWithin(t *testing.T) {
	for path, want := range map[string]bool{"/a/b": true, "/a/b/c/d": true, "/a/b/..c": true, "/a/bc": false, "/a": false, "/a/b/../c": false, "b": false} {
		assert.Equal(t, want, localfile.Within("/a/b", path), path)
	}
}
