package reins_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins"
	"github.com/reins/reins/approval"
)

func begin(t *testing.T, r *reins.Reins, id string) *reins.Session {
	t.Helper()
	session, err := r.Session(id)
	require.NoError(t, err)
	return session
}

func TestSessionsShareOnlyTheStandingGrants(t *testing.T) {
	r := reins.New(reins.Options{Home: t.TempDir(), Approval: approval.Options{Sites: []string{"standing.test"}}})
	defer r.Close()
	first, second := begin(t, r, "first"), begin(t, r, "second")
	require.NoError(t, first.Approval().GrantSite("given.test"))

	assert.Same(t, first, begin(t, r, "first"))
	assert.NotSame(t, first.Browser(), second.Browser())
	assert.True(t, second.Approval().HasSite(t.Context(), "https://standing.test"))
	assert.ErrorIs(t, second.Approval().RequireSite(t.Context(), "https://given.test"), reins.ErrNotGranted)

	require.NoError(t, first.Close())
	assert.False(t, begin(t, r, "first").Approval().HasSite(t.Context(), "https://given.test"))
}

func TestAnUnusedSessionWritesNothing(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	r := reins.New(reins.Options{Home: home})
	first, second := begin(t, r, "../../escape"), begin(t, r, "other")
	require.NoError(t, r.Close())

	assert.NoDirExists(t, home)
	assert.Equal(t, filepath.Join(home, "files"), filepath.Dir(first.Files()))
	assert.NotEqual(t, first.Files(), second.Files())
}

func TestSessionRefusals(t *testing.T) {
	r := reins.New(reins.Options{Home: t.TempDir(), Approval: approval.Options{Paths: []string{filepath.Join(t.TempDir(), "absent")}}})
	_, err := r.Session("a")
	var coded *reins.Error
	require.ErrorAs(t, err, &coded)
	assert.Equal(t, reins.ErrInvalidArgument, coded.Code)

	require.NoError(t, r.Close())
	_, err = r.Session("a")
	assert.ErrorIs(t, err, reins.ErrUnavailable)
}

func TestHome(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	config, err := os.UserConfigDir()
	require.NoError(t, err)
	for name, c := range map[string]struct{ given, env, want string }{
		"given":       {"a", "b", filepath.Join(dir, "a")},
		"environment": {"", "b", filepath.Join(dir, "b")},
		"default":     {"", "", filepath.Join(config, "reins")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("REINS_HOME", c.env)
			home, err := reins.Home(c.given)
			require.NoError(t, err)
			assert.Equal(t, c.want, home)
		})
	}
	t.Run("empty environment", func(t *testing.T) {
		for _, name := range []string{"REINS_HOME", "HOME", "XDG_CONFIG_HOME"} {
			t.Setenv(name, "")
		}
		home, err := reins.Home("")
		require.NoError(t, err)
		assert.True(t, filepath.IsAbs(home) && strings.HasSuffix(home, "reins"), home)
	})
}
