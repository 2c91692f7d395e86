package mcp

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"unicode/utf8"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// piece is how much of a result's text is encoded at a time. Encoding megabytes at once would keep
// several copies of them in memory.
const piece = 64 << 10

// plainResult sheds a MarshalJSON method whose output encoding/json would copy and scan once more.
type plainResult protocol.CallToolResult

// encode writes a message as one line.
func encode(out io.Writer, message protocol.JSONRPCMessage) error {
	response, _ := message.(protocol.JSONRPCResponse)
	result, ok := response.Result.(*protocol.CallToolResult)
	if !ok {
		return newEncoder(out).Encode(message)
	}
	plain := plainResult(*result)
	response.Result = &plain
	var first protocol.TextContent
	if len(plain.Content) > 0 {
		first, _ = plain.Content[0].(protocol.TextContent)
	}
	if len(first.Text) <= piece {
		return newEncoder(out).Encode(response)
	}

	plain.Content = slices.Concat([]protocol.Content{protocol.NewTextContent("")}, plain.Content[1:])
	var frame bytes.Buffer
	if err := newEncoder(&frame).Encode(response); err != nil {
		return err
	}
	const opening = `"text":"`
	if _, err := out.Write(frame.Next(bytes.Index(frame.Bytes(), []byte(opening)) + len(opening))); err != nil {
		return err
	}
	if err := writeEscaped(out, first.Text); err != nil {
		return err
	}
	_, err := frame.WriteTo(out)
	return err
}

// writeEscaped writes the inside of a JSON string.
func writeEscaped(out io.Writer, text string) error {
	var quoted bytes.Buffer
	encoder := newEncoder(&quoted)
	for text != "" {
		end := min(piece, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		quoted.Reset()
		_ = encoder.Encode(text[:end]) // a string always encodes
		if _, err := out.Write(quoted.Bytes()[len(`"`) : quoted.Len()-len("\"\n")]); err != nil {
			return err
		}
		text = text[end:]
	}
	return nil
}

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}
