//go:build e2e

package browser_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
)

func TestFillReplacesTheValue(t *testing.T) {
	tab := open(t, "")
	for _, c := range []struct{ name, field, value string }{
		{"text", `<input id="f" value="old">`, "new"},
		{"nothing", `<input id="f" value="old">`, ""},
		{"CJK and emoji", `<input id="f">`, "你好, wörld 👩‍👩‍👧"},
		{"quotes and spaces", `<input id="f">`, ` "a" \ '${b}' </script> `},
		{"lines", `<textarea id="f">old</textarea>`, "one\n\n\ttwo\n"},
		{"a long text", `<textarea id="f"></textarea>`, strings.Repeat("word ", 20_000)},
		{"email", `<input id="f" type="email" value="old@example.com">`, "ann@example.com"},
		{"number", `<input id="f" type="number" value="7">`, "-1.5"},
		{"date", `<input id="f" type="date" value="2001-01-01">`, "2030-01-02"},
		{"time", `<input id="f" type="time">`, "13:45"},
		{"datetime", `<input id="f" type="datetime-local">`, "2030-01-02T13:45"},
		{"month", `<input id="f" type="month">`, "2030-07"},
		{"week", `<input id="f" type="week">`, "2030-W07"},
		{"range", `<input id="f" type="range">`, "73"},
		{"colour", `<input id="f" type="color">`, "#12ab9f"},
		{"far below", `<div style="height:3000px"></div><input id="f">`, "new"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, c.field+`<script>f.oninput = () => heard = f.value; f.onchange = () => hit("change")</script>`)
			p.act(Fill(CSS("#f"), c.value))
			assert.Equal(t, c.value, p.js(`f.value`))
			assert.Equal(t, c.value, p.js(`heard`), "what the input event saw")
			p.js(`f.blur()`)
			p.assertHits("change")
		})
	}
}

func TestFillIsTrustedInputAndNotKeyByKey(t *testing.T) {
	p := open(t, `<input aria-label="A" oninput="hit(value + ' ' + event.isTrusted)">`)
	p.act(Fill(textbox("A"), "thirteen keys"))
	p.assertHits("thirteen keys true")
}

func TestFillReplacesTheTextOfAnEditor(t *testing.T) {
	tab := open(t, "")
	for name, value := range map[string]string{"one line": "新しい text 🎉", "two lines": "one\ntwo", "nothing": ""} {
		t.Run(name, func(t *testing.T) {
			p := tab.load(t, `<p id="outside">Outside</p><div id="f" contenteditable><div>Old <b>bold</b></div><div>More</div></div>`)
			p.act(Fill(CSS("#f"), value))
			assert.Equal(t, value, p.js(`f.innerText.trim()`))
			assert.Equal(t, "Outside", p.js(`outside.textContent`))
		})
	}
}

func TestFillReportsAValueThatDidNotTake(t *testing.T) {
	tab := open(t, "")
	for _, c := range []struct {
		name, field, value string
		codes              []Code
	}{
		{"the page puts it back", `<input id="f" oninput="value = 'fixed'">`, "new", []Code{ErrNoEffect}},
		{"the page blocks it", `<input id="f" onbeforeinput="return false">`, "new", []Code{ErrNoEffect}},
		{"too long", `<input id="f" maxlength="3">`, "abcdef", []Code{ErrNoEffect, ErrInvalidArgument}},
		{"not a number", `<input id="f" type="number">`, "many", []Code{ErrNoEffect, ErrInvalidArgument}},
		{"not a date", `<input id="f" type="date">`, "2 January", []Code{ErrNoEffect, ErrInvalidArgument}},
		{"out of range", `<input id="f" type="range">`, "500", []Code{ErrNoEffect, ErrInvalidArgument}},
		{"read-only", `<input id="f" readonly>`, "new", []Code{ErrDisabled}},
		{"disabled", `<input id="f" disabled>`, "new", []Code{ErrDisabled}},
		{"covered", `<input id="f"><div style="position:fixed;inset:0">Wait</div>`, "new", []Code{ErrCovered}},
		{"not a field", `<button id="f">Go</button>`, "new", []Code{ErrInvalidArgument}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, c.field)
			receipt := p.try(Batch{Steps: []Step{Fill(CSS("#f"), c.value), Eval(`hit("later")`)}})
			require.NotNil(t, receipt.Error, "%s", receipt)
			assert.Contains(t, c.codes, receipt.Error.Code, "%s", receipt.Error)
			assert.Equal(t, receipt.Error.Code == ErrNoEffect, receipt.InputDispatched, "input_dispatched")
			assert.NotEqual(t, c.value, p.js(`f.value`))
			p.assertHits()
		})
	}
}

func TestFillNeverGoesToAFieldThatStoleTheFocus(t *testing.T) {
	p := open(t, `<input id="a" onfocus="b.focus()"><input id="b" value="kept">`)
	require.Error(t, p.try(Batch{Steps: []Step{Fill(CSS("#a"), "private")}}).Err())
	assert.Equal(t, "kept", p.js(`b.value`))
}

func TestKeys(t *testing.T) {
	tab := open(t, "")
	a := textbox("A")
	for _, c := range []struct {
		name       string
		steps      []Step
		read, want string
	}{
		{"type adds to the end", []Step{Type(a, " Two!")}, `a.value`, "one Two!"},
		{"type sends each key", []Step{Type(a, "x1")}, `keys.join()`, "x KeyX 88,1 Digit1 49"},
		{"type takes CJK and emoji", []Step{Type(a, "é漢😀")}, `a.value`, "oneé漢😀"},
		{"type goes where the focus is", []Step{Click(textbox("B")), Type(focused, "x\ny")}, `b.value`, "x\ny"},
		{"a chord selects", []Step{Press(a, "Control+A"), Type(focused, "z")}, `a.value`, "z"},
		{"a modifier is released", []Step{Press(a, "End"), Press(focused, "Shift+ArrowLeft"), Press(focused, "Backspace"), Press(focused, "ArrowLeft"), Press(focused, "x")}, `a.value`, "oxn"},
		{"the plus key", []Step{Press(a, "End"), Press(focused, "+")}, `a.value`, "one+"},
		{"Tab moves on", []Step{Press(a, "Tab")}, `document.activeElement.id`, "b"},
		{"Shift+Tab moves back", []Step{Press(textbox("B"), "Shift+Tab")}, `document.activeElement.id`, "a"},
		{"Enter submits", []Step{Press(a, "Enter")}, `hits.join()`, "submit"},
		{"Space presses a button", []Step{Press(button("Send"), "Space")}, `hits.join()`, "submit"},
		{"Escape reaches the page", []Step{Press(focused, "Escape")}, `keys.join()`, "Escape Escape 27"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, `<form onsubmit="hit('submit'); return false"><input id="a" aria-label="A" value="one"><textarea id="b" aria-label="B"></textarea><button>Send</button></form>
				<script>var keys = []; onkeydown = (e) => { if (e.isTrusted) keys.push([e.key, e.code, e.keyCode].join(" ")) }</script>`)
			p.act(c.steps...)
			assert.Equal(t, c.want, p.js(c.read))
		})
	}
}

func TestSelect(t *testing.T) {
	tab := open(t, "")
	for _, c := range []struct {
		name, attribute string
		options         []string
		code            Code
		want            string
	}{
		{"by label", "", []string{"Japan"}, "", "jp"},
		{"by value", "", []string{"no"}, "", "no"},
		{"several", "multiple", []string{"Japan", "no"}, "", "jp,no"},
		{"several in a list for one", "", []string{"Japan", "no"}, ErrNotFound, "fr"},
		{"an unknown option", "", []string{"Atlantis"}, ErrNotFound, "fr"},
		{"a disabled option", "", []string{"Closed"}, ErrDisabled, "fr"},
		{"a disabled list", "disabled", []string{"Japan"}, ErrDisabled, "fr"},
		{"a page that puts it back", `oninput="value = 'fr'"`, []string{"Japan"}, ErrNoEffect, "fr"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.load(t, `<select id="s" onchange="hit('change')" `+c.attribute+`><option value="fr" selected>France<option value="jp"> Japan
				<optgroup label="North"><option value="no">Norway<option disabled>Closed</optgroup></select>`)
			if step := Select(CSS("#s"), c.options...); c.code == "" {
				p.act(step)
				p.assertHits("change")
			} else {
				p.fails(c.code, step)
			}
			assert.Equal(t, c.want, p.js(`[...s.selectedOptions].map((o) => o.value).join()`))
		})
	}
}

func TestCheckBringsAControlIntoAState(t *testing.T) {
	tab := open(t, "")
	for name, html := range map[string]string{
		"plain":           `<input type="checkbox" id="c" aria-label="Gift">`,
		"undisplayed":     `<label><input type="checkbox" id="c" style="display:none">Gift</label>`,
		"under its label": `<input type="checkbox" id="c"><label for="c" style="position:absolute;left:0;top:0;padding:20px;background:#fff">Gift</label>`,
		"off the page":    `<input type="checkbox" id="c" style="position:absolute;left:-9999px"><label for="c">Gift</label>`,
		"ARIA":            `<div role="checkbox" id="c" aria-checked="false" onclick="this.ariaChecked = this.checked = !this.checked">Gift</div>`,
	} {
		t.Run(name, func(t *testing.T) {
			p := tab.load(t, html+`<script>c.addEventListener("click", (e) => hit(c.checked + " " + e.isTrusted))</script>`)
			box := p.ref(`checkbox "Gift" @`)
			assertShows(t, p.act(Check(box, false), Step{Op: OpCheck, Target: box}, Check(box, true)).Text, `checkbox "Gift" checked`)
			p.act(Check(box, false), Click(box))
			p.assertHits("true true", "false true", "true true")
		})
	}
	t.Run("a radio button and a switch", func(t *testing.T) {
		p := tab.load(t, `<input type="radio" name="r" checked><input type="radio" name="r" id="r" aria-label="Post">
			<button role="switch" id="s" aria-checked="true" onclick="ariaChecked = 'false'">Alerts</button>`)
		p.act(Check(Named("radio", "Post"), true), Check(Named("switch", "Alerts"), false))
		assert.Equal(t, `[true,"false"]`, p.js(`[r.checked, s.ariaChecked]`))
	})
	t.Run("a page that blocks it", func(t *testing.T) {
		p := tab.load(t, `<input type="checkbox" onclick="hit('click'); return false">`)
		assert.True(t, p.fails(ErrNoEffect, Check(CSS("input"), true)).InputDispatched)
		p.assertHits("click")
	})
	t.Run("not a checkbox", func(t *testing.T) {
		p := tab.load(t, `<button onclick="hit('click')">Pay</button>`)
		p.fails(ErrInvalidArgument, Check(button("Pay"), true))
		p.assertHits()
	})
}
