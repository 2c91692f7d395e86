package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// chromium is the one browser of a run, with the benchmark's own connection to it. That connection
// prepares and checks pages without any of the code under test, and subscribes to no events.
type chromium struct {
	endpoint string
	version  string
	cmd      *exec.Cmd
	conn     *websocket.Conn
	lastID   int
}

func launchChromium(ctx context.Context, binary, profile string) (*chromium, error) {
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--window-size=1280,800", "--remote-debugging-port=0", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	c := &chromium{cmd: exec.Command(binary, append(args, "about:blank")...)}
	stderr, err := c.cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := c.cmd.Start(); err != nil {
		return nil, fmt.Errorf("start the browser (see -chromium): %w", err)
	}
	if err := c.connect(ctx, stderr); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *chromium) connect(ctx context.Context, stderr io.Reader) (err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = c.cmd.Process.Kill() })()

	var log strings.Builder
	for lines := bufio.NewScanner(stderr); c.endpoint == "" && lines.Scan(); {
		fmt.Fprintln(&log, lines.Text())
		_, c.endpoint, _ = strings.Cut(lines.Text(), "DevTools listening on ")
	}
	if c.endpoint == "" {
		return fmt.Errorf("the browser did not start:\n%s", &log)
	}
	go func() { _, _ = io.Copy(io.Discard, stderr) }()
	return c.dial(ctx)
}

func (c *chromium) dial(ctx context.Context) (err error) {
	//nolint:bodyclose // the library owns the handshake's body
	if c.conn, _, err = websocket.Dial(ctx, c.endpoint, nil); err != nil {
		return err
	}
	c.conn.SetReadLimit(-1)
	var version struct{ Product string }
	err = c.call(ctx, "", "Browser.getVersion", object{}, &version)
	c.version = version.Product
	return err
}

// call sends one DevTools command, to the browser if session is empty. The result may be nil.
func (c *chromium) call(ctx context.Context, session, method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	c.lastID++
	request := object{"id": c.lastID, "method": method, "params": params}
	if session != "" {
		request["sessionId"] = session
	}
	if err := wsjson.Write(ctx, c.conn, request); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	for {
		var response response
		if err := wsjson.Read(ctx, c.conn, &response); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		if response.answers(c.lastID) {
			return response.decode(method, result)
		}
	}
}

type target struct{ TargetID, Type, URL string }

func (c *chromium) pages(ctx context.Context) ([]target, error) {
	var found struct{ TargetInfos []target }
	err := c.call(ctx, "", "Target.getTargets", object{"filter": []object{{"type": "page"}}}, &found)
	return found.TargetInfos, err
}

// reset leaves one blank tab, so that no server pays for attaching to what another left behind.
func (c *chromium) reset(ctx context.Context) error {
	old, err := c.pages(ctx)
	if err != nil {
		return err
	}
	err = c.call(ctx, "", "Target.createTarget", object{"url": "about:blank"}, nil)
	for _, page := range old {
		err = errors.Join(err, c.call(ctx, "", "Target.closeTarget", object{"targetId": page.TargetID}, nil))
	}
	if err != nil {
		return err
	}
	return poll(ctx, "the old tabs to close", func() bool {
		pages, err := c.pages(ctx)
		return err == nil && len(pages) == 1
	})
}

func (c *chromium) close() {
	if c.conn != nil {
		_ = c.call(context.Background(), "", "Browser.close", object{}, nil)
		_ = c.conn.CloseNow()
	}
	awaitExit(c.cmd)
}
