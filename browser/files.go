package browser

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/localfile"
)

// file is one that may be given to the page. Only its path goes to the browser, which reads it itself.
type file struct {
	path string
	info fs.FileInfo
}

// siteOf is the URL of the site that a frame's files go to, or "" for a local page.
func (t *Tab) siteOf(f *frame) string {
	t.lock()
	defer t.unlock()
	for ; f != nil && f != t.main; f = f.parent {
		if url := strings.TrimPrefix(f.url, "blob:"); isWeb(url) {
			return url
		}
	}
	if url := strings.TrimPrefix(t.url, "blob:"); isWeb(url) {
		return url
	}
	return ""
}

// likelyFrame is where a target is before the batch runs, so that the person is asked about the right site.
func (t *Tab) likelyFrame(ctx context.Context, target Target) *frame {
	f := t.main
	t.lock()
	alone := len(t.frames) == 1
	t.unlock()
	if alone || t.browser.options.Session == nil || target.isPoint() {
		return f
	}
	_ = t.bounded(ctx, 0, func(ctx context.Context) error {
		n, err := t.find(ctx, target)
		if err == nil {
			f = n.frame
		}
		return err
	})
	return f
}

func (t *Tab) checkFiles(ctx context.Context, paths []string, site string) ([]file, error) {
	files := make([]file, len(paths))
	for i, path := range paths {
		resolved, err := localfile.Resolve(path)
		if session := t.browser.options.Session; session != nil {
			resolved, err = session.RequireFile(ctx, path, site)
		}
		if err == nil {
			files[i].info, err = localfile.Readable(resolved)
		}
		if err != nil {
			return nil, err
		}
		files[i].path = resolved
	}
	return files, t.checkReach(ctx, files)
}

// checkReach refuses files that the browser cannot see. Even an endpoint on loopback may be a tunnel or a
// container, and the browser would hand the page an empty file without complaint.
func (t *Tab) checkReach(ctx context.Context, files []file) error {
	t.lock()
	known := t.link.process != nil || !slices.ContainsFunc(files, func(f file) bool { return !t.link.shared[filepath.Dir(f.path)] })
	t.unlock()
	if known {
		return nil
	}
	var seen []struct{ Size, Modified int64 }
	err := t.permitted(ctx, 0, func(ctx context.Context) error {
		w, err := t.usable(ctx, t.main)
		if err != nil {
			return err
		}
		defer w.release()
		input, err := w.object(ctx, "fileProbe")
		if err != nil {
			return err
		}
		setting := w.send(proto.DOMSetFileInputFiles{ObjectID: input, Files: paths(files)})
		err = w.call(ctx, "fileFacts", nil, &seen)
		return cmp.Or(w.wait(ctx, setting, nil), err)
	})
	if err != nil {
		return err
	}
	t.lock()
	defer t.unlock()
	for i, f := range files {
		if i >= len(seen) || seen[i].Size != f.info.Size() || f.info.ModTime().Sub(time.UnixMilli(seen[i].Modified)).Abs() > time.Second {
			return fault.New(fault.Unavailable, "the browser cannot read %s: it is remote, or runs in a container; use a browser on this machine", quote(f.info.Name()))
		}
		t.link.shared[filepath.Dir(f.path)] = true
	}
	return nil
}

func paths(files []file) []string {
	list := make([]string, len(files))
	for i, f := range files {
		list[i] = f.path
	}
	return list
}

// stepFiles returns the paths of the step's files, if they are still the ones that were checked and the
// frame that really gets them may have them.
func (r *run) stepFiles(ctx context.Context, to *frame) ([]string, error) {
	for _, f := range r.files[r.index] {
		if session := r.tab.browser.options.Session; session != nil {
			if _, err := session.RequireFile(ctx, f.path, r.tab.siteOf(to)); err != nil {
				return nil, err
			}
		}
		if now, err := os.Lstat(f.path); err != nil || !now.Mode().IsRegular() || !os.SameFile(now, f.info) {
			return nil, fault.New(fault.NotGranted, "files: %s was replaced or removed after it was checked; try again", quote(f.info.Name()))
		}
	}
	return paths(r.files[r.index]), nil
}

func (r *run) reportFiles() {
	out := Output{Step: r.index + 1}
	for _, f := range r.files[r.index] {
		out.Files = append(out.Files, f.info.Name())
	}
	r.receipt.Outputs = append(r.receipt.Outputs, out)
}
