package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	library "github.com/reins/reins"
	"github.com/reins/reins/adapters/toolset"
	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/internal/dshtest"
	"github.com/reins/reins/vision"
)

//go:embed doors.mjs
var doorPlugin []byte

var doorNames = []string{"Go", "stdio", "HTTP", "CLI", "DSH"}

// A caller makes one call through some interface.
type caller func(context.Context, call) (reply, error)

// A house is one set-up of Reins, which each interface gets a session of.
type house struct {
	*bench
	home string
	apps []string
	env  []string
	eyes vision.Backend // named, so that a visionary-server on the PATH is sent no picture
}

func (h house) flags() []string {
	flags := []string{"--cdp", h.endpoint, "--allow-site", "127.0.0.1", "--allow-path", filepath.Join(h.dir, "given"), "--vision-backend", string(h.eyes)}
	for _, app := range h.apps {
		flags = append(flags, "--allow-app", app)
	}
	return flags
}

func (h house) command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.reins, slices.Concat(args, h.flags(), []string{"--home", h.home, "--port", strconv.Itoa(h.port)})...)
	cmd.Env = append(os.Environ(), h.env...)
	return cmd
}

func (h house) open(ctx context.Context, door string) (_ caller, stop func(), _ error) {
	switch door {
	case "Go":
		return h.inProcess()
	case "stdio":
		c, err := startClient(ctx, h.command("mcp"), filepath.Join(h.dir, "door.log"))
		return c.call, c.close, err
	case "HTTP":
		callers, stop, err := startHTTP(h.command("mcp"), "token-of-the-bench")
		return append(callers, nil)[0], stop, err
	case "CLI":
		return func(_ context.Context, c call) (reply, error) {
			arguments, _ := json.Marshal(c.arguments)
			cmd := h.command("call", c.tool)
			cmd.Stdin = bytes.NewReader(arguments)
			return runTimed(cmd)
		}, func() { _ = h.command("stop").Run() }, nil
	}
	return h.inHarness()
}

// inProcess changes this process's environment, so no suite may follow it.
func (h house) inProcess() (_ caller, stop func(), _ error) {
	for _, variable := range h.env {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value)
	}
	r := library.New(library.Options{
		Home: h.home, Browser: browser.Options{Endpoint: h.endpoint}, Eyes: vision.EyesOptions{Backend: h.eyes},
		Approval: approval.Options{Sites: []string{"127.0.0.1"}, Paths: []string{filepath.Join(h.dir, "given")}, Apps: h.apps},
	})
	session, err := r.Session("bench")
	catalogue, _ := toolset.Catalogue()
	tools := toolset.New(session, catalogue)
	return func(ctx context.Context, c call) (reply, error) {
		arguments, _ := json.Marshal(c.arguments)
		began := time.Now()
		result := tools.Call(ctx, c.tool, arguments)
		return checked(result.Text, time.Since(began))
	}, func() { _ = r.Close() }, err
}

func checked(text string, took time.Duration) (reply, error) {
	if strings.Contains("\n"+text, "\nerror: ") {
		return reply{}, fmt.Errorf("%.300s", text)
	}
	return reply{text: text, calls: 1, took: took}, nil
}

// inHarness hands calls to a tool that stays running in a conversation of the real Harness.
func (h house) inHarness() (_ caller, stop func(), _ error) {
	dir := h.home + "-harness"
	plugin := filepath.Join(dir, "doors.mjs")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(plugin, doorPlugin, 0o600)); err != nil {
		return nil, nil, err
	}
	harness, err := dshtest.Install(dir, "web", dshtest.Options{Config: object{"home": h.home, "args": h.flags()}, Env: h.env, Plugins: []string{plugin}, Sees: true})
	if err != nil {
		return nil, nil, err
	}
	type answer struct {
		Text string
		MS   float64
	}
	calls, answers := make(chan call), make(chan answer, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var last answer
		if json.NewDecoder(r.Body).Decode(&last) == nil {
			answers <- last
		}
		if next, more := <-calls; more {
			_ = json.NewEncoder(w).Encode(next.params())
		}
	}))
	web, err := harness.Serve()
	if err != nil {
		return nil, nil, err
	}
	const prompt = "take the calls"
	web.Model.Script(prompt, dshtest.Call("take_calls", object{"url": server.URL}))
	session, err := web.Conversation()
	if err == nil {
		err = web.Prompt(session, prompt)
	}
	return func(ctx context.Context, c call) (reply, error) {
			ctx, cancel := context.WithTimeout(ctx, callTimeout)
			defer cancel()
			for sending := calls; ; sending = nil {
				select {
				case sending <- c:
				case a := <-answers:
					return checked(a.Text, time.Duration(a.MS*float64(time.Millisecond)))
				case <-ctx.Done():
					return reply{}, ctx.Err()
				}
			}
		}, func() {
			close(calls)
			web.Stop()
			server.Close()
			harness.Model.Close()
		}, err
}
