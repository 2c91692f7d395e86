package browser

import "github.com/reins/reins/internal/fault"

// Error is the type of every error that this package returns: a Code, and a Message with the cause
// and the next move. Use it with [errors.As].
type Error = fault.Error

// Code is the stable kind of an [Error].
type Code = fault.Code

// The codes, for [errors.Is].
const (
	ErrInvalidArgument = fault.InvalidArgument // nothing was dispatched
	ErrNotGranted      = fault.NotGranted
	ErrDenied          = fault.Denied
	ErrStaleSnapshot   = fault.StaleSnapshot // the page navigated, or a newer snapshot exists
	ErrStaleRef        = fault.StaleRef      // the element is gone, or now stands for something else
	ErrReadRequired    = fault.ReadRequired  // the step needs a snapshot or capture that was not taken
	ErrNotFound        = fault.NotFound
	ErrAmbiguous       = fault.Ambiguous
	ErrCovered         = fault.Covered
	ErrNotVisible      = fault.NotVisible
	ErrDisabled        = fault.Disabled
	ErrNoEffect        = fault.NoEffect // input was sent, and reading back shows that it did not take
	ErrExpectFailed    = fault.ExpectFailed
	ErrDialogOpen      = fault.DialogOpen // answer the dialog first
	ErrNavigation      = fault.Navigation
	ErrScript          = fault.Script // an eval step threw
	ErrTimeout         = fault.Timeout
	ErrStopped         = fault.Stopped     // cancelled, or cut short by a navigation or dialog
	ErrUnavailable     = fault.Unavailable // no browser, or it or the tab crashed
)
