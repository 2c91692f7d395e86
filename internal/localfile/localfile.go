// Package localfile turns paths, as people write them, into files that are safe to hand on.
package localfile

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/reins/reins/internal/fault"
)

// Expand undoes what copying a path adds to it: surrounding space and quotes, a file: prefix, a leading ~.
// The path of something that exists is returned as it is.
func Expand(path string) string {
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	path = strings.TrimSpace(path)
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}} {
		if inner, ok := strings.CutPrefix(path, pair[0]); ok && strings.HasSuffix(inner, pair[1]) {
			path = strings.TrimSuffix(inner, pair[1])
		}
	}
	if u, err := url.Parse(path); err == nil && u.Scheme == "file" {
		if local, ok := FromURL(u); ok {
			return local
		}
	}
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return path
}

// FromURL returns the path of a file: URL, unless it names another machine.
func FromURL(u *url.URL) (string, bool) {
	if u.Host != "" && u.Host != "localhost" || !strings.HasPrefix(u.Path, "/") || strings.HasPrefix(u.Path, "//") {
		return "", false
	}
	if filepath.VolumeName(u.Path[1:]) != "" {
		return filepath.FromSlash(u.Path[1:]), true
	}
	return filepath.FromSlash(u.Path), true
}

// Resolve returns the absolute path with its links followed. Where the end of the path does not exist,
// the part that does is resolved, so that a grant can be checked before absence is admitted.
func Resolve(path string) (string, error) {
	path = Expand(path)
	if !filepath.IsAbs(path) {
		return "", fault.New(fault.InvalidArgument, "%q is not an absolute path; give the whole path", path)
	}
	return resolve(path), nil
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if clean := filepath.Clean(path); clean != path {
		return resolve(clean) // dropping "absent/.." can leave a link at the end
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolve(parent), filepath.Base(path))
}

// Readable checks that a resolved path is a regular file that this process can read.
func Readable(path string) (fs.FileInfo, error) {
	name := filepath.Base(path)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.NotFound, "the file %q does not exist; check the path", name)
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, fault.New(fault.InvalidArgument, "%q is not a regular file; name a file, not a directory or device", name)
	}
	if err == nil {
		var file *os.File
		if file, err = os.Open(path); err == nil {
			err = file.Close()
		}
	}
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the file %q cannot be read: %w", name, errors.Unwrap(err))
	}
	return info, nil
}

// Within reports whether path is dir or lies under it. Both must be resolved.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
