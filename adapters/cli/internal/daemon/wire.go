// Package daemon keeps a named session alive between commands, in a background process behind a private socket.
//
// A connection carries one call: the server's [Greeting], then a [Request], then a [Response]. The client
// cancels by closing its sending half, and still gets the response. Before that the server may send
// questions for the person, to a client that said it can ask them. In place of a request
// may come a whole command line; see package shortcut.
package daemon

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/reins/reins/internal/fault"
)

// maxLine leaves room for the largest arguments of a tool, quoted.
const maxLine = 40 << 20

var errTooLong = fault.New(fault.InvalidArgument, "the call is over %d MiB and was not run; send less, and give files by their paths", maxLine>>20)

// Greeting says that the server has accepted a connection, and how it was started.
type Greeting struct {
	Version  string          `json:"version"`
	Settings json.RawMessage `json:"settings"`
}

// Request is one tool call, or with Stop the end of the session.
type Request struct {
	Tool      string `json:"tool,omitempty"`
	Arguments string `json:"arguments,omitempty"` // as the person gave them, so perhaps not JSON
	JSON      bool   `json:"json,omitempty"`      // answer with the typed value in place of the text
	File      string `json:"file,omitempty"`      // where to save a capture
	CanAsk    bool   `json:"canAsk,omitempty"`    // set by Conn.Call
	Stop      bool   `json:"stop,omitempty"`
}

// Response is what to print, and why the call failed if it did.
type Response struct {
	Output string
	Code   fault.Code
}

// write sends a line with the code and the length, then the output as it is: it can be megabytes.
func (r Response) write(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%q %d\n%s", string(r.Code), len(r.Output), r.Output)
	return err
}

func readResponse(r *bufio.Reader) (Response, error) {
	var code string
	var size int64
	if _, err := fmt.Fscanf(r, "%q %d\n", &code, &size); err != nil {
		return Response{}, err
	}
	var output strings.Builder
	_, err := io.CopyN(&output, r, size)
	return Response{Output: output.String(), Code: fault.Code(code)}, err
}

func readLine(r *bufio.Reader, into any) error {
	line, err := takeLine(r)
	if err != nil {
		return err
	}
	return json.Unmarshal(line, into)
}

// takeLine drops a line that is too long, but reads it to its end, so that its sender gets to hear why.
func takeLine(r *bufio.Reader) (line []byte, err error) {
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil && len(line) > maxLine:
			return nil, errTooLong
		default:
			return line, err
		}
	}
}
