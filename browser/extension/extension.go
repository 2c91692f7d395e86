// Package extension reaches the person's own browser through the Reins extension for Chrome and Edge.
//
// [Write] saves the extension for the person to load. It looks for a [Server] on a range of loopback
// ports, is paired once, and then connects to every process that shares the pairing. A [Relay] is one
// conversation's view of it: a browser that holds only the tabs given to that conversation.
package extension

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/reins/reins/internal/fault"
)

// The extension looks for servers on Ports loopback ports, by default from FirstPort up.
const (
	FirstPort = 43187
	Ports     = 32
)

// ID is the extension's id in every browser. It follows from the key in the manifest.
const ID = "lijkiccagkkafgnfamgpdalejbccgefh"

//go:embed all:unpacked
var unpacked embed.FS

// Write saves the unpacked extension in dir, replacing an earlier copy. Zero means [FirstPort].
func Write(dir string, firstPort int) error {
	if firstPort == 0 {
		firstPort = FirstPort
	}
	if last := math.MaxUint16 - Ports + 1; firstPort < 1 || firstPort > last {
		return fault.New(fault.InvalidArgument, "%d cannot be the first port; give one from 1 to %d", firstPort, last)
	}
	files, err := fs.Sub(unpacked, "unpacked")
	if err != nil {
		return err
	}
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(path, 0o700)
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if name == "worker/ports.js" {
			content = bytes.Replace(content, []byte(strconv.Itoa(FirstPort)), []byte(strconv.Itoa(firstPort)), 1)
		}
		return os.WriteFile(path, content, 0o600)
	})
	if err != nil {
		return fmt.Errorf("the extension cannot be written: %w", err)
	}
	return nil
}
