package reins

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser"
)

// Session is one conversation: its grants, and a browser that obeys them. It is safe for concurrent use.
type Session struct {
	owner    *Reins
	approval *approval.Session
	browser  *browser.Browser
	files    string
}

func newSession(owner *Reins, id string) (*Session, error) {
	grants, err := approval.NewSession(id, owner.options.Approval)
	if err != nil {
		return nil, err
	}
	options := owner.options.Browser
	options.Session = grants
	if options.Downloads == "" {
		home, err := Home(owner.options.Home)
		if err != nil {
			return nil, err
		}
		// Not named by the id, which may be a secret, no file name, or in use by another process.
		name := fmt.Sprintf("%s-%08x", time.Now().UTC().Format("20060102-150405"), rand.Uint32())
		options.Downloads = filepath.Join(home, "files", name)
	}
	return &Session{owner: owner, approval: grants, browser: browser.New(options), files: options.Downloads}, nil
}

// ID names the conversation.
func (s *Session) ID() string { return s.approval.ID() }

// Approval returns the conversation's grants.
func (s *Session) Approval() *approval.Session { return s.approval }

// Browser returns the conversation's browser, which starts on first use.
func (s *Session) Browser() *browser.Browser { return s.browser }

// Files is the directory for the conversation's downloads and captures.
// It is made when first needed, and outlives the session.
func (s *Session) Files() string { return s.files }

// Close ends the conversation and its browser. Its id then begins a new one, with only the standing grants.
func (s *Session) Close() error {
	defer s.owner.forget(s)
	return s.browser.Close()
}
