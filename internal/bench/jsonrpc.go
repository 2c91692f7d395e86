package main

import (
	"encoding/json"
	"fmt"
)

// An object is a JSON object to send.
type object = map[string]any

// A response is a message from a JSON-RPC peer. DevTools and MCP agree on these fields.
type response struct {
	ID     json.RawMessage
	Method string
	Result json.RawMessage
	Error  *struct{ Message string }
}

func (r response) answers(id int) bool { return r.Method == "" && string(r.ID) == fmt.Sprint(id) }

func (r response) decode(method string, result any) error {
	if r.Error != nil {
		return fmt.Errorf("%s: %s", method, r.Error.Message)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(r.Result, result)
}
