package browser

import (
	"cmp"
	"context"
	"errors"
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

// chooserBound is how long after a page has come to rest a file chooser may still open.
const chooserBound = time.Second

// file is one that may be given to the page. Only its path goes to the browser, which reads it itself.
type file struct {
	path string
	info fs.FileInfo
}

// chooser is a file dialog that was kept from opening.
type chooser struct {
	*proto.PageFileChooserOpened
	session proto.TargetSessionID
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
		w.send(proto.DOMSetFileInputFiles{ObjectID: input, Files: paths(files)})
		return w.call(ctx, "fileFacts", nil, &seen)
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

// interceptChoosers keeps the system's file dialog from opening until the batch ends.
func (r *run) interceptChoosers(session proto.TargetSessionID) {
	if !slices.Contains(r.intercepts, session) {
		r.intercepts = append(r.intercepts, session)
		r.tab.link.Send(session, proto.PageSetInterceptFileChooserDialog{Enabled: true})
	}
}

func (r *run) upload(ctx context.Context, step Step) (err error) {
	var n node
	var request proto.DOMSetFileInputFiles
	if !step.isPoint() {
		if n, err = r.target(ctx, step.Target, func(n node) (err error) {
			request.ObjectID, err = n.fileInput(ctx, len(step.Files))
			return err
		}); err != nil {
			return err
		}
	}
	if request.ObjectID != "" {
		defer n.release()
	} else {
		n.world, request.BackendNodeID, err = r.openChooser(ctx, step)
	}
	if err == nil {
		request.Files, err = r.stepFiles(ctx, n.frame)
	}
	if err != nil {
		return err
	}
	if err = r.dispatch(ctx, n.world, true, request); err == nil || isAftermath(err) {
		r.reportFiles()
	}
	return err
}

// fileInput returns the file input that an element is or labels, or "" if a click has to open a chooser.
func (n node) fileInput(ctx context.Context, files int) (proto.RuntimeRemoteObjectID, error) {
	checked := n.start("prepareUpload", args{"ref": n.ref, "count": files})
	input, err := n.remote(ctx, n.send(n.objectCall("fileInput", n.ref)))
	if err = cmp.Or(n.finish(ctx, checked, nil), err); err != nil {
		return "", err
	}
	return input.ObjectID, nil
}

// openChooser clicks the target, and returns the input whose dialog that opens.
func (r *run) openChooser(ctx context.Context, step Step) (*world, proto.DOMBackendNodeID, error) {
	t := r.tab
	s, err := r.aim(ctx, step.Target, "click")
	if err == nil {
		err = r.clickAt(ctx, s, Step{}, false)
	}
	if err != nil {
		return nil, 0, err
	}
	var opened *chooser
	take := func() bool {
		opened, t.activity.chooser = t.activity.chooser, nil
		return opened != nil
	}
	soon, cancel := context.WithTimeout(ctx, chooserBound)
	defer cancel()
	if err := t.await(soon, take); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, 0, fault.New(fault.NoEffect, "the click opened no file chooser; target the file input or its button, or use drop")
	} else if err != nil {
		return nil, 0, err
	}
	if opened.Mode == proto.PageFileChooserOpenedModeSelectSingle && len(step.Files) > 1 {
		return nil, 0, invalid("files: the chooser takes one file, not %d", len(step.Files))
	}
	if opened.BackendNodeID == 0 {
		return nil, 0, fault.New(fault.Unavailable, "the page uses the File System Access picker, which cannot be given files; try drop")
	}
	t.lock()
	defer t.unlock()
	return &world{tab: t, frame: t.frame(opened.FrameID, nil), session: opened.session}, opened.BackendNodeID, nil
}

func (r *run) drop(ctx context.Context, step Step) error {
	s, err := r.aim(ctx, step.Target, "drop")
	if err != nil {
		return err
	}
	files, err := r.stepFiles(ctx, s.frame)
	if err != nil {
		return err
	}
	const copyOperation = 1
	d := &dragging{run: r, page: s.world, at: s.point, data: &proto.InputDragData{Items: []*proto.InputDragDataItem{}, Files: files, DragOperationsMask: copyOperation}}
	if err = r.dispatch(ctx, s.world, false, d.dragEvent(proto.InputDispatchDragEventTypeDragEnter)); err == nil {
		err = r.dispatch(ctx, s.world, false, d.dragEvent(proto.InputDispatchDragEventTypeDragOver))
	}
	// Dropped where nothing accepts it, a file would be opened in place of the page.
	if err == nil {
		err = s.verdict(ctx, "drop")
	}
	if err != nil {
		d.abandon()
		return err
	}
	if err = r.dispatch(ctx, s.world, true, d.dragEvent(proto.InputDispatchDragEventTypeDrop)); err == nil {
		r.reportFiles()
	}
	r.paint = true
	return err
}
