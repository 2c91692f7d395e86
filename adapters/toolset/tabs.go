package toolset

import (
	"cmp"
	"context"

	"github.com/reins/reins/browser"
)

// tabSetLane is the lane of the calls that add or remove a tab.
const tabSetLane = "tabs"

type tabsInput struct {
	Action string `json:"action,omitempty"`
	URL    string `json:"url,omitempty"`
	Tab    string `json:"tab,omitempty"`
	Hint   string `json:"hint,omitempty"`
}

// Closed is the value of a call that closed a tab.
type Closed struct {
	Tab string `json:"closed"`
}

func (c Closed) String() string { return "closed: " + c.Tab }

func tabs(ctx context.Context, c *call, in tabsInput) Result {
	action := cmp.Or(in.Action, "list")
	switch {
	case action != "list" && action != "open" && action != "close" && action != "request":
		return failure(invalid("action: %s is unknown; use list, open, close or request", quote(action)))
	case in.URL != "" && action != "open":
		return failure(invalid(`url goes only with action "open"; set action, or leave url out`))
	case in.Hint != "" && action != "request":
		return failure(invalid(`hint goes only with action "request"; set action, or leave hint out`))
	case in.Tab != "" && action != "open" && action != "close":
		return failure(invalid(`tab goes only with action "open" or "close"; set action, or leave tab out`))
	case action == "close":
		return closeTab(ctx, c, in.Tab)
	case action == "list":
		if err := c.unordered(ctx); err != nil {
			return failure(err)
		}
		return outcome(c.session.Browser().Tabs(ctx))
	}
	tab, err := reach(ctx, c, in)
	if err != nil {
		return failure(err)
	}
	return outcome(tab.Read(ctx, browser.ReadOptions{}))
}

// reach returns the tab that an open or a request leads to.
func reach(ctx context.Context, c *call, in tabsInput) (*browser.Tab, error) {
	if in.Tab != "" {
		tab, err := c.tab(ctx, in.Tab)
		if err != nil {
			return nil, err
		}
		return tab, tab.Navigate(ctx, in.URL)
	}
	if err := c.unordered(ctx, tabSetLane); err != nil {
		return nil, err
	}
	if in.Action == "request" {
		return c.session.Browser().Request(ctx, in.Hint)
	}
	return c.session.Browser().Open(ctx, in.URL)
}

func closeTab(ctx context.Context, c *call, id string) Result {
	tab, err := c.tab(ctx, id, tabSetLane)
	if err != nil {
		return failure(err)
	}
	return outcome(Closed{tab.ID()}, tab.Close(ctx))
}

// tab finds the call's tab and waits for the earlier calls on it. The call also counts as in the other lanes.
func (c *call) tab(ctx context.Context, id string, lanes ...string) (*browser.Tab, error) {
	if err := c.turn.front(ctx); err != nil {
		return nil, err
	}
	tab, err := c.find(ctx, id)
	if err != nil {
		return nil, err
	}
	ahead := c.turn.join(tab.ID())
	if err := c.unordered(ctx, lanes...); err != nil {
		return nil, err
	}
	return tab, ahead.wait(ctx)
}

// find lets earlier calls open and close their tabs first, where the answer may depend on that.
func (c *call) find(ctx context.Context, id string) (*browser.Tab, error) {
	if id != "" {
		if tab, err := c.session.Browser().Tab(ctx, id); err == nil {
			return tab, nil
		}
	}
	if err := c.turn.drain(ctx, tabSetLane); err != nil {
		return nil, err
	}
	return c.session.Browser().Tab(ctx, id)
}

// unordered lets the call run beside earlier ones, while it counts as in these lanes.
func (c *call) unordered(ctx context.Context, lanes ...string) error {
	if err := c.turn.front(ctx); err != nil {
		return err
	}
	for _, lane := range lanes {
		c.turn.join(lane)
	}
	c.turn.pass()
	return nil
}
