package daemon

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"github.com/reins/reins/internal/fault"
)

const (
	// maxSocketPath is under the 104 bytes that macOS allows, the least of any system.
	maxSocketPath = 100
	// patience bounds the wait for another process to start, greet or stop.
	patience = 30 * time.Second
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

// Address is where a session's files are: its socket, its locks and its log.
type Address struct{ dir, name string }

// At returns the address of a named session under a state directory.
func At(home, name string) (Address, error) {
	if len(name) > 64 || !validName.MatchString(name) {
		return Address{}, fault.New(fault.InvalidArgument,
			"--session: %q is not a name; use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit", name)
	}
	return Address{dir: filepath.Join(home, "run"), name: name}, nil
}

func (a Address) file(extension string) string { return filepath.Join(a.dir, a.name+extension) }

// Ended is the error of a call whose session went without answering it.
func (a Address) Ended() error {
	return fault.New(fault.Unavailable, "session %q ended during the call, which may have had an effect; see %s, and open the page again",
		a.name, a.file(".log"))
}

// prepare makes the directory private, which is all that keeps other users from the socket.
func (a Address) prepare() error {
	if err := os.MkdirAll(a.dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(a.dir, 0o700)
}

// lock waits for one of the session's lock files. The system frees it if its holder dies.
func (a Address) lock(ctx context.Context, extension string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(a.file(extension))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Unavailable, "another reins process holds %s and does not answer; end it", lock.Path())
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// withSocket calls use with a path to the socket that is short enough to bind or dial. Under a long home
// that is a relative one, and the process works in the session's directory meanwhile.
func (a Address) withSocket(use func(path string) error) error {
	path := a.file(".sock")
	if len(path) <= maxSocketPath {
		return use(path)
	}
	if back, err := os.Getwd(); err == nil {
		defer func() { _ = os.Chdir(back) }()
	}
	if err := os.Chdir(a.dir); err != nil {
		return err
	}
	return use(filepath.Base(path))
}
