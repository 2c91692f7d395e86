package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reins/reins/connectors"
	"github.com/reins/reins/internal/desktoptest"
	"github.com/reins/reins/internal/mcptest"
	"github.com/reins/reins/internal/modeltest"
	"github.com/reins/reins/vision"
)

// An errand is one call, to be timed through each interface.
type errand struct {
	title  string
	page   string // to load first
	before []call // untimed, before each sample
	call
	shows string
}

// errands use pages that no other row has.
func errands(site, given string) (all []errand) {
	add := func(title, page, shows, tool string, arguments object, before ...call) {
		all = append(all, errand{"`" + tool + "` " + title, page, before, call{tool, arguments}, shows})
	}
	named := func(role, name string) object { return object{"role": role, "name": name} }
	step := func(step object) object { return object{"steps": []object{step}} }
	const fields = "/bench/fields.html"
	read := call{"browser_read", object{}}

	add("list", fields, "tabs: 1", "browser_tabs", object{})
	for _, page := range [][4]string{
		{"small", "/postgres/tutorial-views.html", "Views", "Making liberal use"},
		{"large", "/python/library/os.html", "operating system", "GRND_RANDOM"},
		{"tenfold", "/python/genindex-all.html", "Index", "zscore"},
	} {
		add(page[0], page[1], page[2], "browser_read", object{})
		add(page[0]+", by query", "", page[3], "browser_read", object{"query": page[3]})
		add("scroll, "+page[0], "", "completed: 1", "browser_act", step(object{"op": "scroll", "amount": 600}), read)
		add(page[0], "", "tab: ", "browser_capture", object{})
	}
	add("navigate", "", "Views", "browser_act", step(object{"op": "navigate", "value": site + "/postgres/tutorial-views.html"}))
	add("click", fields, "Sent", "browser_act", step(object{"op": "click", "element": named("button", "Send")}), read)
	add("console", "", "sent", "browser_inspect", object{"kind": "console"})
	add("tap by name", "", "completed", "web_ui", object{"action": "tap", "prompt": "the Send button"})
	add("yes or no", "", "value: false", "web_ui", object{"action": "boolean", "prompt": "the page is crimson"})
	for _, size := range []string{"1 kB", "100 MB"} {
		add(size, "", size, "browser_upload", object{"selector": "input", "files": []string{filepath.Join(given, size)}}, read)
	}
	window := func(app string) call { return call{"app_desktop", object{"app": app, "refresh": true}} }
	for _, size := range []int{20, 2000, 20_000} {
		text := strings.Repeat("Twenty characters.\n ", size/20)
		add(fmt.Sprintf("fill, %d characters", size), "", "Twenty", "browser_act", step(object{"op": "fill", "selector": "textarea", "value": text}), read)
		add(fmt.Sprintf("%d characters", size), "", "effect: confirmed", "app_type", object{"app": "mousepad", "element": named("textbox", ""), "text": text, "mode": "value"},
			window("mousepad"), call{"app_type", object{"app": "mousepad", "element": named("textbox", ""), "text": "-", "mode": "value"}}, window("mousepad"))
	}
	add("start", "", "toolbar", "browser_annotate", object{"action": "start"}, call{"browser_annotate", object{"action": "stop"}})

	add("windows", "", "mousepad", "app_list", object{})
	add("installed", "", "Mousepad", "app_list", object{"installed": true})
	add("", "", "memory", "system_profile", object{})
	add("focus", "", "mousepad", "app_manage", object{"action": "focus", "app": "mousepad"})
	add("small", "", "textbox", "app_desktop", window("mousepad").arguments)
	add("large", "", "Run", "app_desktop", window("gtk3-demo").arguments)
	add("click", "", "completed: 1", "app_mouse", object{"app": "gtk3-demo", "steps": []object{{"op": "click", "element": named("tab", "Info")}}}, window("gtk3-demo"))

	add("", "", "everything", "app_discover", object{"app": "mousepad"})
	add("again", "", "connection: ", "app_connect", object{"app": "mousepad", "connector": "everything"})
	for _, size := range []int{20, 1_000_000} {
		add(fmt.Sprintf("%d bytes", size), "", "Echo: xx", "app_call", object{"connection": "everything", "tool": "echo", "arguments": object{"message": strings.Repeat("x", size)}})
	}
	for _, size := range pictureSizes {
		add(size, "", "pass", "deepseek_vision", object{"image": filepath.Join(given, size+".png"), "prompt": "Is it crimson?"})
	}
	add("", "", "endpoint", "deepseek_vision_status", object{})
	return all
}

var pictureSizes = []string{"640x480", "4000x3000"}

func writeGiven(dir string) error {
	err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "1 kB"), make([]byte, 1e3), 0o600), os.WriteFile(filepath.Join(dir, "100 MB"), make([]byte, 1e8), 0o600))
	for _, size := range pictureSizes {
		var corner image.Point
		var data bytes.Buffer
		_, _ = fmt.Sscanf(size, "%dx%d", &corner.X, &corner.Y)
		err = errors.Join(err, png.Encode(&data, image.NewRGBA(image.Rectangle{Max: corner})), os.WriteFile(filepath.Join(dir, size+".png"), data.Bytes(), 0o600))
	}
	return err
}

// interfaces times the same calls through the Go API, MCP on stdio and HTTP, the CLI and the Harness plugin.
func (b *bench) interfaces(ctx context.Context) error {
	if !b.wants("interfaces") {
		return nil
	}
	desk, err := desktoptest.Run("1920x1080")
	if err != nil {
		return err
	}
	defer desk.Stop()
	model := modeltest.Start(answerByColour)
	defer model.Close()
	h := house{bench: b, home: filepath.Join(b.dir, "house"), apps: []string{"mousepad", "gtk3-demo"}, eyes: vision.BackendEndpoint}
	h.env = append(append(desk.Env(), model.Env(modelFamily)...), "REINS_REGISTRY_URL="+b.site.URL, "ANDROID_ADB_SERVER_PORT=0")
	everything, err := mcptest.Script(mcptest.Everything)
	given := filepath.Join(b.dir, "given")
	if err := errors.Join(err, b.browser.reset(ctx), writeGiven(given), desk.Launch(desk.Command("mousepad")), desk.Launch(desk.Command("gtk3-demo")),
		connectors.NewHub(connectors.Options{Dir: filepath.Join(h.home, "connectors")}).Save(connectors.Form{
			Connector: connectors.Connector{ID: "everything", Command: "node", Args: []string{everything}}, Apps: []string{"mousepad"},
		})); err != nil {
		return err
	}
	if err := h.time(ctx, errands(b.site.URL, given), model); err != nil {
		return err
	}
	return h.standIns(ctx, model)
}

// time adds a row for each errand, from a new session of each interface.
func (h house) time(ctx context.Context, errands []errand, model *modeltest.Server) error {
	callers, tabs := map[string]caller{}, map[string]*tab{}
	for _, door := range doorNames {
		ask, stop, err := h.open(ctx, door)
		if err != nil {
			return fmt.Errorf("%s: %w", door, err)
		}
		defer stop()
		url := h.site.urlOf("fields") + "?" + filepath.Base(h.home) + door
		if _, err = ask(ctx, call{"browser_tabs", object{"action": "open", "url": url}}); err == nil {
			tabs[door], err = h.browser.tabAt(ctx, url)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", door, err)
		}
		callers[door] = ask
	}
	for _, e := range errands {
		row := h.doors.add(strings.TrimSpace(e.title), "ms", goal{})
		for _, door := range doorNames {
			err := tabs[door].front(ctx)
			if err == nil && e.page != "" {
				err = tabs[door].load(ctx, h.site.URL+e.page)
			}
			if err != nil {
				return err
			}
			for n := range 1 + cmp.Or(h.samples, 5) {
				if r, err := e.run(ctx, callers[door], model); n > 0 || err != nil {
					row.time(door)(r, err)
				}
			}
		}
	}
	return nil
}

// run leaves the model server's time out.
func (e errand) run(ctx context.Context, ask caller, model *modeltest.Server) (reply, error) {
	for _, c := range e.before {
		if _, err := ask(ctx, c); err != nil {
			return reply{}, err
		}
	}
	time.Sleep(40 * time.Millisecond) // for the page or app to come to rest
	r, err := ask(ctx, e.call)
	if err == nil && !r.shows(e.shows) {
		err = fmt.Errorf("the reply lacks %q: %.300q", e.shows, r.text)
	}
	_, busy := model.Drain()
	r.took -= busy
	return r, err
}
