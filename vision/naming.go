package vision

import (
	"slices"
	"strings"

	"github.com/reins/reins/internal/lazy"
)

var (
	fieldRoles = []string{"textbox", "searchbox", "combobox", "spinbutton", "listbox", "slider"}
	// kinds are the words that follow a name, with the roles that each allows.
	kinds = []struct {
		words string
		roles []string
	}{
		{"radio button|radio|单选框|单选按钮", []string{"radio", "menuitemradio"}},
		{"check box|checkbox|复选框", []string{"checkbox", "menuitemcheckbox"}},
		{"input field|text field|text box|input box|search box|text area|textarea|textbox|field|input|输入框|文本框|搜索框", fieldRoles},
		{"dropdown|drop-down|select|下拉框", []string{"combobox", "listbox"}},
		{"menu item|menu|菜单项|菜单", []string{"menuitem", "menuitemcheckbox", "menuitemradio"}},
		{"switch|toggle|开关", []string{"switch", "checkbox"}},
		{"button|按钮", []string{"button"}}, {"link|链接", []string{"link"}}, {"tab|标签页|选项卡", []string{"tab"}}, {"option|选项", []string{"option"}},
	}
	// positions say where a control is, though a pager or a toolbar may have one of that name.
	positions = strings.Fields("first second third last top bottom left right middle center centre upper lower")
	refs      = lazy.Regexp(` (f\d+)?e\d+\b| focused\b`)
)

// plain drops what differs between a label and the way in which people say it.
func plain(text string) string {
	const around = " \"'`“”‘’「」*"
	return strings.TrimLeft(strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(text)), " "), around+":：.…"), around)
}

// named returns the one control that a description names, as in "Save" or `the "Save" button`. Any other word
// in the description may change its meaning, and leaves it to the model.
func named(controls []Control, description string, field bool) *Control {
	whole := plain(description)
	bare := strings.TrimPrefix(whole, "the ")
	readings := map[string][]string{whole: nil, plain(bare): nil} // the roles that go with each possible name
	for _, kind := range kinds {
		for word := range strings.SplitSeq(kind.words, "|") {
			if word[0] < 0x80 {
				word = " " + word
			}
			if name, ok := strings.CutSuffix(bare, word); ok {
				if bare != whole && slices.Contains(positions, name) {
					return nil
				}
				readings[plain(name)] = append(readings[plain(name)], kind.roles...)
			}
		}
	}
	var found *Control
	for i := range controls {
		c := &controls[i]
		roles, ok := readings[plain(c.Name)]
		if ok && roles != nil && !field && c.Role == "clickable" {
			return nil // it has no role, and may look like the kind that is named
		}
		if !ok || plain(c.Name) == "" || roles != nil && !slices.Contains(roles, c.Role) || field && !slices.Contains(fieldRoles, c.Role) {
			continue
		}
		if found != nil {
			return nil
		}
		found = c
	}
	return found
}
