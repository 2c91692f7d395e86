package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// questionPrefix starts the id of each request that the server sends on a stream.
const questionPrefix = "reins-question-"

// questions matches a stream's replies to the requests that the server sent.
type questions struct {
	count atomic.Int64
	open  sync.Map // id to chan *protocol.ElicitationResult
}

// Elicit sends a form to the client, and withdraws it if ctx ends first. An error in reply gives nil.
func (s *stream) Elicit(ctx context.Context, request protocol.ElicitationRequest) (*protocol.ElicitationResult, error) {
	id := questionPrefix + strconv.FormatInt(s.asked.count.Add(1), 10)
	reply := make(chan *protocol.ElicitationResult, 1)
	s.asked.open.Store(id, reply)
	defer s.asked.open.Delete(id)
	s.write(map[string]any{"jsonrpc": protocol.JSONRPC_VERSION, "id": id, "method": protocol.MethodElicitationCreate, "params": request.Params})
	select {
	case result := <-reply:
		return result, nil
	case <-ctx.Done():
		s.write(map[string]any{"jsonrpc": protocol.JSONRPC_VERSION, "method": "notifications/cancelled", "params": map[string]string{"requestId": id}})
		return nil, ctx.Err()
	}
}

// deliver reports whether a line is the reply to a question, even a late one.
func (q *questions) deliver(line []byte) bool {
	if q.count.Load() == 0 || !bytes.Contains(line, []byte(questionPrefix)) {
		return false
	}
	var message struct {
		ID, Method string
		Result     *protocol.ElicitationResult
	}
	if json.Unmarshal(line, &message) != nil || message.Method != "" || !strings.HasPrefix(message.ID, questionPrefix) {
		return false
	}
	if reply, ok := q.open.LoadAndDelete(message.ID); ok {
		reply.(chan *protocol.ElicitationResult) <- message.Result
	}
	return true
}
