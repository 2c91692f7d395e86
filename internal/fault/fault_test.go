package fault_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/internal/fault"
)

func TestAnErrorMatchesItsCodeAndItsCause(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", fault.New(fault.NotFound, "no %s: %w", "tab", io.EOF))
	assert.ErrorIs(t, err, fault.NotFound)
	assert.ErrorIs(t, err, io.EOF)
	assert.NotErrorIs(t, err, fault.Timeout)

	var coded *fault.Error
	require.ErrorAs(t, err, &coded)
	assert.EqualError(t, coded, "not_found: no tab: EOF")
	encoded, err := json.Marshal(coded)
	require.NoError(t, err)
	assert.JSONEq(t, `{"code": "not_found", "message": "no tab: EOF"}`, string(encoded))
}

func TestFromGivesEveryErrorACode(t *testing.T) {
	assert.Nil(t, fault.From(nil))
	for cause, want := range map[error]fault.Code{
		context.Canceled:         fault.Stopped,
		context.DeadlineExceeded: fault.Timeout,
		io.EOF:                   fault.Unavailable,
		fault.New(fault.Covered, "a banner: %w", context.Canceled): fault.Covered,
	} {
		got := fault.From(fmt.Errorf("wrapped: %w", cause))
		assert.Equal(t, want, got.Code, cause)
		assert.ErrorIs(t, got, cause)
	}
}

func TestPrefixKeepsTheCodeAndLeavesTheOriginal(t *testing.T) {
	original := fault.New(fault.InvalidArgument, "too long: %w", io.EOF)
	prefixed := fault.Prefix("step 2", original)
	assert.EqualError(t, prefixed, "invalid_argument: step 2: too long: EOF")
	assert.ErrorIs(t, prefixed, io.EOF)
	assert.Equal(t, "too long: EOF", original.Message)
}
