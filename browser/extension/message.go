package extension

// protocol is the version of the messages below; worker/handshake.js has the other copy.
const protocol = 1

// greeting is a message of a socket that is not yet trusted: one step of a pairing or of a proof.
type greeting struct {
	Type       string `json:"type"`
	Protocol   int    `json:"protocol,omitempty"`
	Browser    string `json:"browser,omitempty"` // its name when pairing, its id when proving
	Commitment []byte `json:"commitment,omitempty"`
	Key        []byte `json:"key,omitempty"`
	Nonce      []byte `json:"nonce,omitempty"`
	Proof      []byte `json:"proof,omitempty"`
}

// message is a control message of a trusted socket. The other kind is a CDP message after the header
// "<conversation>.<transport>", which passes through undecoded.
type message struct {
	Type          string         `json:"type"`
	ID            int            `json:"id,omitempty"` // of a request, and of its reply
	Conversation  int            `json:"conversation,omitempty"`
	Target        string         `json:"target,omitempty"`
	Closed        bool           `json:"closed,omitempty"` // the tab that is released has closed
	Tab           *targetInfo    `json:"tab,omitempty"`
	Conversations []conversation `json:"conversations,omitempty"`
	Choices       []choice       `json:"choices,omitempty"`
	Error         string         `json:"error,omitempty"` // "<code>: <text>"
}

type conversation struct {
	Number int    `json:"number"`
	Label  string `json:"label"`
}

type choice struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Icon   string `json:"icon"`
	Holder string `json:"holder"`
}

// targetInfo is CDP's Target.TargetInfo, with the URL at which the person gave the tab.
type targetInfo struct {
	TargetID string `json:"targetId"`
	Type     string `json:"type"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	OpenerID string `json:"openerId,omitempty"`
	GivenAt  string `json:"givenAt,omitempty"`
}
