package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/reins/reins"
	"github.com/reins/reins/adapters/toolset"
	"github.com/reins/reins/approval"
	"github.com/reins/reins/browser"
	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/localfile"
	"github.com/reins/reins/vision"
)

// settings are the flags that hold for a session's whole life. Each JSON name is the flag's.
type settings struct {
	Headless    bool     `json:"headless"`
	Browser     string   `json:"browser"`
	BrowserArgs []string `json:"browser-arg"`
	Profile     string   `json:"profile"`
	CDP         string   `json:"cdp"`
	CDPHeaders  []string `json:"cdp-header"`
	Extension   bool     `json:"extension"`
	Port        int      `json:"port"`
	Timeout     duration `json:"timeout"`
	Idle        duration `json:"idle"`
	Driver      string   `json:"driver"`
	Tools       []string `json:"tools"`
	Paths       []string `json:"allow-path"`
	Sites       []string `json:"allow-site"`
	Apps        []string `json:"allow-app"`
	Foreground  bool     `json:"allow-foreground"`
	Eval        bool     `json:"allow-eval"`

	VisionContext string   `json:"vision-context"`
	VisionBackend string   `json:"vision-backend"`
	VisionBinary  string   `json:"vision-binary"`
	VisionTimeout duration `json:"vision-timeout"`
}

func (s *settings) bind(flags *pflag.FlagSet) {
	s.Timeout, s.Idle = duration(15*time.Second), duration(30*time.Minute)
	flags.BoolVar(&s.Headless, "headless", false, "show no browser window")
	flags.StringVar(&s.Browser, "browser", "", "launch the browser at this `path` (default: the installed Chrome, Edge or Chromium)")
	flags.StringArrayVar(&s.BrowserArgs, "browser-arg", nil, "pass a `switch` to the browser (repeats)")
	flags.StringVar(&s.Profile, "profile", "", "keep the browser's profile in this `directory`")
	flags.StringVar(&s.CDP, "cdp", "", "attach to a running browser at this `URL` or port")
	flags.StringArrayVar(&s.CDPHeaders, "cdp-header", nil, "send a `header`, as \"Name: value\", to the --cdp endpoint (repeats)")
	flags.BoolVar(&s.Extension, "extension", false, "open new tabs in your own browser, through the paired extension")
	flags.IntVar(&s.Port, "port", 0, fmt.Sprintf("listen for the extension and the manager from this loopback `port` up (default $REINS_PORT, else %d)", extension.FirstPort))
	flags.Var(&s.Timeout, "timeout", "the bound on each read, capture and step")
	flags.Var(&s.Idle, "idle", "end a command-line session after this long without a command")
	flags.StringVar(&s.Driver, "driver", "", "reach windows through the driver of this `name`: native, cua (default: cua on macOS, else native)")
	flags.StringSliceVar(&s.Tools, "tools", nil, "offer only these tool `groups`: browser, desktop, connectors, vision (default: those that can work here)")
	flags.StringArrayVar(&s.Paths, "allow-path", nil, "let the agent upload or open this `file`, or those under this directory (repeats)")
	flags.StringArrayVar(&s.Sites, "allow-site", nil, "in a browser with your logins, let the agent use this `host` and its subdomains, or * (repeats)")
	flags.StringArrayVar(&s.Apps, "allow-app", nil, "let the agent read and operate the windows of this `executable`, or the whole screen (repeats)")
	flags.BoolVar(&s.Foreground, "allow-foreground", false, "let the agent use the real mouse and keyboard in the apps that it has")
	flags.BoolVar(&s.Eval, "allow-eval", false, "let the agent run scripts in pages")
	flags.StringVar(&s.VisionContext, "vision-context", "", "add this `text`, such as an app's conventions, when the vision model plans")
	flags.StringVar(&s.VisionBackend, "vision-backend", "", "send questions about images here, by `name`: cli, endpoint (default: cli if it is installed)")
	flags.StringVar(&s.VisionBinary, "vision-binary", "", "the `path` of visionary-server (default $DEEPSEEK_VISIONARY_BIN, else on the PATH)")
	flags.Var(&s.VisionTimeout, "vision-timeout", "the bound on a question to visionary-server (default 5m)")
}

// normalize makes the settings mean the same from any directory, and equal where only their order differs.
func (s *settings) normalize() {
	s.Profile, s.VisionBinary = absolute(s.Profile), absolute(s.VisionBinary)
	s.Browser, s.Paths = program(s.Browser), absolutes(s.Paths)
	s.order()
}

func (s *settings) order() {
	for _, set := range []*[]string{&s.Tools, &s.Paths, &s.Sites, &s.Apps, &s.CDPHeaders} {
		slices.Sort(*set)
		*set = slices.Compact(*set)
	}
}

func (s *settings) options(home string) (reins.Options, error) {
	header := http.Header{}
	for _, line := range s.CDPHeaders {
		name, value, ok := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return reins.Options{}, invalid(`--cdp-header: write it as "Name: value"`)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	switch {
	case s.Driver != "" && s.Driver != "cua" && (s.Driver != "native" || runtime.GOOS == "darwin"):
		return reins.Options{}, invalid("--driver is cua, or native on Linux and Windows")
	case s.CDP == "" && len(header) > 0:
		return reins.Options{}, invalid("--cdp-header goes only with --cdp; give the endpoint too")
	case s.CDP != "" && (s.Browser != "" || s.Profile != ""):
		return reins.Options{}, invalid("--cdp attaches to a running browser, and --browser and --profile launch one; choose one way")
	case s.Extension && (s.CDP != "" || s.Browser != "" || s.Profile != ""):
		return reins.Options{}, invalid("--extension uses your own browser, and --cdp, --browser and --profile name another; choose one way")
	}
	return reins.Options{
		Home: home, Cua: s.Driver == "cua",
		Browser: browser.Options{
			Path: s.Browser, Args: s.BrowserArgs, Headless: s.Headless, Profile: s.Profile,
			Endpoint: s.CDP, Header: header, Timeout: time.Duration(s.Timeout), OpenInRelay: s.Extension,
		},
		Vision: vision.Options{Context: s.VisionContext}, Eyes: s.eyes(),
		Approval: approval.Options{Sites: s.Sites, Paths: s.Paths, Apps: s.Apps, Foreground: s.Foreground, Eval: s.Eval},
	}, nil
}

func (s *settings) eyes() vision.EyesOptions {
	return vision.EyesOptions{Backend: vision.Backend(s.VisionBackend), Binary: s.VisionBinary, Timeout: time.Duration(s.VisionTimeout)}
}

func (s *settings) catalogue() ([]toolset.Tool, error) {
	if len(s.Tools) == 0 {
		return toolset.Catalogue(toolset.Usable(reins.Options{Cua: s.Driver == "cua", Eyes: s.eyes()})...)
	}
	return toolset.Catalogue(s.Tools...)
}

// firstPort is where the range of loopback ports begins.
func (s *settings) firstPort() (port int, err error) {
	if text := os.Getenv("REINS_PORT"); s.Port == 0 && text != "" {
		port, err = strconv.Atoi(text)
	}
	if port = cmp.Or(s.Port, port, extension.FirstPort); err != nil || port < 1 || port > math.MaxUint16 {
		return 0, invalid("--port or $REINS_PORT is not a port; give one from 1 to 65535")
	}
	return port, nil
}

// conflicts names the flags that were given, and that a running session has with another value.
func (s *settings) conflicts(flags *pflag.FlagSet, running json.RawMessage) (names []string, err error) {
	var session settings
	if err := json.Unmarshal(running, &session); err != nil {
		return nil, err
	}
	for field, ours := range reflect.ValueOf(*s).Fields() {
		name, theirs := field.Tag.Get("json"), reflect.ValueOf(session).FieldByIndex(field.Index)
		if flags.Changed(name) && !reflect.DeepEqual(ours.Interface(), theirs.Interface()) {
			names = append(names, "--"+name)
		}
	}
	return names, nil
}

// absolute resolves a path against this command's directory, which the session's process does not share.
func absolute(path string) string {
	if whole, err := filepath.Abs(localfile.Expand(path)); err == nil && strings.TrimSpace(path) != "" {
		return whole
	}
	return path
}

// program leaves a bare name to be found on the PATH.
func program(path string) string {
	if filepath.Base(path) == path {
		return path
	}
	return absolute(path)
}

func absolutes(paths []string) (whole []string) {
	for _, path := range paths {
		whole = append(whole, absolute(path))
	}
	return whole
}
