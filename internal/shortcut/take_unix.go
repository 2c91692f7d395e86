//go:build unix

package shortcut

import (
	"cmp"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

// Take has the running session run a command line, and prints the outcome. If it is not done, it has
// printed nothing, and nothing has run unless [Lost] says so.
func Take(args []string) (code int, done bool) {
	line := Line{Home: os.Getenv("REINS_HOME"), Session: cmp.Or(os.Getenv("REINS_SESSION"), "default"), Args: args}
	if config, err := os.UserConfigDir(); line.Home == "" && err == nil {
		line.Home = config + "/reins"
	}
	path := line.socket()
	if path == "" || AtTerminal() {
		return 0, false
	}
	socket := dial(path)
	if socket < 0 {
		return 0, false
	}
	conn := os.NewFile(uintptr(socket), path)
	defer conn.Close()
	line.Program = Program()
	if !greeted(socket) {
		return 0, false
	}
	_, _ = conn.WriteString(line.String()) // a failure shows as a missing answer

	interrupt, interrupted := make(chan os.Signal, 1), atomic.Bool{}
	signal.Notify(interrupt, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		if _, open := <-interrupt; open {
			signal.Stop(interrupt) // a second signal ends the process at once
			interrupted.Store(true)
			_ = syscall.Shutdown(socket, syscall.SHUT_WR)
		}
	}()
	answer, _ := io.ReadAll(conn)
	outcome, ok := parseOutcome(string(answer))
	if !ok {
		signal.Stop(interrupt)
		close(interrupt)
		lost = string(answer) != "\n"
		return Interrupted, interrupted.Load() && !lost
	}
	if outcome.Code != 0 && interrupted.Load() {
		outcome.Code = Interrupted
	}
	if _, err := os.Stdout.WriteString(outcome.Out); err != nil && outcome.Out != "" {
		outcome.Code, outcome.Err = cmp.Or(outcome.Code, 1), outcome.Err+"error: unavailable: "+err.Error()+"\n"
	}
	_, _ = os.Stderr.WriteString(outcome.Err)
	return outcome.Code, true
}

// socket is where the session that the line seems to name listens, or empty if that takes a real parser to tell.
func (l Line) socket() string {
	values := map[string]*string{"--home": &l.Home, "--session": &l.Session, "-s": &l.Session}
	mayBeValue := false
	for i := 0; i < len(l.Args) && l.Args[i] != "--"; i++ {
		name, value, joined := cut(l.Args[i], '=')
		into := values[name]
		switch {
		case into == nil:
			mayBeValue = !joined && name != "" && name[0] == '-' && name != "--json"
			continue
		case mayBeValue:
			return ""
		case !joined && i+1 < len(l.Args):
			i++
			value = l.Args[i]
		}
		*into = value
	}
	if _, _, nested := cut(l.Session, '/'); nested || l.Home == "" || l.Home[0] != '/' {
		return ""
	}
	return l.Home + "/run/" + l.Session + ".sock"
}

// dial returns a connected socket, or -1.
func dial(path string) int {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return -1
	}
	if syscall.Connect(socket, &syscall.SockaddrUnix{Name: path}) != nil {
		_ = syscall.Close(socket)
		return -1
	}
	return socket
}

// greeted reads the session's greeting. One that is slow to come is for the full client to wait for and explain.
func greeted(socket int) bool {
	wait := func(seconds int64) bool {
		limit := syscall.NsecToTimeval(seconds * 1e9)
		return syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &limit) == nil
	}
	var part [4096]byte
	for wait(1) {
		n, _ := syscall.Read(socket, part[:])
		if n <= 0 {
			break
		}
		if part[n-1] == '\n' {
			return wait(0)
		}
	}
	return false
}
