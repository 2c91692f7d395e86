// Package ocr finds text and likely controls in the pixels of a window that has no control tree. It runs
// PP-OCRv4 on onnxruntime, which [Install] downloads. Nothing that it reads leaves the machine.
package ocr

import (
	"context"
	"image"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/reins/reins/desktop"
	"github.com/reins/reins/internal/install"
	"github.com/reins/reins/internal/wait"
)

// Unread is the name of a line or an area that there was no time to read. The next call goes on with those.
const Unread = "(unread; refresh reads on)"

const (
	patience   = 5 * time.Second         // after which no more lines are begun
	reserve    = 1500 * time.Millisecond // of the caller's deadline, for the lines under way and the picture
	idleLife   = 2 * time.Minute         // after which the models' memory is given back
	maxWorkers = 4                       // each needs memory for one tile
)

// Engine is a [desktop.Recognizer]. It is safe for concurrent use, and reads one picture at a time.
type Engine struct {
	dir  string
	turn wait.Turn // guards the rest

	models *models
	idle   *time.Timer
	closed bool
}

// New returns an engine for what [Install] puts in dir, now or later. It loads nothing until it is used.
func New(dir string) *Engine { return &Engine{dir: installDir(dir), turn: wait.NewTurn()} }

// Installed reports whether the engine's files are all there.
func (e *Engine) Installed() bool {
	archives, err := archives("")
	return err == nil && install.Complete(e.dir, archives)
}

// Recognize returns the picture's text and likely controls in reading order.
func (e *Engine) Recognize(ctx context.Context, picture *image.RGBA) ([]desktop.Node, error) {
	stop := time.Now().Add(patience)
	if deadline, ok := ctx.Deadline(); ok && deadline.Add(-reserve).Before(stop) {
		stop = deadline.Add(-min(reserve, time.Until(deadline)/3))
	}
	if e.turn.Take(ctx) != nil {
		return nil, context.Cause(ctx)
	}
	defer e.turn.Leave()
	if err := e.load(); err != nil {
		return nil, err
	}
	defer e.idle.Reset(idleLife)
	if picture == nil || picture.Rect.Empty() {
		return nil, nil
	}

	grey := greyOf(picture)
	// Finding text gets two thirds of the time, so that some of it is always read.
	boxes, skipped, err := e.models.detect(ctx, picture, stop.Add(-time.Until(stop)/3))
	if err != nil {
		return nil, err
	}
	frames, marks := shapes(grey)
	lines, err := e.models.read(ctx, picture, grey, phrases(grey, boxes), stop)
	if err != nil {
		return nil, err
	}
	return arrange(append(lines, skipped...), frames, marks), nil
}

func (e *Engine) load() (err error) {
	if e.closed {
		return desktop.Errorf(desktop.ErrUnavailable, "the OCR engine has been closed")
	}
	if e.models != nil {
		return nil
	}
	if _, err := archives(""); err != nil {
		return err
	}
	if !e.Installed() {
		return desktop.Errorf(desktop.ErrUnavailable, `text recognition is not installed; the person can add it by running "reins install ocr"`)
	}
	if e.models, err = loadModels(e.dir); err != nil {
		return desktop.Errorf(desktop.ErrUnavailable, "text recognition is installed and did not load: %w; %s", err, loadAdvice)
	}
	e.idle = time.AfterFunc(idleLife, func() {
		if e.turn.Try() {
			defer e.turn.Leave()
			e.unload()
		}
	})
	return nil
}

func (e *Engine) unload() {
	if e.models != nil {
		e.idle.Stop()
		e.models.close()
		e.models = nil
	}
}

// Close waits for a picture that is being read, and frees the models.
func (e *Engine) Close() error {
	if err := e.turn.Take(context.Background()); err != nil {
		return err
	}
	defer e.turn.Leave()
	e.closed = true
	e.unload()
	return nil
}

// each runs n jobs in order on the machine's cores. A job is short, so ctx is heeded only between them.
func each(ctx context.Context, n int, job func(i int) error) error {
	group, live := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i := 0; i < n && live.Err() == nil; i++ {
		group.Go(func() error {
			if live.Err() != nil {
				return nil
			}
			return job(i)
		})
	}
	if err := group.Wait(); err != nil {
		return desktop.Errorf(desktop.ErrUnavailable, "text recognition failed: %w; use x and y in a screenshot", err)
	}
	return context.Cause(ctx)
}
