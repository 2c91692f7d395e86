// Package batch runs steps by the rule that every surface shares: validate them all, stop at the
// first failure, never replay, and say how far it got.
package batch

import (
	"context"
	"fmt"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

// Progress says how far a batch got.
type Progress struct {
	// Completed counts the steps that ran to their end.
	Completed int `json:"completed"`
	// FailedStep is the step that failed or was refused, counted from 1, or 0.
	FailedStep int `json:"failedStep,omitempty"`
	// InputDispatched says whether the failed step had sent input, so that it may have had an effect.
	// When no one step failed, it says so of the whole batch.
	InputDispatched bool `json:"inputDispatched"`
	// Error is why the batch failed, or nil.
	Error *fault.Error `json:"error,omitempty"`
}

// Fail records a failure of the batch as a whole, unless a failure is recorded already.
func (p *Progress) Fail(err error) {
	if p.Error == nil {
		p.Error = fault.From(err)
	}
}

// Err is Error as an error value: nil when the batch succeeded.
func (p *Progress) Err() error {
	if p.Error == nil {
		return nil
	}
	return p.Error
}

// Check validates each of n steps before any runs, and reports whether all passed.
func (p *Progress) Check(n int, check func(i int) error) bool {
	for i := 0; i < n && p.Error == nil; i++ {
		if err := check(i); err != nil {
			p.FailedStep, p.Error = i+1, fault.Prefix(fmt.Sprintf("step %d", i+1), err)
		}
	}
	return p.Error == nil
}

// Run runs n steps in order until one fails or ctx ends. A step reports whether it sent input.
func (p *Progress) Run(ctx context.Context, n int, step func(i int) (dispatched bool, err error)) {
	for i := 0; i < n && p.Error == nil; i++ {
		dispatched, err := false, context.Cause(ctx)
		if err == nil {
			dispatched, err = step(i)
		}
		if err != nil {
			p.FailedStep, p.InputDispatched, p.Error = i+1, dispatched, fault.From(err)
			return
		}
		p.Completed++
		p.InputDispatched = p.InputDispatched || dispatched
	}
}

// Header writes the receipt's lines, with the error's message cut to at most room characters.
func Header(h *budget.Header, p Progress, room int) {
	if p.Error != nil {
		h.Add("error", budget.Clip(p.Error.Error(), room))
	}
	h.Add("completed", fmt.Sprint(p.Completed))
	if p.FailedStep > 0 {
		h.Add("failed_step", fmt.Sprint(p.FailedStep))
	}
	if p.Error != nil {
		h.Add("input_dispatched", fmt.Sprint(p.InputDispatched))
	}
}
