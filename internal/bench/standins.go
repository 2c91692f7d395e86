package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reins/reins/internal/adbtest"
	"github.com/reins/reins/internal/modeltest"
	"github.com/reins/reins/vision"
)

// visionary stands in for visionary-server's account commands. It is signed in while its file is not empty.
const visionary = `#!/bin/sh
case $1 in
login) echo token >"$0.token" ;;
logout) : >"$0.token" ;;
status) if [ -s "$0.token" ]; then echo '{"authenticated": true}'; else echo '{"authenticated": false}'; exit 1; fi ;;
*) exit 2 ;;
esac
`

// standIns times the tools that need a phone or visionary-server. They get sessions of their own, since a phone
// adds to app_list's work, and the program takes the endpoint's place in deepseek_vision.
func (h house) standIns(ctx context.Context, model *modeltest.Server) error {
	program := filepath.Join(h.dir, "visionary-server")
	if err := os.WriteFile(program, []byte(visionary), 0o700); err != nil {
		return err
	}
	adb, err := adbtest.Run(h.dir)
	if err != nil {
		return err
	}
	defer adb.Stop()
	phone, err := adb.Connect(true)
	if err != nil {
		return err
	}
	h.home, h.apps, h.eyes = filepath.Join(h.dir, "stand-ins"), []string{"android:" + phone.Serial}, vision.BackendCLI
	h.env = append(slices.Clip(h.env), fmt.Sprint("ANDROID_ADB_SERVER_PORT=", adb.Port), "DEEPSEEK_VISIONARY_BIN="+program)
	login, logout := call{"deepseek_vision_login", object{}}, call{"deepseek_vision_logout", object{}}
	return h.time(ctx, []errand{
		{title: "`android_ui` tap by name", call: call{"android_ui", object{"action": "tap", "prompt": "Wi-Fi"}}, shows: "completed: 1"},
		{title: "`deepseek_vision_login`", before: []call{logout}, call: login, shows: "authenticated: true"},
		{title: "`deepseek_vision_logout`", before: []call{login}, call: logout, shows: "authenticated: false"},
	}, model)
}
