//go:build e2e

package browser_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/browsertest"
	"github.com/reins/reins/internal/realpages"
)

// comparedRoles are the controls, and headings. Our own clickable role and our rows have no counterpart.
var comparedRoles = strings.Fields(`button link textbox searchbox checkbox radio switch combobox listbox option slider
	spinbutton tab menuitem menuitemcheckbox menuitemradio treeitem heading`)

// ariaRoles names the controls for which Chromium reports an internal role, or a kind of link.
var ariaRoles = map[string]string{
	"DisclosureTriangle": "button", "Date": "textbox", "DateTime": "textbox", "InputTime": "textbox", "ColorWell": "textbox",
	"doc-noteref": "link", "doc-backlink": "link",
}

var comparedStates = strings.Fields(`checked mixed pressed selected expanded collapsed disabled readonly required invalid level`)

// describe is the line by which the two trees are compared.
func describe(role, name string, states map[string]string) string {
	// Names are compared without spacing, without the glyphs of icon fonts, which mean nothing as text,
	// and without case: Chromium applies text-transform, and we keep the author's spelling.
	line := role + " " + strconv.Quote(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Co, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name))
	for _, state := range comparedStates {
		// Every closed select is collapsed, which tells nothing; the protocol never calls one readonly.
		if role == "combobox" && (state == "collapsed" || state == "readonly") {
			continue
		}
		if value, ok := states[state]; ok {
			line += " " + state + value
		}
	}
	return line
}

type axValue struct{ Value any }

func (v axValue) String() string {
	if v.Value == nil {
		return ""
	}
	return fmt.Sprint(v.Value)
}

type axNode struct {
	BackendDOMNodeID int
	Ignored          bool
	Role, Name       axValue
	Properties       []struct {
		Name  string
		Value axValue
	}
}

func (n axNode) role() string { return cmp.Or(ariaRoles[n.Role.String()], n.Role.String()) }

func (n axNode) states() map[string]string {
	states := map[string]string{}
	for _, property := range n.Properties {
		switch name, value := property.Name, property.Value.String(); {
		case name == "level":
			if n.role() == "heading" && value != "1" {
				states["level"] = value
			}
		case value == "mixed":
			states["mixed"] = ""
		case name == "expanded" && value == "false":
			states["collapsed"] = ""
		case value != "false":
			states[name] = ""
		}
	}
	return states
}

// chromiumControls counts the lines of Chromium's tree: all of them, and those that a person can see.
func chromiumControls(p *page) (all, visible map[string]int) {
	var tree struct{ Nodes []axNode }
	require.NoError(p.t, p.probe.Call("Accessibility.getFullAXTree", nil, &tree))
	painted := paintedNodes(p)
	all, visible = map[string]int{}, map[string]int{}
	for _, n := range tree.Nodes {
		if n.Ignored || !slices.Contains(comparedRoles, n.role()) {
			continue
		}
		line := describe(n.role(), n.Name.String(), n.states())
		all[line]++
		if painted[n.BackendDOMNodeID] {
			visible[line]++
		}
	}
	return all, visible
}

// paintedNodes finds the page's own nodes that have an area on the page and are not transparent.
// The browser's inner parts of a control, such as a date's day, are not among them.
func paintedNodes(p *page) map[int]bool {
	var snapshot struct {
		Strings   []string
		Documents []struct {
			Nodes  struct{ BackendNodeID, ParentIndex []int }
			Layout struct {
				NodeIndex []int
				Styles    [][]int
				Bounds    [][4]float64
			}
		}
	}
	require.NoError(p.t, p.probe.Call("DOMSnapshot.captureSnapshot", browsertest.Params{"computedStyles": []string{"opacity"}}, &snapshot))
	nodes, layout := snapshot.Documents[0].Nodes, snapshot.Documents[0].Layout
	transparent, painted := map[int]bool{}, map[int]bool{}
	for i, node := range layout.NodeIndex {
		transparent[node] = len(layout.Styles[i]) > 0 && snapshot.Strings[layout.Styles[i][0]] == "0"
	}
	for i, node := range layout.NodeIndex {
		x, y, width, height := layout.Bounds[i][0], layout.Bounds[i][1], layout.Bounds[i][2], layout.Bounds[i][3]
		shown := width > 1 && height > 1 && x+width > 0 && y+height > 0
		for above := node; shown && above >= 0; above = nodes.ParentIndex[above] {
			shown = !transparent[above]
		}
		painted[nodes.BackendNodeID[node]] = shown
	}
	return painted
}

// surplus lists the lines that a has more often than b.
func surplus(a, b map[string]int) []string {
	var lines []string
	for line, n := range a {
		if n > b[line] {
			lines = append(lines, fmt.Sprintf("%s (%d against %d)", line, n, b[line]))
		}
	}
	slices.Sort(lines)
	return lines
}

func assertAgreesWithChromium(p *page) {
	ours := map[string]int{}
	for _, n := range parse(p.t, p.text()) {
		if slices.Contains(comparedRoles, n.Role) {
			ours[describe(n.Role, n.Name, n.States)]++
		}
	}
	p.until(`!document.querySelector("reins-layer")`) // the Stop button, which lingers where there is a window
	all, visible := chromiumControls(p)
	require.NotEmpty(p.t, visible)
	for what, lines := range map[string][]string{"shown, but not in Chromium's tree": surplus(ours, all), "visible in Chromium's tree, but not shown": surplus(visible, ours)} {
		if len(lines) > 0 {
			p.t.Errorf("%d %s:\n%s", len(lines), what, strings.Join(lines[:min(len(lines), 40)], "\n"))
		}
	}
}

func TestRolesNamesAndStatesAgreeWithChromium(t *testing.T) {
	t.Run("controls", func(t *testing.T) { assertAgreesWithChromium(fixture(t, "controls.html")) })
	for _, real := range realpages.Pages() {
		if real.Name == "table" {
			real.Path += "?rows=300" // the rows are alike, and Chromium needs many seconds for them all
		}
		t.Run(real.Name, func(t *testing.T) { assertAgreesWithChromium(realPage(t, real.Path)) })
	}
}
