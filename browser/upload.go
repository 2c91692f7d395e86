package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/fault"
)

// chooserBound is how long after a page has come to rest a file chooser may still open.
const chooserBound = time.Second

// chooser is a file dialog that was kept from opening.
type chooser struct {
	*proto.PageFileChooserOpened
	session proto.TargetSessionID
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
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	// Unlike pointer input, this reaches the page in order with the question that follows it.
	sent := r.send(n.world, true, request)
	if request.ObjectID != "" {
		n.startSettling(ctx, r.tab.settleBound(), false)
	}
	if err = n.collect(ctx, sent); err == nil || isAftermath(err) {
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
