package extension

import "slices"

// tab is the server's copy of a grant; the extension has the one that counts. The server's lock is held
// throughout this file.
type tab struct {
	info    targetInfo
	browser string
	peer    *peer // nil while the browser is away
}

func (r *Relay) find(id string) *tab {
	if i := slices.IndexFunc(r.tabs, func(t *tab) bool { return t.info.TargetID == id }); i >= 0 {
		return r.tabs[i]
	}
	return nil
}

func (r *Relay) present() []targetInfo {
	infos := []targetInfo{}
	for _, t := range r.tabs {
		if t.peer != nil {
			infos = append(infos, t.info)
		}
	}
	return infos
}

func (r *Relay) hold(p *peer, info targetInfo) {
	r.tabs = slices.DeleteFunc(r.tabs, func(t *tab) bool { return t.info.TargetID == info.TargetID })
	r.tabs = append(r.tabs, &tab{info: info, browser: p.browser, peer: p})
	r.transport.discover("Target.targetCreated", object{"targetInfo": info})
}

func (r *Relay) update(info targetInfo) {
	if t := r.find(info.TargetID); t != nil {
		t.info = info
		r.transport.discover("Target.targetInfoChanged", object{"targetInfo": info})
	}
}

func (r *Relay) release(id string, closed bool) {
	if t := r.find(id); t != nil {
		r.tabs = slices.DeleteFunc(r.tabs, func(other *tab) bool { return other == t })
		r.transport.discover("Target.targetDestroyed", object{"targetId": id, "closed": closed})
	}
}

// suspend keeps the tabs of a browser that has gone, in case only its service worker restarts.
func (r *Relay) suspend(p *peer) {
	if t := r.transport; t != nil && (len(r.server.peers) == 0 || slices.Contains(t.used, p)) {
		r.hangUp()
	}
	for _, t := range r.tabs {
		if t.peer == p {
			t.peer = nil
			r.transport.discover("Target.targetDestroyed", object{"targetId": t.info.TargetID})
		}
	}
}

// resume asks a browser that is back for the tabs that were held in it. It answers "held" or "released".
func (r *Relay) resume(p *peer) {
	for _, t := range r.tabs {
		if t.browser == p.browser {
			p.tell(message{Type: "resume", Conversation: r.number, Tab: &t.info})
		}
	}
}
