package extension

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/buger/jsonparser"
)

// refusal is the CDP error code of a message that the model should read.
const refusal = -32900

type object = map[string]any

// transport looks like a browser-level CDP connection in flat session mode. It answers what it can from
// the relay's tabs, and passes the rest to the browser that has the tab.
type transport struct {
	relay       *Relay
	header      string
	inbox       *queue
	discovering bool
	used        []*peer // those that may owe it a reply
}

func newTransport(r *Relay) *transport {
	return &transport{relay: r, header: fmt.Sprint(r.number, ".", r.server.next()), inbox: newQueue()}
}

func (t *transport) Read() ([]byte, error) {
	if message, ok := t.inbox.next(); ok {
		return message, nil
	}
	return nil, io.EOF
}

func (t *transport) Write(command []byte) error {
	id, err := jsonparser.GetInt(command, "id")
	if err != nil {
		return fmt.Errorf("a CDP command needs an id: %w", err)
	}
	session, _ := jsonparser.GetString(command, "sessionId")
	r := t.relay
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	if r.transport != t {
		return io.ErrClosedPipe
	}
	if session != "" {
		t.route(id, session, command)
		return nil
	}
	switch method, _ := jsonparser.GetString(command, "method"); method {
	case "Target.setDiscoverTargets":
		t.discovering, _ = jsonparser.GetBoolean(command, "params", "discover")
		for _, info := range r.present() {
			t.discover("Target.targetCreated", object{"targetInfo": info})
		}
		t.reply(id, object{})
	case "Browser.setDownloadBehavior":
		t.reply(id, object{})
	case "Target.getTargets":
		t.reply(id, object{"targetInfos": r.present()})
	case "Target.createTarget":
		if peers := r.server.peers; len(peers) > 0 {
			t.forward(peers[0], command)
		} else {
			t.refuse(id, errDisconnected.Error())
		}
	case "Target.getTargetInfo", "Target.attachToTarget", "Target.closeTarget":
		target, _ := jsonparser.GetString(command, "params", "targetId")
		t.route(id, target, command)
	case "Target.detachFromTarget":
		session, _ = jsonparser.GetString(command, "params", "sessionId")
		t.route(id, session, command)
	default:
		t.refuse(id, "unavailable: "+method+" is not available through the extension")
	}
	return nil
}

// route takes a target id, or a session id, which the extension begins with the target's and a colon.
func (t *transport) route(id int64, address string, command []byte) {
	target, _, _ := strings.Cut(address, ":")
	if tab := t.relay.find(target); tab != nil && tab.peer != nil {
		t.forward(tab.peer, command)
	} else {
		t.refuse(id, "not_granted: the tab was closed or is not given to this conversation; call browser_tabs")
	}
}

func (t *transport) forward(p *peer, command []byte) {
	if !slices.Contains(t.used, p) {
		t.used = append(t.used, p)
	}
	p.outbox.add(slices.Concat([]byte(t.header), command))
}

func (t *transport) reply(id int64, result object) {
	t.inbox.add(encode(object{"id": id, "result": result}))
}

func (t *transport) refuse(id int64, message string) {
	t.inbox.add(encode(object{"id": id, "error": object{"code": refusal, "message": message}}))
}

// discover sends an event about targets, if there is a transport that wants them.
func (t *transport) discover(method string, params object) {
	if t != nil && t.discovering {
		t.inbox.add(encode(object{"method": method, "params": params}))
	}
}

// Close detaches from the tabs. The conversation keeps them.
func (t *transport) Close() error {
	r := t.relay
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	if r.transport == t {
		r.hangUp()
	}
	return nil
}

// hangUp ends the relay's transport, if it has one. The lock is held.
func (r *Relay) hangUp() {
	if t := r.transport; t != nil {
		r.transport = nil
		t.inbox.close()
		for _, p := range t.used {
			p.tell(message{Type: "hangup", Conversation: r.number})
		}
	}
}
