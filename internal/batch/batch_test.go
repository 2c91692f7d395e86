package batch_test

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/reins/reins/internal/batch"
	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

var errCovered = fault.New(fault.Covered, "a banner is in the way")

func TestRunStopsAtTheFirstFailure(t *testing.T) {
	// A step is a letter: look, input, refused before input, failed after input.
	for _, c := range []struct {
		steps, ran string
		want       batch.Progress
	}{
		{"ll", "ll", batch.Progress{Completed: 2}},
		{"il", "il", batch.Progress{Completed: 2, InputDispatched: true}},
		{"iri", "ir", batch.Progress{Completed: 1, FailedStep: 2, Error: errCovered}},
		{"lfi", "lf", batch.Progress{Completed: 1, FailedStep: 2, InputDispatched: true, Error: errCovered}},
		{"ri", "r", batch.Progress{FailedStep: 1, Error: errCovered}},
	} {
		t.Run(c.steps, func(t *testing.T) {
			var p batch.Progress
			ran := ""
			p.Run(t.Context(), len(c.steps), func(i int) (bool, error) {
				step := c.steps[i : i+1]
				if ran += step; step == "r" || step == "f" {
					return step == "f", errCovered
				}
				return step == "i", nil
			})
			assert.Equal(t, c.ran, ran)
			assert.Equal(t, c.want, p)
			assert.Equal(t, c.want.Error == nil, p.Err() == nil)
		})
	}
}

func TestCancellingKeepsTheCompletedSteps(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var p batch.Progress
	p.Run(ctx, 3, func(int) (bool, error) {
		cancel()
		return true, nil
	})
	assert.ErrorIs(t, p.Err(), fault.Stopped)
	assert.Equal(t, batch.Progress{Completed: 1, FailedStep: 2, Error: p.Error}, p)
}

func TestAFailedCheckNamesItsStepAndNothingRuns(t *testing.T) {
	var p batch.Progress
	assert.True(t, p.Check(3, func(int) error { return nil }))
	assert.False(t, p.Check(3, func(i int) error { return []error{nil, errCovered, io.EOF}[i] }))
	p.Run(t.Context(), 3, func(int) (bool, error) { return true, nil })
	p.Fail(io.EOF)
	assert.EqualError(t, p.Err(), "covered: step 2: a banner is in the way")
	assert.Equal(t, batch.Progress{FailedStep: 2, Error: p.Error}, p)
}

func TestHeader(t *testing.T) {
	whole := batch.Progress{Completed: 2, InputDispatched: true}
	whole.Fail(fault.New(fault.Timeout, "late"))
	for want, p := range map[string]batch.Progress{
		"completed: 2": {Completed: 2, InputDispatched: true},
		"error: covered: a banner i…\ncompleted: 0\nfailed_step: 1\ninput_dispatched: false": {FailedStep: 1, Error: errCovered},
		"error: timeout: late\ncompleted: 2\ninput_dispatched: true":                         whole,
	} {
		var h budget.Header
		batch.Header(&h, p, 20)
		assert.Equal(t, want, h.With(""))
	}
}
