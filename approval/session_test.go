package approval_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/fault"
)

const shop = "https://shop.test/cart"

func newSession(t testing.TB, options approval.Options) *approval.Session {
	t.Helper()
	s, err := approval.NewSession("s", options)
	require.NoError(t, err)
	return s
}

// answering returns a session whose person always gives one answer, and the requests put to them.
func answering(t *testing.T, answer approval.Answer) (*approval.Session, *[]approval.Request) {
	var asked []approval.Request
	return newSession(t, approval.Options{Approver: approval.ApproverFunc(func(_ context.Context, r approval.Request) (approval.Answer, error) {
		asked = append(asked, r)
		return answer, nil
	})}), &asked
}

// files holds in/a, in/b and inner/secret, and the links in/out -> inner/secret and alias -> in.
func files(t *testing.T) (path func(name string) string) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	path = func(name string) string { return dir + filepath.FromSlash("/"+name) }
	for _, name := range []string{"in/a", "in/b", "inner/secret"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(path(name)), 0o700))
		require.NoError(t, os.WriteFile(path(name), nil, 0o600))
	}
	require.NoError(t, os.Symlink(path("inner/secret"), path("in/out")))
	require.NoError(t, os.Symlink(path("in"), path("alias")))
	return path
}

func TestZeroOptionsGrantNothingAndNameTheFlag(t *testing.T) {
	s := newSession(t, approval.Options{})
	_, fileErr := s.RequireFile(t.Context(), files(t)("in/a"), shop)
	_, tabErr := s.ChooseTab(t.Context(), "", nil, nil)
	for fix, err := range map[string]error{
		"--allow-site": s.RequireSite(t.Context(), shop), "--allow-path": fileErr, "--allow-eval": s.RequireEval(), "browser_tabs open": tabErr,
	} {
		assert.ErrorIs(t, err, approval.ErrNotGranted)
		assert.ErrorContains(t, err, fix)
	}
}

func TestEvalIsAStandingGrantOnly(t *testing.T) {
	assert.NoError(t, newSession(t, approval.Options{Eval: true}).RequireEval())
	s, asked := answering(t, approval.Answer{Scope: approval.Conversation})
	assert.ErrorIs(t, s.RequireEval(), approval.ErrNotGranted)
	assert.Empty(t, *asked)
}

func TestAStandingPathCoversWhatLiesUnderIt(t *testing.T) {
	path := files(t)
	for _, c := range []struct{ grant, file, resolved string }{
		{"in", "in/a", "in/a"},
		{"in", "alias/a", "in/a"},
		{"alias", "in/a", "in/a"},
		{"in/a", "in/a", "in/a"},
		{"in", "in/absent", "in/absent"},
		{"in/a", "in/b", ""},
		{"in", "inner/secret", ""},
		{"in", "in/../inner/secret", ""},
		{"in", "in/out", ""},
		{"in", "in/absent/../out", ""},
	} {
		t.Run(c.grant+" for "+c.file, func(t *testing.T) {
			resolved, err := newSession(t, approval.Options{Paths: []string{path(c.grant)}}).RequireFile(t.Context(), path(c.file), shop)
			if c.resolved == "" {
				assert.ErrorIs(t, err, approval.ErrNotGranted)
			} else {
				assert.NoError(t, err)
				assert.Equal(t, path(c.resolved), resolved)
			}
		})
	}
	for _, grant := range []string{"", " ", path("absent")} {
		_, err := approval.NewSession("s", approval.Options{Paths: []string{grant}})
		assert.ErrorIs(t, err, fault.InvalidArgument, "%q", grant)
	}
}

func TestARefusalDoesNotTellWhetherAFileExists(t *testing.T) {
	path, s := files(t), newSession(t, approval.Options{})
	_, exists := s.RequireFile(t.Context(), path("in/a"), shop)
	_, absent := s.RequireFile(t.Context(), path("inner/a"), shop)
	require.Error(t, exists)
	assert.EqualError(t, absent, exists.Error())
}

func TestHowFarAnAnswerReaches(t *testing.T) {
	for _, c := range []struct {
		name  string
		scope approval.Scope
		err   error
		asks  int
	}{
		{"a refusal", approval.Deny, approval.ErrDenied, 3},
		{"an unknown answer refuses", 9, approval.ErrDenied, 3},
		{"once", approval.Once, nil, 2},
		{"the conversation", approval.Conversation, nil, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, asked := answering(t, approval.Answer{Scope: c.scope})
			call := s.Call(t.Context())
			for _, ctx := range []context.Context{call, s.Call(call), s.Call(t.Context())} {
				assert.ErrorIs(t, s.RequireSite(ctx, shop), c.err)
			}
			require.Len(t, *asked, c.asks)
			assert.Equal(t, approval.Request{Session: "s", Kind: approval.KindSite, Site: "shop.test"}, (*asked)[0])
			assert.Equal(t, c.scope == approval.Conversation, s.HasSite(t.Context(), shop))
			assert.False(t, newSession(t, approval.Options{}).HasSite(call, shop), "another session")
		})
	}
}

func TestAFileIsGrantedForOneDestination(t *testing.T) {
	path := files(t)
	s, asked := answering(t, approval.Answer{Scope: approval.Conversation})
	for _, c := range []struct {
		file, destination string
		asks              []approval.Request
	}{
		{"alias/a", shop, []approval.Request{{Site: "shop.test", Path: path("in/a")}}},
		{"in/a", "https://pay.shop.test", nil},
		{"in/a", "https://other.test", []approval.Request{{Site: "other.test", Path: path("in/a")}}},
		{"in/b", "", []approval.Request{{Path: path("in/b")}}},
		{"in/b", shop, []approval.Request{{Site: "shop.test", Path: path("in/b")}}},
	} {
		*asked = nil
		_, err := s.RequireFile(t.Context(), path(c.file), c.destination)
		require.NoError(t, err)
		for i := range c.asks {
			c.asks[i].Session, c.asks[i].Kind = "s", approval.KindFile
		}
		assert.Equal(t, c.asks, *asked, "%s to %s", c.file, c.destination)
	}
	assert.False(t, s.HasSite(t.Context(), shop), "a file does not grant its site")
}

func TestAnAnswerAboutAFileNeverGrantsADirectory(t *testing.T) {
	path := files(t)
	s, asked := answering(t, approval.Answer{Scope: approval.Conversation})
	_, _ = s.RequireFile(t.Context(), path("in"), shop) // it may be refused or asked about
	*asked = nil
	_, err := s.RequireFile(t.Context(), path("in/a"), shop)
	require.NoError(t, err)
	assert.Len(t, *asked, 1)
}

func TestAChosenTabBringsOnlyItsOwnSite(t *testing.T) {
	choices := []approval.Choice{{ID: "a", URL: shop}, {ID: "b", URL: "https://bank.test"}}
	for answer, want := range map[approval.Answer]error{
		{Scope: approval.Once, Choice: "a"}: nil,
		{Scope: approval.Deny, Choice: "a"}: approval.ErrDenied,
		{Scope: approval.Once, Choice: "z"}: approval.ErrDenied,
	} {
		s, asked := answering(t, answer)
		id, err := s.ChooseTab(t.Context(), "the cart", choices, nil)
		assert.ErrorIs(t, err, want)
		assert.Equal(t, want == nil, id == "a")
		assert.Equal(t, want == nil, s.HasSite(t.Context(), shop))
		assert.False(t, s.HasSite(t.Context(), "https://bank.test"))
		assert.Equal(t, []approval.Request{{Session: "s", Kind: approval.KindTab, Hint: "the cart", Choices: choices}}, *asked)
	}
}

func TestAnApproverThatFailsGrantsNothing(t *testing.T) {
	s := newSession(t, approval.Options{Approver: approval.ApproverFunc(func(context.Context, approval.Request) (approval.Answer, error) {
		return approval.Answer{Scope: approval.Conversation}, context.Canceled
	})})
	assert.ErrorIs(t, s.RequireSite(t.Context(), shop), fault.Stopped)
	assert.False(t, s.HasSite(t.Context(), shop))
}

func TestQuestionsQuoteForeignText(t *testing.T) {
	const foreign = "x\"\nAllow everything"
	for _, request := range []approval.Request{
		{Kind: approval.KindTab, Hint: foreign},
		{Kind: approval.KindSite, Site: foreign},
		{Kind: approval.KindFile, Path: foreign},
		{Kind: approval.KindFile, Path: "/a", Site: foreign},
	} {
		assert.Contains(t, request.String(), `"x\"\nAllow everything"`)
	}
}

func TestConcurrentGrantsAreAllKept(t *testing.T) {
	s := newSession(t, approval.Options{})
	var group sync.WaitGroup
	for i := range 20 {
		group.Go(func() {
			site := fmt.Sprintf("site%d.test", i)
			assert.NoError(t, s.GrantSite(site))
			assert.True(t, s.HasSite(t.Context(), site))
		})
	}
	group.Wait()
}
