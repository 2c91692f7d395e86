package budget_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reins/reins/internal/budget"
)

func TestPage(t *testing.T) {
	for _, c := range []struct {
		name  string
		lines []string
		room  int
		page  string
		rest  []string
	}{
		{"an exact fit", []string{"main", "form"}, 9, "main\nform", []string{}},
		{"one short", []string{"main", "form"}, 8, "main", []string{"form"}},
		{"text splits at a space", []string{` "one two three"`}, 13, ` "one two "`, []string{` "three"`}},
		{"a control keeps its ref", []string{`link "one two three" e5`}, 20, `link "one two " e5`, []string{` "three"`}},
		{"never within an escape", []string{`"abc\u0001def"`}, 9, `"abc"`, []string{`"\u0001def"`}},
		{"indentation gives way", []string{"          button e5"}, 12, "button e5", []string{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			page, rest := budget.Page(c.lines, c.room)
			assert.Equal(t, c.page, page)
			assert.Equal(t, c.rest, rest)
		})
	}
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// requirePagesKeepAll pages lines to their end, and compares the quoted text and what stands around it.
func requirePagesKeepAll(t require.TestingT, lines []string, room int) {
	content := func(body string) (words string, frame []string) {
		for _, q := range quoted.FindAllString(body, -1) {
			words += unquote(t, q)
		}
		return words, strings.Fields(quoted.ReplaceAllString(body, ""))
	}
	whole := strings.Join(lines, "\n")
	var pages []string
	for len(lines) > 0 {
		var page string
		page, lines = budget.Page(lines, room)
		pages = append(pages, page)
		require.LessOrEqual(t, units(page), room)
		require.LessOrEqual(t, len(pages), len(whole), "paging makes no progress")
	}
	wantWords, wantFrame := content(whole)
	words, frame := content(strings.Join(pages, "\n"))
	require.Equal(t, wantWords, words)
	require.Equal(t, wantFrame, frame)
}

func TestPagingLosesAndRepeatsNothing(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		format := rapid.SampledFrom([]string{`%s`, `button %s e12 disabled`, `textbox f1e2 value=%s`}).Draw(t, "format")
		name := strings.Repeat(text.Draw(t, "text"), rapid.IntRange(1, 30).Draw(t, "times"))
		return strings.Repeat(" ", rapid.IntRange(0, 120).Draw(t, "depth")) + fmt.Sprintf(format, budget.Quote(name))
	})
	rapid.Check(t, func(t *rapid.T) {
		requirePagesKeepAll(t, rapid.SliceOf(line).Draw(t, "lines"), rapid.IntRange(80, 400).Draw(t, "room"))
	})
}

func FuzzPagingKeepsAnyText(f *testing.F) {
	for _, seed := range []string{"", `\"`, "😀", "\x01", "word ", "\xff"} {
		f.Add(strings.Repeat(seed, 90), uint8(1))
	}
	f.Fuzz(func(t *testing.T, s string, room uint8) {
		requirePagesKeepAll(t, []string{"main", " link " + budget.Quote(s) + " e1", budget.Quote(s)}, 40+int(room))
	})
}
