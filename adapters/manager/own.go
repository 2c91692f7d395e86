package manager

import (
	"context"
	"net/http"

	"github.com/reins/reins"
	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/connectors"
)

// state is what one instance shows.
type state struct {
	ID       string              `json:"id"`
	Sessions []conversation      `json:"sessions"`
	Pairings []extension.Pairing `json:"pairings"`
	Browsers []extension.Paired  `json:"browsers"`
	Busy     []connectors.Entry  `json:"busy"`
}

type conversation struct {
	ID      string             `json:"id"`
	Label   string             `json:"label"`
	Pending []approval.Pending `json:"pending"`
	Grants  []approval.Grant   `json:"grants"`
	Locks   []approval.Lock    `json:"locks"`
}

func (m *Manager) state() state {
	s := state{ID: m.self.ID, Pairings: m.extension.Pairings(), Browsers: m.extension.Browsers(), Busy: m.busy()}
	for _, session := range m.reins.Sessions() {
		pending := session.Approval().Pending()
		for i := range pending {
			pending[i].Choices = nil // the page asks for the tabs as they are when the person looks
		}
		s.Sessions = append(s.Sessions, conversation{session.ID(), session.Label(), pending, session.Approval().Grants(), session.Approval().Locks().List()})
	}
	return s
}

// click is what the page sends. ID is of a request, a grant, a locked app, a pairing or a browser.
type click struct {
	Session string          `json:"session"`
	ID      string          `json:"id"`
	Scope   approval.Scope  `json:"scope"`
	Tab     approval.Choice `json:"tab"`
	Accept  bool            `json:"accept"`
}

// inSession serves a click that is about one conversation.
func (m *Manager) inSession(do func(context.Context, *reins.Session, click) (any, error)) http.Handler {
	return operation(func(ctx context.Context, in click) (any, error) {
		session, err := m.session(in.Session)
		if err != nil {
			return nil, err
		}
		return do(ctx, session, in)
	})
}

func answer(_ context.Context, session *reins.Session, in click) (any, error) {
	return nil, session.Approval().Answer(in.ID, approval.Answer{Scope: in.Scope})
}

func revoke(_ context.Context, session *reins.Session, in click) (any, error) {
	return nil, session.Approval().Revoke(in.ID)
}

func unlock(_ context.Context, session *reins.Session, in click) (any, error) {
	session.Approval().Locks().Clear(in.ID)
	return nil, nil
}

func choices(ctx context.Context, session *reins.Session, _ click) (any, error) {
	return session.Browser().Choices(ctx)
}

func give(ctx context.Context, session *reins.Session, in click) (any, error) {
	return nil, session.GiveTab(ctx, in.Tab)
}

func (m *Manager) confirm(_ context.Context, in click) (any, error) {
	return nil, m.extension.Confirm(in.ID, in.Accept)
}

func (m *Manager) unpair(_ context.Context, in click) (any, error) {
	return nil, m.extension.Unpair(in.ID)
}
