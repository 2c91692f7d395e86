package browsertest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Node is one line of a snapshot's body.
type Node struct {
	Depth  int
	Role   string // empty for plain text
	Name   string
	Ref    string
	States map[string]string // a state without a value maps to ""
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	linePattern  = regexp.MustCompile(`^( *)(?:(` + quoted + `)|([a-z][a-z-]*)(?: (` + quoted + `))?(?: ((?:f\d+)?e\d+|f\d+))?((?: !?[a-z_]+(?:=(?:` + quoted + `|[^ "]+))?)*))$`)
	statePattern = regexp.MustCompile(` (!?[a-z_]+)(?:=(` + quoted + `|[^ "]+))?`)
)

// Parse reads a snapshot's body, and fails on a line that breaks the wire contract.
func Parse(body string) ([]Node, error) {
	var nodes []Node
	for line := range strings.Lines(body) {
		parts := linePattern.FindStringSubmatch(strings.TrimSuffix(line, "\n"))
		if parts == nil {
			return nil, fmt.Errorf("not a snapshot line: %q", line)
		}
		node := Node{Depth: len(parts[1]), Role: parts[3], Ref: parts[5], States: map[string]string{}}
		var err error
		if node.Name, err = unquote(parts[2] + parts[4]); err != nil {
			return nil, err
		}
		for _, state := range statePattern.FindAllStringSubmatch(parts[6], -1) {
			if node.States[state[1]], err = unquote(state[2]); err != nil {
				return nil, err
			}
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func unquote(text string) (string, error) {
	if !strings.HasPrefix(text, `"`) {
		return text, nil
	}
	var plain string
	if err := json.Unmarshal([]byte(text), &plain); err != nil {
		return "", fmt.Errorf("not a JSON string: %s: %w", text, err)
	}
	return plain, nil
}

// Matches reports whether the node is what a pattern describes. A pattern is a node that may leave out
// states, and forbids one with !state. Any ref in it asks for some ref. Plain text matches a part.
func (n Node) Matches(pattern Node) bool {
	if pattern.Role == "" {
		return n.Role == "" && strings.Contains(n.Name, pattern.Name)
	}
	for state, want := range pattern.States {
		state, forbidden := strings.CutPrefix(state, "!")
		if got, has := n.States[state]; has == forbidden || got != want {
			return false
		}
	}
	return n.Role == pattern.Role && n.Name == pattern.Name && (pattern.Ref == "" || n.Ref != "")
}
