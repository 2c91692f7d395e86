package manager

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/instances"
)

const (
	// peerTime keeps one suspended process from holding up the page.
	peerTime = 2 * time.Second
	logShown = 200
)

// overview is what the page shows: every instance, and their common log.
type overview struct {
	Instances []*state         `json:"instances"`
	Silent    int              `json:"silent"` // instances that did not answer
	Log       []approval.Entry `json:"log"`
	Port      int              `json:"port"` // the first of the range, for the extension
}

func (m *Manager) overview(ctx context.Context) (overview, error) {
	ctx, cancel := context.WithTimeout(ctx, peerTime)
	defer cancel()
	living := m.registry.List()
	states := make([]*state, len(living))
	var asking sync.WaitGroup
	for i, instance := range living {
		asking.Go(func() { states[i] = m.stateOf(ctx, instance) })
	}
	asking.Wait()
	states = slices.DeleteFunc(states, func(s *state) bool { return s == nil })
	log, err := m.log.Last(logShown)
	slices.SortStableFunc(log, func(a, b approval.Entry) int { return b.Time.Compare(a.Time) })
	return overview{Instances: states, Silent: len(living) - len(states), Log: log, Port: m.firstPort}, err
}

func (m *Manager) stateOf(ctx context.Context, instance instances.Instance) *state {
	request := (&http.Request{Method: http.MethodGet}).WithContext(ctx)
	aim(request, instance, "state")
	response, err := m.peers.RoundTrip(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	var s state
	if response.StatusCode != http.StatusOK || json.NewDecoder(response.Body).Decode(&s) != nil {
		return nil
	}
	return &s
}

// forward passes a click to the instance that it is about, so that the page needs only one secret.
func (m *Manager) forward(w http.ResponseWriter, r *http.Request) {
	living := m.registry.List()
	i := slices.IndexFunc(living, func(instance instances.Instance) bool { return instance.ID == r.PathValue("instance") })
	if i < 0 {
		respond(w, nil, errEnded)
		return
	}
	(&httputil.ReverseProxy{
		Transport:    m.peers,
		Rewrite:      func(p *httputil.ProxyRequest) { aim(p.Out, living[i], r.PathValue("op")) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { respond(w, nil, errEnded) },
	}).ServeHTTP(w, r)
}

func aim(request *http.Request, instance instances.Instance, op string) {
	request.Host = fmt.Sprint("127.0.0.1:", instance.Port)
	request.URL = &url.URL{Scheme: "http", Host: request.Host, Path: "/api/own/" + op}
	request.Header = http.Header{"Authorization": {"Bearer " + instance.Secret}}
}
