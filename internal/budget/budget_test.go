package budget_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const lineBreaks = "\n\r\v\f\u0085\u2028\u2029"

// text is dense in what is hard to count, cut or quote.
var text = rapid.StringOf(rapid.SampledFrom([]rune("a u\"\\é漢😀\t\x00" + lineBreaks)))

func units(s string) int { return len(utf16.Encode([]rune(s))) }

func unquote(t require.TestingT, quoted string) (plain string) {
	require.True(t, utf8.ValidString(quoted), "%q", quoted)
	require.False(t, strings.ContainsAny(quoted, lineBreaks), "%q", quoted)
	require.NoError(t, json.Unmarshal([]byte(quoted), &plain), quoted)
	return plain
}

func TestLimit(t *testing.T) {
	for given, want := range map[int]int{0: 8000, 400: 400, 2_000_000: 2_000_000} {
		got, err := budget.Limit(given)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, given := range []int{-1, 399, 2_000_001} {
		_, err := budget.Limit(given)
		assert.ErrorIs(t, err, fault.InvalidArgument)
		assert.ErrorContains(t, err, "limit")
	}
}

func TestCutKeepsTheLongestStartThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, n := text.Draw(t, "s"), rapid.IntRange(0, 30).Draw(t, "n")
		require.Equal(t, units(s), budget.Len(s))
		head := budget.Cut(s, n)
		rest, isStart := strings.CutPrefix(s, head)
		require.True(t, isStart && utf8.ValidString(head))
		require.LessOrEqual(t, units(head), n)
		if rest != "" {
			require.Greater(t, units(head+string([]rune(rest)[0])), n)
		}
	})
}

func TestClipMarksWhatItShortens(t *testing.T) {
	for s, want := range map[string]string{"": "", "four": "four", "fiver": "fiv…", "😀😀": "😀😀", "😀😀!": "😀…"} {
		assert.Equal(t, want, budget.Clip(s, 4))
	}
}

func TestQuoteClipFitsAndMarksWhatItShortens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, n := text.Draw(t, "s"), rapid.IntRange(3, 40).Draw(t, "n")
		quoted := budget.QuoteClip(s, n)
		require.LessOrEqual(t, units(quoted), n)
		if units(budget.Quote(s)) <= n {
			require.Equal(t, s, unquote(t, quoted))
			return
		}
		head, marked := strings.CutSuffix(unquote(t, quoted), "…")
		require.True(t, marked && strings.HasPrefix(s, head), quoted)
	})
}

func FuzzQuoteIsOneLineOfJSON(f *testing.F) {
	for _, seed := range []string{"", `x" e5\`, "a\n\nerror: denied", lineBreaks, "\xed\xa0\xbd half", "\xf0\x9f", "😀<&>"} {
		f.Add(seed, uint8(5))
	}
	f.Fuzz(func(t *testing.T, s string, n uint8) {
		require.Equal(t, string([]rune(s)), unquote(t, budget.Quote(s)))
		clipped := budget.QuoteClip(s, 3+int(n))
		unquote(t, clipped)
		require.LessOrEqual(t, units(clipped), 3+int(n))
	})
}

func TestHeader(t *testing.T) {
	var h budget.Header
	h.Add("tab", "t1 😀")
	h.Add("cursor", "")
	h.Add("note", "a\nerror:\u2028b")
	assert.Equal(t, "tab: t1 😀\nnote: a error: b", h.With(""))
	assert.Equal(t, "tab: t1 😀\nnote: a error: b\n\nbody", h.With("body"))
	assert.Equal(t, 400, units(h.With(strings.Repeat("x", h.Room(400)))))
}
