//go:build linux

package atspi

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/desktop/x11/internal/pipeline"
)

var little = binary.LittleEndian

// answer is the content of a reply. Its body need not fit its signature.
type answer struct {
	signature string
	body      []byte
}

func encode(t testing.TB, values ...any) answer {
	signature := dbus.SignatureOf(values...)
	var out bytes.Buffer
	require.NoError(t, (&dbus.Message{Type: dbus.TypeMethodReply, Body: values, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldReplySerial: dbus.MakeVariant(uint32(1)), dbus.FieldSignature: dbus.MakeVariant(signature),
	}}).EncodeTo(&out, little))
	return answer{signature.String(), out.Bytes()[out.Len()-int(little.Uint32(out.Bytes()[4:])):]}
}

// script holds an app's answers by "path member", where a property counts as a member and the path "*" is any other.
type script map[string]answer

// peer is an app on a socket of its own, which sends what no D-Bus library would.
type peer struct {
	conn *pipeline.Conn

	mu     sync.Mutex
	script script
	calls  int
}

func startPeer(t testing.TB) *peer {
	name, p := rand.Text(), &peer{}
	listener, err := net.Listen("unix", "@"+name)
	require.NoError(t, err)
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	defer listener.Close()
	serving.Go(func() {
		if socket, err := listener.Accept(); err == nil {
			defer socket.Close()
			p.serve(socket)
		}
	})
	p.conn, err = pipeline.Dial(t.Context(), "unix:abstract="+name)
	require.NoError(t, err)
	t.Cleanup(p.conn.Close)
	return p
}

// play makes the peer an app that follows a script.
func (p *peer) play(toolkit Toolkit, s script) *app {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.script, p.calls = s, 0
	return &app{root: ref{owner, rootPath}, bus: p.conn, known: true, toolkit: toolkit}
}

func (p *peer) asked() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls
}

func (p *peer) serve(socket net.Conn) {
	in, out := bufio.NewReader(socket), bufio.NewWriter(socket)
	_, _ = in.ReadString('\n')
	_, _ = io.WriteString(socket, "OK 0\r\n")
	_, _ = in.ReadString('\n')
	for head := make([]byte, 16); ; {
		if _, err := io.ReadFull(in, head); err != nil {
			return
		}
		fields := (little.Uint32(head[12:]) + 7) &^ 7
		rest := make([]byte, fields+little.Uint32(head[4:]))
		if _, err := io.ReadFull(in, rest); err != nil {
			return
		}
		// The path, the interface and the member come first, each after four bytes that say which it is.
		path, next := cutString(rest, 4)
		_, next = cutString(rest, (next+7)&^7+4)
		member, _ := cutString(rest, (next+7)&^7+4)
		if member == "Get" {
			_, next = cutString(rest, int(fields))
			member, _ = cutString(rest, (next+3)&^3)
		}
		if _, _ = out.Write(p.reply(head[8:12], path, member)); in.Buffered() == 0 {
			_ = out.Flush()
		}
	}
}

func cutString(data []byte, at int) (s string, next int) {
	end := at + 4 + int(little.Uint32(data[at:]))
	return string(data[at+4 : end]), end + 1
}

func (p *peer) reply(serial []byte, path, member string) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls++
	a, known := p.script[path+" "+member]
	if !known {
		a, known = p.script["* "+member]
	}
	kind, fields := dbus.TypeMethodReply, append([]byte{byte(dbus.FieldReplySerial), 1, 'u', 0}, serial...)
	if known {
		fields = append(append(fields, byte(dbus.FieldSignature), 1, 'g', 0, byte(len(a.signature))), a.signature+"\x00"...)
	} else {
		kind, fields = dbus.TypeError, append(fields, byte(dbus.FieldErrorName), 1, 's', 0, 3, 0, 0, 0, 'n', '.', 'o', 0)
	}
	message := little.AppendUint32([]byte{'l', byte(kind), 0, 1}, uint32(len(a.body)))
	message = little.AppendUint32(little.AppendUint32(message, 1), uint32(len(fields)))
	return append(append(append(message, fields...), make([]byte, -len(fields)&7)...), a.body...)
}
