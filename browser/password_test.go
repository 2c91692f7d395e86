//go:build e2e

package browser_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

// password starts every password of login.html.
const password = "tangerine"

// assertKeepsPasswords looks for a password, or its length in bullets, in every kind of result.
func (p *page) assertKeepsPasswords() {
	p.t.Helper()
	results := []fmt.Stringer{
		p.read(ReadOptions{Mode: ModeText}), p.read(ReadOptions{Mode: ModeInteractive}), p.read(ReadOptions{Scope: ScopeViewport}), p.read(ReadOptions{}),
		p.act(Extract(CSS("input"), "text", "value"), Extract(CSS("body"), "text", "value")),
		p.try(Batch{Steps: []Step{Click(CSS("input"))}}),
		p.try(Batch{Steps: []Step{Click(button("Absent"))}}),
		p.try(Batch{Steps: []Step{WaitText("Show")}, Expect: &Expect{Target: CSS("#secret"), Value: new("guess")}}),
		p.inspect(InspectOptions{Kind: LogConsole}), p.inspect(InspectOptions{Kind: LogNetwork}),
		&p.capture(CaptureOptions{Marks: true}).Snapshot,
	}
	for _, result := range results {
		assertOmits(p.t, everything(p.t, result), password, "••••")
	}
	assertOmits(p.t, p.read(ReadOptions{Query: password}).Text, "textbox")
}

func TestPasswordsAreNeverShown(t *testing.T) {
	const typed = password + "-typed"
	field := CSS("#secret")
	t.Run("those that the page holds", func(t *testing.T) {
		p := fixture(t, "login.html")
		assertShows(t, p.first.Text, `textbox "Password" @ !filled`, `textbox "PIN" @ filled !value`, `textbox "Key" filled`, `textbox "Shadow" filled`, `textbox "Framed" filled`)
		p.assertKeepsPasswords()
	})
	for name, steps := range map[string][]Step{
		"filled":                      {Fill(field, typed)},
		"typed":                       {Type(field, typed)},
		"filled, then revealed":       {Fill(field, typed), Click(button("Show"))},
		"revealed, then filled":       {Click(button("Show")), Fill(field, typed)},
		"logged and sent by the page": {Fill(field, typed), Click(button("Check"))},
	} {
		t.Run(name, func(t *testing.T) {
			p := fixture(t, "login.html")
			receipt := p.observe(ObserveDiff, steps...)
			assert.Equal(t, typed, p.js(`secret.value`))
			assertOmits(t, everything(t, receipt), password)
			assertShows(t, p.text(), `textbox "Password" filled !value`)
			p.assertKeepsPasswords()
		})
	}
	t.Run("entered and revealed by the person", func(t *testing.T) {
		p := fixture(t, "login.html")
		p.js(`secret.value = "` + typed + `"; secret.type = "text"`)
		p.assertKeepsPasswords()
	})
	t.Run("in a failed read-back", func(t *testing.T) {
		p := fixture(t, "login.html")
		assertOmits(t, everything(t, p.fails(ErrNoEffect, Fill(CSS("#short"), typed))), password)
	})
	t.Run("in the URL of a form sent by GET", func(t *testing.T) {
		p := fixture(t, "login.html")
		receipt := p.act(Fill(field, typed), Click(button("Sign in")))
		assert.Equal(t, "?pw="+typed, p.js(`location.search`))
		assertOmits(t, everything(t, receipt)+everything(t, p.inspect(InspectOptions{Kind: LogNetwork}))+p.rig.tabs(t).String(), password)
	})
}
