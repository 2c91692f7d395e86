// Package adbtest runs a real adb server of its own, with simulated phones attached to it over loopback.
package adbtest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Server is Debian's adb server.
type Server struct {
	Address string
	Port    int
	home    string
	stops   []func()
}

// Start runs a server until the test ends.
func Start(t *testing.T) *Server {
	s, err := Run(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(s.Stop)
	return s
}

// Run starts a server that keeps its key in home, and looks for no USB device, emulator or network service.
// The caller stops it.
func Run(home string) (*Server, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{Address: free.Addr().String(), Port: free.Addr().(*net.TCPAddr).Port, home: home}
	_ = free.Close()
	server := s.command("nodaemon", "server")
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("the tests need Debian's adb: %w", err)
	}
	s.stops = append(s.stops, func() { _, _ = server.Process.Kill(), server.Wait() })
	if !eventually(func() bool {
		conn, err := net.Dial("tcp", s.Address)
		return err == nil && conn.Close() == nil
	}) {
		s.Stop()
		return nil, errors.New("the adb server did not start")
	}
	return s, nil
}

// Stop ends the server and its phones.
func (s *Server) Stop() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
	s.stops = nil
}

func (s *Server) command(args ...string) *exec.Cmd {
	cmd := exec.Command("adb", append([]string{"-P", fmt.Sprint(s.Port)}, args...)...)
	cmd.Env = append(os.Environ(), "HOME="+s.home, "TMPDIR="+s.home, "ADB_USB=0", "ADB_EMU=0", "ADB_MDNS=0", "ADB_LOCAL_TRANSPORT_MAX_PORT=0")
	return cmd
}

// Attach is [Server.Connect] for a test.
func (s *Server) Attach(t *testing.T, trusting bool) *Phone {
	p, err := s.Connect(trusting)
	require.NoError(t, err)
	return p
}

// Connect makes a phone and connects it. One that is not trusting never accepts the server's key.
func (s *Server) Connect(trusting bool) (*Phone, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Phone{Serial: listener.Addr().String(), trusting: trusting, files: map[string]string{}}
	s.stops = append(s.stops, func() {
		_ = listener.Close()
		p.Cut()
	})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go p.serve(conn)
		}
	}()
	return p, s.plug(p)
}

// Plug connects a phone, and waits until the server lists it.
func (s *Server) Plug(t *testing.T, p *Phone) { require.NoError(t, s.plug(p)) }

func (s *Server) plug(p *Phone) error {
	p.With(func() { p.cut = false })
	connect := s.command("connect", p.Serial) // it does not return while a phone withholds its trust
	if err := connect.Start(); err != nil {
		return err
	}
	defer func() { _, _ = connect.Process.Kill(), connect.Wait() }()
	return s.await(p, map[bool]string{true: "device", false: "unauthorized"}[p.trusting])
}

// Unplug makes the server forget a phone.
func (s *Server) Unplug(t *testing.T, p *Phone) {
	require.NoError(t, s.command("disconnect", p.Serial).Run())
}

// Await waits until the server lists a phone in a state.
func (s *Server) Await(t *testing.T, p *Phone, state string) { require.NoError(t, s.await(p, state)) }

func (s *Server) await(p *Phone, state string) error {
	if !eventually(func() bool {
		listed, _ := s.command("devices").Output()
		return strings.Contains(string(listed), p.Serial+"\t"+state)
	}) {
		return fmt.Errorf("the adb server does not list the phone as %s", state)
	}
	return nil
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

// packet is a message between the server and a device, after adb's protocol.txt.
type packet struct {
	Command                             [4]byte
	Arg0, Arg1, Length, Checksum, Magic uint32
}

const maxPayload = 4096

func send(conn net.Conn, command string, arg0, arg1 uint32, data []byte) {
	head := packet{Command: [4]byte([]byte(command)), Arg0: arg0, Arg1: arg1, Length: uint32(len(data)), Magic: ^binary.LittleEndian.Uint32([]byte(command))}
	for _, b := range data {
		head.Checksum += uint32(b)
	}
	message, _ := binary.Append(nil, binary.LittleEndian, head)
	_, _ = conn.Write(append(message, data...))
}

// Cut drops the connection and refuses new ones, as a phone does that has gone offline.
func (p *Phone) Cut() {
	p.With(func() {
		if p.cut = true; p.conn != nil {
			_ = p.conn.Close()
		}
	})
}

func (p *Phone) serve(conn net.Conn) {
	defer conn.Close()
	var cut bool
	if p.With(func() { p.conn, cut = conn, p.cut }); cut {
		return
	}
	unsent := map[uint32][]byte{} // by stream; each part waits for the server's OKAY
	for {
		var head packet
		if binary.Read(conn, binary.LittleEndian, &head) != nil {
			return
		}
		data := make([]byte, head.Length)
		if _, err := io.ReadFull(conn, data); err != nil {
			return
		}
		switch command, id := string(head.Command[:]), head.Arg0; {
		case command == "CNXN" && p.trusting:
			send(conn, "CNXN", 0x01000000, maxPayload, []byte("device::ro.product.name=loop;ro.product.model=Loop Phone;ro.product.device=loop;"))
		case command == "CNXN" || command == "AUTH" && head.Arg0 == 2: // a signature gets another token, and a key no answer
			send(conn, "AUTH", 1, 0, make([]byte, 20))
		case command == "OPEN":
			unsent[id] = p.shell(strings.TrimPrefix(strings.TrimRight(string(data), "\x00"), "exec:"))
			send(conn, "OKAY", id, id, nil)
			fallthrough
		case command == "OKAY":
			if rest := unsent[id]; len(rest) > 0 {
				n := min(len(rest), maxPayload)
				unsent[id] = rest[n:]
				send(conn, "WRTE", id, id, rest[:n])
			} else {
				delete(unsent, id)
				send(conn, "CLSE", id, id, nil)
			}
		}
	}
}
