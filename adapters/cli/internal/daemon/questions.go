package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/reins/reins/approval"
)

const (
	// A Response with one of these codes is not the call's end: it asks a question, or takes it back.
	codeQuestion  = "?"
	codeWithdrawn = "!"
	// promptTime bounds a question, since a terminal may have a program at it and no person.
	promptTime = 2 * time.Minute
)

type question struct {
	Number  int              `json:"number"`
	Request approval.Request `json:"request"`
}

type reply struct {
	Number int              `json:"number"`
	Answer *approval.Answer `json:"answer"` // nil if none was given
}

// asker is the server's approver for one connection.
type asker struct {
	out     io.Writer
	replies chan reply

	mu    sync.Mutex // held for the whole of a question
	asked int
}

func newAsker(out io.Writer) *asker { return &asker{out: out, replies: make(chan reply, 4)} }

// listen takes replies until either side closes.
func (a *asker) listen(in *bufio.Reader) {
	for {
		var r reply
		if readLine(in, &r) != nil {
			return
		}
		select {
		case a.replies <- r:
		default:
		}
	}
}

func (a *asker) Approve(ctx context.Context, request approval.Request) (approval.Answer, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, promptTime)
	defer cancel()
	a.asked++
	text, _ := json.Marshal(question{a.asked, request}) // strings and numbers always encode
	if (Response{Code: codeQuestion, Output: string(text)}).write(a.out) != nil {
		return approval.Answer{}, approval.ErrPending
	}
	for {
		select {
		case r := <-a.replies:
			if r.Number != a.asked {
				continue
			}
			if r.Answer != nil {
				return *r.Answer, nil
			}
		case <-ctx.Done():
			_ = Response{Code: codeWithdrawn}.write(a.out)
		}
		return approval.Answer{}, approval.ErrPending
	}
}

// converse puts the server's questions to the approver, until the call's response comes.
func (c *Conn) converse(ctx context.Context, approver approval.Approver) (Response, error) {
	withdraw := func() {}
	for {
		response, err := readResponse(c.reader)
		withdraw()
		if err != nil || response.Code != codeQuestion && response.Code != codeWithdrawn {
			return response, err
		}
		var q question
		if approver != nil && json.Unmarshal([]byte(response.Output), &q) == nil {
			withdraw = c.ask(ctx, approver, q)
		}
	}
}

// ask answers a question in the background, until withdraw is called.
func (c *Conn) ask(ctx context.Context, approver approval.Approver, q question) (withdraw func()) {
	ctx, cancel := context.WithCancel(ctx)
	var asking sync.WaitGroup
	asking.Go(func() {
		r := reply{Number: q.Number}
		if answer, err := approver.Approve(ctx, q.Request); err == nil {
			r.Answer = &answer
		}
		if ctx.Err() == nil {
			_ = json.NewEncoder(c.socket).Encode(r) // the next read reports a broken connection
		}
	})
	return func() {
		cancel()
		asking.Wait()
	}
}
