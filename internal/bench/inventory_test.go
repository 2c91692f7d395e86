package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInventoryFindsWhatASnapshotLost(t *testing.T) {
	visible := inventory{
		Texts:    []string{"Stock", "say \"hi\"\n  twice", "Edit", "Open", "Open", "Edit all", "a", "+", "b"},
		Controls: []string{"Edit", "Edit all", ""},
	}
	const snapshot = `tab: t1 "Stock" http://shop.test/
snapshot: k3f9qa

heading "STOCK"
"say \"hi\" twice"
row "Open | Open"
 link e1
  "Edit all rows"
 button "Edit" f1e2
checkbox e3 checked
"a + b"
`
	assert.NoError(t, visible.checkAllIn(snapshot))

	for name, damage := range map[string]struct{ old, new, want string }{
		"a text that only the header has": {"heading \"STOCK\"\n", "", `1 of 9 visible texts, such as ["Stock"]`},
		"one of two equal cells":          {"Open | Open", "Open", `["Open"]`},
		"an operator":                     {"a + b", "a b", `["+"]`},
		"the end of a text":               {" twice", "", "twice"},
		"the ref of a control":            {" f1e2", "", "1 of 3 visible controls"},
		"a control without text":          {"checkbox e3 checked\n", "", "1 of 3 visible controls"},
		"a ref that is only quoted":       {"checkbox e3 checked", `"checkbox e3 checked"`, "1 of 3 visible controls"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.ErrorContains(t, visible.checkAllIn(strings.Replace(snapshot, damage.old, damage.new, 1)), damage.want)
		})
	}
	assert.Error(t, inventory{}.checkAllIn(snapshot), "an empty inventory proves nothing")
}
