package connectors

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/loopback"
)

const signInLife = 10 * time.Minute

// signedIn is a completed OAuth sign-in.
type signedIn struct {
	ClientID     string           `json:"clientId"`
	ClientSecret string           `json:"clientSecret,omitempty"`
	Issuer       string           `json:"issuer,omitempty"`
	AuthMethod   string           `json:"authMethod,omitempty"`
	Metadata     string           `json:"metadata,omitempty"` // the address of the protected resource's
	Token        *transport.Token `json:"token"`
}

// signIn waits for the person to come back from an authorization server.
type signIn struct{ url string }

// tokens keeps a connector's token in the state file, while the connector stays as it is.
type tokens struct {
	hub    *Hub
	id     string
	serial int
}

func (t tokens) GetToken(context.Context) (*transport.Token, error) {
	content, err := t.hub.load()
	if r := content.unchanged(t.id, t.serial); r != nil && r.SignIn != nil && r.SignIn.Token != nil {
		return new(*r.SignIn.Token), nil
	}
	return nil, errors.Join(err, transport.ErrNoToken)
}

func (t tokens) SaveToken(_ context.Context, token *transport.Token) error {
	return t.hub.amend(t.id, t.serial, func(r *record) {
		if r.SignIn != nil {
			r.SignIn.Token = token
		}
	})
}

func oauthClient(endpoint string) *http.Client {
	web := httpClient(endpoint, true)
	web.Timeout = 30 * time.Second
	web.Transport.(guarded).next.DisableKeepAlives = true
	return web
}

// oauth is the configuration for a connector to which the person has signed in, or nil.
func (h *Hub) oauth(id string, serial int, endpoint string) *transport.OAuthConfig {
	content, _ := h.load()
	r := content.find(id)
	if r == nil || r.SignIn == nil {
		return nil
	}
	return &transport.OAuthConfig{
		ClientID: r.SignIn.ClientID, ClientSecret: r.SignIn.ClientSecret, CredentialsIssuer: r.SignIn.Issuer,
		TokenEndpointAuthMethod: r.SignIn.AuthMethod, ProtectedResourceMetadataURL: r.SignIn.Metadata,
		TokenStore: tokens{h, id, serial}, PKCEEnabled: true, HTTPClient: oauthClient(endpoint),
	}
}

func wantsCredentials(err error) bool {
	return errors.Is(err, transport.ErrAuthorizationRequired) || errors.Is(err, transport.ErrOAuthAuthorizationRequired)
}

// unauthorized turns a server's 401 into a sign-in that waits for the person. It returns other errors as they are.
func (c *Connection) unauthorized(ctx context.Context, err error) error {
	if !wantsCredentials(err) {
		return err
	}
	h, id := c.pool.hub, quote(c.connector.ID)
	for name := range c.server.Headers {
		if strings.EqualFold(name, "Authorization") {
			return fault.New(fault.RequiresConfiguration, "%s refused its credentials (requiresConfiguration); its form is under Connectors: ask the person to %s", id, h.options.Where)
		}
	}
	if err := c.beginSignIn(ctx, client.GetResourceMetadataURL(err)); err != nil {
		return fault.New(fault.RequiresConfiguration, "%s wants credentials, and signing in could not begin: %s (requiresConfiguration); its form under Connectors takes a header: ask the person to %s",
			id, budget.QuoteClip(c.server.secrets.text(err.Error()), 300), h.options.Where)
	}
	return fault.New(fault.RequiresConfiguration, "%s needs the person to sign in (requiresConfiguration); the link is under Connectors: ask them to %s, then connect again", id, h.options.Where)
}

// beginSignIn listens for the redirect, and leaves the link for the person. A model never gets it, since it
// could follow it in a browser where they are signed in.
func (c *Connection) beginSignIn(ctx context.Context, metadata string) (err error) {
	h, id := c.pool.hub, c.connector.ID
	h.signingIn.Lock()
	defer h.signingIn.Unlock()
	h.mu.Lock()
	waiting := h.signIns[id] != nil
	h.mu.Unlock()
	if waiting {
		return nil
	}
	listener, err := loopback.Listen(ctx, "0")
	if err != nil {
		return err
	}
	store := transport.NewMemoryTokenStore()
	handler := transport.NewOAuthHandler(transport.OAuthConfig{
		RedirectURI: listener.URL() + "/callback", TokenStore: store, PKCEEnabled: true,
		ProtectedResourceMetadataURL: metadata, HTTPClient: oauthClient(c.server.URL),
	})
	handler.SetBaseURL(c.server.URL)
	pending, state, verifier := &signIn{}, rand.Text(), rand.Text()+rand.Text()
	if err = handler.RegisterClient(ctx, "Reins"); err == nil {
		pending.url, err = handler.GetAuthorizationURL(ctx, state, transport.GenerateCodeChallenge(verifier))
	}
	if err == nil {
		err = checkEndpoint(pending.url)
	}
	if err != nil {
		return errors.Join(err, listener.Close())
	}

	var serving sync.WaitGroup
	serving.Add(1)
	l := h.lease(&record{Connector: c.connector, Serial: c.lease.serial}, serving.Wait)
	life, finish := context.WithTimeout(l, signInLife)
	h.mu.Lock()
	h.signIns[id] = pending
	h.mu.Unlock()
	complete := func(r *http.Request) error {
		if err := handler.ProcessAuthorizationCallback(r.Context(), r.URL.Query(), verifier); err != nil {
			return err
		}
		token, err := store.GetToken(r.Context())
		if err != nil {
			return err
		}
		return h.amend(id, l.serial, func(r *record) {
			r.SignIn = &signedIn{handler.GetClientID(), handler.GetClientSecret(), handler.GetCredentialsIssuer(), handler.GetTokenEndpointAuthMethod(), metadata, token}
		})
	}
	go func() {
		_ = listener.Serve(life, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/callback" || r.URL.Query().Get("state") != state {
				http.NotFound(w, r)
				return
			}
			defer finish()
			text := "You are signed in. Close this tab, and tell the agent to go on.\n"
			if complete(r) != nil {
				text = "Signing in failed or was refused. Have the agent connect again.\n"
			}
			w.Header().Set("Content-Length", fmt.Sprint(len(text)))
			_, _ = w.Write([]byte(text))
			_ = http.NewResponseController(w).Flush()
		}))
		finish()
		h.mu.Lock()
		delete(h.signIns, id)
		h.mu.Unlock()
		serving.Done()
		h.release(l, nil)
	}()
	return nil
}
