// Package instances is how the running processes of one state directory find each other.
package instances

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

const version = 1

// Instance is a process that listens on a loopback port.
type Instance struct {
	Version int    `json:"version"`
	ID      string `json:"id"` // tells it from an earlier one on the same port
	Port    int    `json:"port"`
	Secret  string `json:"secret"` // whoever has it can approve
}

// Registry is a private directory with a file for each instance, and a lock that lasts as long as its process.
type Registry string

// In returns the registry of a state directory.
func In(home string) Registry { return Registry(filepath.Join(home, "instances")) }

func (r Registry) file(port int, extension string) string {
	return filepath.Join(string(r), strconv.Itoa(port)+extension)
}

// Join registers the caller, who must hold the port until leave has returned.
func (r Registry) Join(port int) (self Instance, leave func() error, err error) {
	if err := os.MkdirAll(string(r), 0o700); err != nil {
		return self, nil, err
	}
	self = Instance{Version: version, ID: rand.Text(), Port: port, Secret: rand.Text()}
	data, _ := json.Marshal(self) // strings and numbers always encode
	path, draft, lock := r.file(port, ".json"), r.file(port, ".new"), flock.New(r.file(port, ".lock"))
	// The file comes before the lock, so that a dead process's file is never taken for this one's.
	if err = os.WriteFile(draft, data, 0o600); err == nil {
		err = os.Rename(draft, path)
	}
	if err == nil {
		err = lock.Lock()
	}
	return self, func() error {
		err := errors.Join(os.RemoveAll(path), lock.Close())
		_ = os.Remove(lock.Path()) // Windows refuses while another process looks at it
		return err
	}, err
}

// Has reports whether a living instance holds a port.
func (r Registry) Has(port int) bool {
	lock := flock.New(r.file(port, ".lock"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// List returns the living instances. A port that a dead one had may be a stranger's now, and is left out.
func (r Registry) List() (living []Instance) {
	files, _ := os.ReadDir(string(r))
	for _, file := range files {
		port, err := strconv.Atoi(strings.TrimSuffix(file.Name(), ".json"))
		if err != nil || !r.Has(port) {
			continue
		}
		var instance Instance
		if data, _ := os.ReadFile(r.file(port, ".json")); json.Unmarshal(data, &instance) == nil && instance.Version == version {
			living = append(living, instance)
		}
	}
	return living
}
