package approval

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/reins/reins/internal/fault"
)

// maxWaiting keeps an agent from burying the person in requests.
const maxWaiting = 32

// Pending is a request that waits for the person. Its ID never comes to mean other content.
type Pending struct {
	ID string `json:"id"`
	Request
	Expires time.Time `json:"expires"`
}

type waiting struct {
	Pending
	over context.Context // ends when the request is answered or replaced
	end  context.CancelFunc
	// carried is what a call had been allowed once when it had to give up here. Allowing this request
	// renews it, or a call that needs two such answers could never have both.
	carried []Subject
}

// kept is an answer that waits for one call to take it.
type kept struct {
	subject Subject
	scope   Scope
	tab     Choice
	hint    string // of the request for the tab
	passed  bool   // the agent has used a tab since, so only the same hint is the same request
	expires time.Time
}

// Pending lists the requests that wait for [Session.Answer], oldest first. It is for the person's eyes.
func (s *Session) Pending() []Pending {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	list := make([]Pending, len(s.waiting))
	for i, w := range s.waiting {
		list[i] = w.Pending
		list[i].Choices = slices.Clone(w.Choices)
	}
	return list
}

// Answer settles a pending request, which can be done once. Call it only on the person's word.
func (s *Session) Answer(id string, answer Answer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.find(func(w *waiting) bool { return w.ID == id })
	if w == nil {
		return fault.New(fault.NotFound, "that request has been answered or has expired")
	}
	var tab Choice
	if i := slices.IndexFunc(w.Choices, func(c Choice) bool { return c.ID == answer.Choice }); i >= 0 {
		tab = w.Choices[i]
	}
	s.settle(w, answer.Scope, tab)
	return nil
}

// enqueue returns the waiting request with this content, adding it if need be. The lock is held.
func (s *Session) enqueue(request Request) (*waiting, error) {
	if w := s.find(func(w *waiting) bool { return w.subject() == request.subject() }); w != nil {
		if w.Hint == request.Hint && slices.Equal(w.Choices, request.Choices) {
			return w, nil
		}
		s.drop(w)
	}
	if len(s.waiting) >= maxWaiting {
		return nil, fault.New(fault.NotGranted, "%d requests already wait for the person; ask for nothing more until they have answered", maxWaiting)
	}
	request.Session = s.id
	w := &waiting{Pending: Pending{ID: fmt.Sprintf("%016x", rand.Uint64()), Request: request, Expires: time.Now().Add(s.options.Expiry)}}
	w.over, w.end = context.WithCancel(context.Background())
	s.waiting = append(s.waiting, w)
	s.log(EventAsked, request.subject())
	return w, nil
}

// settle turns an answer into a grant, or keeps it for the next call that asks. The lock is held.
func (s *Session) settle(w *waiting, scope Scope, tab Choice) {
	s.drop(w)
	subject, expires := w.subject(), time.Now().Add(s.options.Expiry)
	switch {
	case scope != Once && scope != Conversation:
		s.answers = append(s.answers, kept{subject: subject, expires: expires})
		s.log(EventDenied, subject)
		return
	case w.Kind == KindTab:
		s.answers = append(s.answers, kept{subject: subject, scope: Conversation, tab: tab, hint: w.Hint, expires: expires})
	case scope == Once || w.Kind == KindInstall:
		s.answers = append(s.answers, kept{subject: subject, scope: Once, expires: expires})
		s.log(EventOnce, subject)
	default:
		s.add(Grant{Subject: subject})
		s.log(EventGranted, subject)
	}
	for _, earlier := range w.carried {
		s.answers = append(s.answers, kept{subject: earlier, scope: Once, expires: expires})
	}
}

// take uses up the answer about a subject, if there is one. The lock is held.
func (s *Session) take(subject Subject) (kept, bool) {
	s.expire()
	i := slices.IndexFunc(s.answers, func(a kept) bool { return a.subject == subject })
	if i < 0 {
		return kept{scope: Conversation}, s.granted(subject)
	}
	answer := s.answers[i]
	s.answers = slices.Delete(s.answers, i, i+1)
	return answer, true
}

func (s *Session) find(match func(*waiting) bool) *waiting {
	s.expire()
	if i := slices.IndexFunc(s.waiting, match); i >= 0 {
		return s.waiting[i]
	}
	return nil
}

func (s *Session) drop(w *waiting) {
	s.waiting = slices.DeleteFunc(s.waiting, func(other *waiting) bool { return other == w })
	w.end()
}

// expire drops what is too old, and the requests that a later grant has made needless.
func (s *Session) expire() {
	now := time.Now()
	for _, w := range slices.Clone(s.waiting) {
		if !now.Before(w.Expires) || s.granted(w.subject()) {
			s.drop(w)
		}
	}
	s.answers = slices.DeleteFunc(s.answers, func(a kept) bool { return !now.Before(a.expires) })
}
