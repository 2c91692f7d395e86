package browsertest

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"
)

// Offline is the switch that keeps a browser away from every host but this one.
const Offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

// Chromium is a running browser with a debugging port.
type Chromium struct {
	Process *process.Process
	Command string // its command line
	Profile string
	Port    string
	Socket  string // the ws:// URL
}

// Marked returns the switches that give a browser a debugging port, and let [Find] tell it from others.
func Marked(mark string) []string {
	return []string{Offline, "--remote-debugging-port=0", "--test-mark=" + mark}
}

var profileSwitch = regexp.MustCompile(`--user-data-dir=(\S+)`)

// Find waits for the debugging port of the browser that this process started with [Marked].
func Find(mark string) (*Chromium, error) {
	var c *Chromium
	if !Poll(func() bool { c = find(mark); return c != nil }) {
		return nil, errors.New("the browser opened no debugging port")
	}
	return c, nil
}

func find(mark string) *Chromium {
	for _, p := range Descendants(os.Getpid()) {
		command, _ := p.Cmdline()
		profile := profileSwitch.FindStringSubmatch(command)
		if profile == nil || !strings.Contains(command, "--test-mark="+mark) || strings.Contains(command, "--type=") {
			continue
		}
		active, _ := os.ReadFile(filepath.Join(profile[1], "DevToolsActivePort"))
		if port, path, ok := strings.Cut(string(active), "\n"); ok {
			return &Chromium{Process: p, Command: command, Profile: profile[1], Port: port, Socket: "ws://127.0.0.1:" + port + path}
		}
	}
	return nil
}

// Descendants lists the processes under one, parents first.
func Descendants(pid int) []*process.Process {
	children := map[int32][]int32{}
	pids, _ := process.Pids()
	for _, id := range pids {
		if parent, err := (&process.Process{Pid: id}).Ppid(); err == nil {
			children[parent] = append(children[parent], id)
		}
	}
	var found []*process.Process
	for queue := children[int32(pid)]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if p, err := process.NewProcess(queue[0]); err == nil {
			found = append(found, p)
		}
	}
	return found
}

// Family is the browser's process and all under it.
func (c *Chromium) Family() []*process.Process {
	return append(Descendants(int(c.Process.Pid)), c.Process)
}

// Running reports whether a process still runs. A zombie does not: a container may have nobody to reap it.
func Running(p *process.Process) bool {
	running, _ := p.IsRunning()
	status, err := p.Status()
	return running && err == nil && !slices.Contains(status, process.Zombie)
}

// AwaitExit waits for all the processes to end.
func AwaitExit(t testing.TB, processes []*process.Process) {
	t.Helper()
	Until(t, "the browser's processes to end", func() bool { return !slices.ContainsFunc(processes, Running) })
}

// TempDir is [testing.T.TempDir] with a short name, since Chromium puts a Unix socket under it.
func TempDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "bt") //nolint:usetesting // the name must be short
	require.NoError(t, err)
	t.Cleanup(func() { Poll(func() bool { return os.RemoveAll(dir) == nil }) })
	return dir
}

// Start runs Chromium as a person would, with its default throttling, until the test ends.
// It shows a window on display, or is headless if that is empty.
func Start(t testing.TB, display string) *Chromium {
	t.Helper()
	c, stop, err := Run(TempDir(t), display)
	require.NoError(t, err)
	t.Cleanup(stop)
	return c
}

// Run is [Start] for a browser that ends when stop is called. Its profile and temporary files go in dir.
func Run(dir, display string, args ...string) (_ *Chromium, stop func(), _ error) {
	mark, profile := filepath.Base(dir), filepath.Join(dir, "profile")
	_ = os.Remove(filepath.Join(profile, "DevToolsActivePort")) // of an earlier run
	cmd := exec.Command("chromium", append(Marked(mark), "--user-data-dir="+profile, "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu",
		"--disable-dev-shm-usage", "--password-store=basic", "--window-size=1280,800")...)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	if display == "" {
		cmd.Args = append(cmd.Args, "--headless")
	}
	cmd.Args = append(append(cmd.Args, args...), "about:blank")
	cmd.Env = append(os.Environ(), "DISPLAY="+display, "WAYLAND_DISPLAY=", "TMPDIR="+dir)
	if err := cmd.Start(); err != nil {
		return nil, nil, fmt.Errorf("the tests need Debian's chromium: %w", err)
	}
	stop = sync.OnceFunc(func() {
		family := Descendants(cmd.Process.Pid)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		for _, p := range family {
			if Running(p) {
				_ = p.Kill()
			}
		}
		Poll(func() bool { return !slices.ContainsFunc(family, Running) })
	})
	c, err := Find(mark)
	if err != nil {
		stop()
	}
	return c, stop, err
}

// Display runs a virtual X server until the test ends, and returns its name.
func Display(t testing.TB) string {
	t.Helper()
	name, stop, err := RunDisplay()
	require.NoError(t, err)
	t.Cleanup(stop)
	return name
}

// RunDisplay is [Display] for a server that ends when stop is called.
func RunDisplay() (name string, stop func(), _ error) {
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, fmt.Errorf("the tests need Debian's xvfb: %w", err)
	}
	stop = func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = cmd.Wait()
	}
	var number int
	if _, err = fmt.Fscanln(bufio.NewReader(out), &number); err != nil {
		stop()
	}
	return fmt.Sprintf(":%d", number), stop, err
}
