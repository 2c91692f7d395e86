package retention

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/wait"
)

// Limits bound the claimed files of all the sessions of a state directory together.
type Limits struct {
	Age   time.Duration
	Bytes int64
	Files int
	// Grace is how long a file stays after a session was told about it, even past the other limits.
	Grace time.Duration
}

// Default returns the limits that docs/limits.md states.
func Default() Limits {
	return Limits{Age: 7 * 24 * time.Hour, Bytes: 2 << 30, Files: 10_000, Grace: time.Hour}
}

// Watch sweeps in the background, now and at intervals, unless another session or process has just done so.
// The function that it returns ends that, and waits.
func (l Limits) Watch(home string, interval time.Duration) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			if last, err := os.Stat(stampOf(home)); err != nil || time.Since(last.ModTime()).Abs() >= interval {
				l.Sweep(ctx, home)
			}
			_ = wait.Sleep(ctx, interval)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// stampOf is the file whose time is that of the last whole sweep.
func stampOf(home string) string { return filepath.Join(home, filesDir, claimsDir, "swept") }

// claimed is a file with its claim.
type claimed struct {
	path, claim string
	file        fs.FileInfo // nil if it has gone
	used        time.Time
}

func inspect(path string) (c claimed, ok bool) {
	c = claimed{path: path, claim: claimOf(path)}
	claim, err := os.Lstat(c.claim)
	if err != nil {
		return c, false
	}
	c.used = claim.ModTime()
	if c.file, _ = os.Lstat(path); c.file != nil && c.file.ModTime().After(c.used) {
		c.used = c.file.ModTime()
	}
	return c, true
}

// Sweep keeps the files that fit the limits, the last used first, and removes the rest. It leaves the work
// to a sweep that is under way, and what it cannot remove to the next.
func (l Limits) Sweep(ctx context.Context, home string) {
	root := filepath.Join(home, filesDir)
	sessions, _ := os.ReadDir(root)
	sessions = slices.DeleteFunc(sessions, func(e fs.DirEntry) bool { return !e.IsDir() || !sessionName.MatchString(e.Name()) })
	if len(sessions) > 0 {
		_ = os.Mkdir(filepath.Join(root, claimsDir), 0o700)
	}
	lock := flock.New(filepath.Join(root, claimsDir, "lock"))
	defer lock.Close()
	if held, _ := lock.TryLock(); !held {
		return
	}
	var bytes int64
	var files int
	for _, c := range slices.Backward(claims(ctx, root)) {
		if ctx.Err() != nil {
			return
		}
		// Looked at again, since a session may have renewed it meanwhile.
		if c, ok := inspect(c.path); ok {
			idle := time.Since(c.used)
			switch {
			case c.file != nil && (idle < l.Grace || idle < l.Age && files < l.Files && bytes+c.file.Size() <= l.Bytes):
				bytes, files = bytes+c.file.Size(), files+1
			case idle >= l.Grace:
				c.remove()
			}
		}
	}
	l.removeEmpty(root)
	l.removeEmpty(filepath.Join(root, claimsDir))
	if ctx.Err() == nil {
		_ = os.WriteFile(stampOf(home), []byte("\n"), 0o600)
	}
}

// claims lists the claimed files, the one used last at the end.
func claims(ctx context.Context, root string) (all []claimed) {
	sessions, _ := os.ReadDir(filepath.Join(root, claimsDir))
	for _, session := range sessions {
		dir := filepath.Join(root, session.Name())
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			continue // a link leads to a directory of the person's
		}
		names, _ := os.ReadDir(filepath.Join(root, claimsDir, session.Name()))
		for _, name := range names {
			if ctx.Err() != nil {
				return nil
			}
			if c, ok := inspect(filepath.Join(dir, name.Name())); ok {
				all = append(all, c)
			}
		}
	}
	slices.SortFunc(all, func(a, b claimed) int { return a.used.Compare(b.used) })
	return all
}

// remove drops the claim, and the file too if it is still what we wrote.
func (c claimed) remove() {
	wrote, err := os.ReadFile(c.claim)
	if err == nil && c.file != nil && c.file.Mode().IsRegular() && (len(wrote) == 0 || string(wrote) == fingerprint(c.file)) {
		err = os.Remove(c.path)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(c.claim)
	}
}

// removeEmpty removes the sessions' directories that have been empty for the grace. A writer makes its own again.
func (l Limits) removeEmpty(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && sessionName.MatchString(entry.Name()) && time.Since(info.ModTime()) >= l.Grace {
			_ = os.Remove(filepath.Join(parent, entry.Name()))
		}
	}
}
