package vision

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

const maxNews = 8 // lines in a result

// Outcome is what came of a request. Reason and Data are a model's words about a screen, and so foreign.
type Outcome struct {
	Steps      []string        `json:"steps,omitempty"` // the inputs that were delivered
	Pass       *bool           `json:"pass,omitempty"`  // of an assertion
	Value      *bool           `json:"value,omitempty"` // of a boolean
	Data       json.RawMessage `json:"data,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	Msg        string          `json:"msg,omitempty"`
	ModelCalls int             `json:"modelCalls"`
	// Dispatched says that some input may have reached the surface, whatever else happened.
	Dispatched bool         `json:"inputDispatched"`
	Receipt    string       `json:"receipt,omitempty"` // the surface's own, for the last input
	News       []string     `json:"news,omitempty"`    // the header lines of the popups and downloads on the way
	Error      *fault.Error `json:"error,omitempty"`
}

// String is the result for a model.
func (o *Outcome) String() string {
	var h budget.Header
	if o.Error != nil {
		h.Add("error", budget.Clip(o.Error.Error(), 1500))
	}
	if o.Error != nil || o.Steps != nil {
		h.Add("completed", strconv.Itoa(len(o.Steps)))
		h.Add("input_dispatched", strconv.FormatBool(o.Dispatched))
	}
	own := slices.DeleteFunc(strings.Split(o.Receipt, "\n"), isNews)
	for _, line := range slices.Concat(own, o.News[max(len(o.News)-maxNews, 0):]) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if !slices.Contains([]string{"error", "completed", "input_dispatched", "failed_step", "retryable"}, key) && h.Room(budget.Default) > budget.Default/2 {
			h.Add(budget.Clip(key, 40), budget.Clip(value, 400))
		}
	}
	if verdict := cmp.Or(o.Pass, o.Value); verdict != nil {
		h.Add(map[bool]string{true: "pass", false: "value"}[o.Pass != nil], strconv.FormatBool(*verdict))
	}
	for _, said := range [][2]string{{"reason", o.Reason}, {"msg", o.Msg}} {
		if said[1] != "" {
			h.Add(said[0], budget.QuoteClip(said[1], 1000))
		}
	}
	h.Add("model_calls", strconv.Itoa(o.ModelCalls))
	body := strings.Join(o.Steps, "\n") + string(o.Data)
	if budget.Len(body) > h.Room(budget.Default) {
		h.Add("note", "the rest is over the limit; ask for less")
	}
	return h.With(budget.Clip(body, h.Room(budget.Default)))
}
