// Package scratch makes private temporary directories that do not pile up when their owner is killed.
package scratch

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	prefix   = "reins-scratch-"
	lockName = "reins.lock"
)

// Dir is a temporary directory, locked for as long as its owner lives.
type Dir struct {
	Path string
	lock *flock.Flock
}

// New makes a directory, and removes those whose owners have died.
func New(purpose string) (*Dir, error) {
	sweep()
	path, err := os.MkdirTemp("", prefix+purpose+"-")
	if err != nil {
		return nil, err
	}
	// The lock file comes before its marker, so a sweep never finds a live directory unlocked.
	d := &Dir{Path: path, lock: flock.New(filepath.Join(path, lockName))}
	if err = d.lock.Lock(); err == nil {
		err = os.WriteFile(filepath.Join(path, lockName+"ed"), nil, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, d.Remove())
	}
	return d, nil
}

// Remove deletes the directory. It does nothing for nil.
func (d *Dir) Remove() error {
	if d == nil {
		return nil
	}
	_ = d.lock.Unlock()
	// A process that was just killed may finish one more write.
	if os.RemoveAll(d.Path) == nil {
		return nil
	}
	return os.RemoveAll(d.Path)
}

func sweep() {
	markers, _ := filepath.Glob(filepath.Join(os.TempDir(), prefix+"*", lockName+"ed"))
	for _, marker := range markers {
		d := &Dir{Path: filepath.Dir(marker)}
		d.lock = flock.New(filepath.Join(d.Path, lockName), flock.SetFlag(os.O_RDONLY))
		if free, _ := d.lock.TryLock(); free {
			_ = d.Remove()
		}
	}
}
