package annotate

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/budget"
)

//go:embed probe/component.js
var componentScript string

// componentTimeout bounds a look-up that runs in the page's own world, where it may never answer.
const componentTimeout = 5 * time.Second

// Component is the component that rendered an element, as a development build reports it.
type Component struct {
	Framework string `json:"framework"` // react, vue or svelte
	Name      string `json:"name,omitempty"`
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"` // from 1; 0 if unknown
}

// componentOf returns nil where the page does not say. The page's scripts can choose the answer.
func componentOf(ctx context.Context, tab *browser.Tab, ref string) *Component {
	ctx, cancel := context.WithTimeout(ctx, componentTimeout)
	defer cancel()
	var c Component
	err := tab.EvalOn(ctx, ref, "function () {\n"+componentScript+"return componentOf(this)}", &c)
	if err != nil || !slices.Contains([]string{"react", "vue", "svelte"}, c.Framework) {
		return nil
	}
	c.Name, c.File = budget.Clip(tab.Hide(c.Name), maxName), budget.Clip(tab.Hide(c.File), maxText)
	return &c
}

func (c *Component) source() string {
	if c.File == "" || c.Line <= 0 {
		return c.File
	}
	return fmt.Sprint(c.File, ":", c.Line)
}
