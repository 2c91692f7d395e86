package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reins/reins/internal/batch"
	"github.com/reins/reins/internal/budget"
)

// Progress says how far a batch got: Completed, FailedStep (from 1), InputDispatched (by the failed
// step) and Error.
type Progress = batch.Progress

// Receipt is what a batch did, and the page afterwards. That a step completed means that its input
// reached its target; whether the page did what was wanted is in the snapshot, or for [Expect] to check.
type Receipt struct {
	Progress
	// Stopped is "navigation" or "dialog" if one of them kept later steps from running.
	Stopped string `json:"stopped,omitempty"`
	// Expected is true if the batch had an expectation and it held.
	Expected bool     `json:"expected,omitempty"`
	Outputs  []Output `json:"outputs,omitempty"`
	Snapshot
}

// Output is what one step returned.
type Output struct {
	Step  int                 `json:"step"`
	Rows  []map[string]string `json:"rows,omitempty"`  // extract
	More  int                 `json:"more,omitempty"`  // extract: the matches past maxRows
	Value json.RawMessage     `json:"value,omitempty"` // eval
	Files []string            `json:"files,omitempty"` // upload, drop: names without directories
}

// String is the receipt as a model reads it, within the batch's limit.
func (r *Receipt) String() string { return r.header().With(r.Text) }

// header takes up to three quarters of the limit, and leaves the rest to the page.
func (r *Receipt) header() *budget.Header {
	limit := cmp.Or(r.limit, budget.Default)
	h := &budget.Header{}
	batch.Header(h, r.Progress, limit/3)
	h.Add("stopped", r.Stopped)
	if r.Expected {
		h.Add("expect", "met")
	}
	r.writeHeader(h, min(h.Room(limit)*3/4, limit*3/5))
	// The outputs get the same room whether or not the cursor's line is there.
	room := h.Room(limit) - len("\ncursor: abcdef.2") + len(r.Cursor) + min(len(r.Cursor), 1)*len("\ncursor: ")
	if r.ID != "" || r.Text != "" {
		room -= min(room/4, 2000)
	}
	for i, out := range r.Outputs {
		room -= out.write(h, room/(len(r.Outputs)-i))
	}
	return h
}

// write adds the output's lines within room characters, and returns how many it took.
func (o Output) write(h *budget.Header, room int) (used int) {
	add := func(key, value string) {
		if size := len(key) + len("\n: ") + budget.Len(value); used+size <= room {
			h.Add(key, value)
			used += size
		}
	}
	const reserve = len("\nextracted: \nomitted: 00000 rows; raise limit or maxRows")
	if o.Files != nil {
		names := make([]string, len(o.Files))
		for i, name := range o.Files {
			names[i] = budget.QuoteClip(name, max(8, (room-len("\nfiles: "))/len(o.Files)-1))
		}
		add("files", strings.Join(names, " "))
	}
	if value := string(o.Value); budget.Len(value) > room-len("\nresult: ") {
		add("result_cut", budget.QuoteClip(value, max(4, room-len("\nresult_cut: "))))
	} else if value != "" {
		add("result", value)
	}
	for i, row := range o.Rows {
		line := rowLine(row, budget.Max)
		if left := room - used - reserve; budget.Len(line) > left {
			if i > 0 {
				o.More += len(o.Rows) - i
				break
			}
			line = rowLine(row, max(4, left/len(row)-len(" value=")))
		}
		add("extracted", line)
	}
	if o.More > 0 {
		add("omitted", fmt.Sprint(o.More, " rows; raise limit or maxRows"))
	}
	return used
}

// rowLine writes the text alone, and the other fields by name, each within most characters.
func rowLine(row map[string]string, most int) string {
	var parts []string
	for _, field := range []string{"text", "value", "href"} {
		if value, ok := row[field]; ok {
			parts = append(parts, strings.TrimPrefix(field+"=", "text=")+budget.QuoteClip(value, most))
		}
	}
	return strings.Join(parts, " ")
}
