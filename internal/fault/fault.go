// Package fault defines the coded error that every surface reports.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Code is the stable, machine-readable kind of an [Error]. It is an error itself, for [errors.Is].
type Code string

// The codes of the wire contract.
const (
	InvalidArgument Code = "invalid_argument"
	NotGranted      Code = "not_granted"
	ApprovalPending Code = "approval_pending"
	Denied          Code = "denied"
	StaleSnapshot   Code = "stale_snapshot"
	StaleRef        Code = "stale_ref"
	ReadRequired    Code = "read_required"
	NotFound        Code = "not_found"
	Ambiguous       Code = "ambiguous"
	Covered         Code = "covered"
	NotVisible      Code = "not_visible"
	Disabled        Code = "disabled"
	NoEffect        Code = "no_effect"
	ExpectFailed    Code = "expect_failed"
	DialogOpen      Code = "dialog_open"
	Navigation      Code = "navigation_failed"
	Script          Code = "script_failed"
	Timeout         Code = "timeout"
	Stopped         Code = "stopped"
	Unavailable     Code = "unavailable"

	BackgroundUnavailable Code = "background_unavailable"
	Uncertain             Code = "uncertain"
	RequiresConfiguration Code = "requires_configuration"
	ToolFailed            Code = "tool_failed"
)

func (c Code) Error() string { return string(c) }

// Error is a failure with a code, and a message that gives the cause and the next move.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	cause   error
}

// Repeat is the advice to make a call again. A batch that has had an effect puts other advice in its place.
const Repeat = "repeat this call"

// New formats a message as [fmt.Errorf] does, so %w keeps a cause.
func New(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: cause.Error(), cause: errors.Unwrap(cause)}
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Is matches the error's [Code].
func (e *Error) Is(target error) bool { return target == error(e.Code) }

func (e *Error) Unwrap() error { return e.cause }

// From gives any error a code. It returns nil for nil.
func From(err error) *Error {
	var coded *Error
	switch {
	case err == nil:
		return nil
	case errors.As(err, &coded):
		return coded
	case errors.Is(err, context.Canceled):
		return &Error{Code: Stopped, Message: "the call was cancelled", cause: err}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: Timeout, Message: "the call's deadline passed", cause: err}
	}
	return &Error{Code: Unavailable, Message: err.Error(), cause: err}
}

// Outcome is how the activity log names a result: "ok", or the error's code.
func Outcome(err error) string {
	if err == nil {
		return "ok"
	}
	return string(From(err).Code)
}

// Prefix puts context, such as the name of a field, before the message of err.
func Prefix(prefix string, err error) *Error {
	e := *From(err)
	e.Message = prefix + ": " + e.Message
	return &e
}
