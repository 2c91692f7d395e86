// Package approval holds what one conversation may touch. Only a person widens it: with the standing
// grants in [Options], or by answering a [Request] through an [Approver].
package approval

import (
	"context"
	"fmt"

	"github.com/reins/reins/internal/fault"
)

// Errors of this package, for [errors.Is].
const (
	ErrNotGranted = fault.NotGranted // nobody granted it, and nobody can be asked
	ErrDenied     = fault.Denied     // the person said no
)

// Kind is what a request asks for.
type Kind string

// The kinds of request.
const (
	KindTab  Kind = "tab"  // hand over one of Request.Choices
	KindSite Kind = "site" // use Request.Site with the person's logins
	KindFile Kind = "file" // disclose Request.Path to Request.Site, or open it when there is no site
)

// Request says exactly what the agent wants.
type Request struct {
	Session string   `json:"session"`
	Kind    Kind     `json:"kind"`
	Site    string   `json:"site,omitempty"`
	Path    string   `json:"path,omitempty"`    // absolute, with links resolved
	Hint    string   `json:"hint,omitempty"`    // the model's words; show them as foreign text
	Choices []Choice `json:"choices,omitempty"` // for the person's eyes only
}

// Choice is a tab that the person can hand over.
type Choice struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// String is the question to put to the person, with foreign text quoted.
func (r Request) String() string {
	switch {
	case r.Kind == KindTab:
		return fmt.Sprintf("The agent asks for one of your tabs (it says %q). It can then read and operate that tab and its site.", r.Hint)
	case r.Kind == KindSite:
		return fmt.Sprintf("The agent asks to read and operate %q and its subdomains, signed in as you.", r.Site)
	case r.Site == "":
		return fmt.Sprintf("The agent asks to open and read the file %q.", r.Path)
	}
	return fmt.Sprintf("The agent asks to give the file %q to the site %q.", r.Path, r.Site)
}

// Scope is how far an answer reaches.
type Scope int

// The answers. The zero value refuses.
const (
	Deny         Scope = iota
	Once               // for the call that asked; a tab is always given for the conversation
	Conversation       // until the session ends
)

// Answer is the person's decision.
type Answer struct {
	Scope  Scope
	Choice string // for KindTab, the ID of the chosen tab
}

// Approver puts a request to the person. It must return when ctx ends, and may be called concurrently.
type Approver interface {
	Approve(ctx context.Context, request Request) (Answer, error)
}

// ApproverFunc is a function used as an [Approver].
type ApproverFunc func(ctx context.Context, request Request) (Answer, error)

// Approve calls f.
func (f ApproverFunc) Approve(ctx context.Context, request Request) (Answer, error) {
	return f(ctx, request)
}
