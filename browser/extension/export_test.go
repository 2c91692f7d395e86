//go:build e2e

package extension

// Claim makes the server believe that the conversation has a tab, so that a test meets the extension's own check.
func (r *Relay) Claim(id string) {
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.hold(r.server.peers[0], targetInfo{TargetID: id})
}
