package atspi

import (
	"context"
	"image"
	"strconv"
)

const (
	// sheetColumns makes a table a sheet, which is too wide to be read by whole rows. A sheet makes a new object
	// each time that a cell is asked for, and drops it soon after, so a cell is known by its column and row.
	sheetColumns = 1024
	// maxSheetCells bounds the cells in view that are looked at.
	maxSheetCells = 4000
)

// readSheet reads the cells in view that hold something. A search gets the empty ones too.
func (w *walk) readSheet(e *Element, box image.Rectangle) {
	var first, last *image.Point
	// The view ends in a part of a cell, or in scroll bars.
	const near, far = 3, 24
	w.cellAt(e, box.Min.Add(image.Pt(near, near)), func(at image.Point) { first = &at })
	w.cellAt(e, box.Max.Sub(image.Pt(far, far)), func(at image.Point) { last = &at })
	w.afterWaves(3, func() {
		w.sheet = true
		if first == nil || last == nil {
			first, last = &image.Point{}, &image.Point{X: 15, Y: 39}
		}
		cells := image.Rectangle{Min: *first, Max: last.Add(image.Pt(1, 1))}
		found := make([]*Element, w.afford(max(0, min(cells.Dx()*cells.Dy(), maxSheetCells))))
		for i := range found {
			at := cells.Min.Add(image.Pt(i%cells.Dx(), i/cells.Dx()))
			w.call(e.ref, table, "GetAccessibleAt", func(r *reader) {
				cell := &Element{frame: w.frame, ref: readRef(r), parent: e, cell: &at}
				if !cell.ref.valid() {
					return
				}
				if w.options.Hidden {
					found[i] = cell
				} else {
					cell.askContent(w.batch, 1, func(content string, _ bool) {
						if content != "" {
							found[i] = cell
						}
					})
				}
			}, at.Y, at.X)
		}
		w.afterWaves(4, func() {
			for _, cell := range found {
				if cell != nil {
					e.children = append(e.children, cell)
					w.visit(cell)
				}
			}
		})
	})
}

// askContent reads what a cell shows or, as one with an error gives no text, its formula.
func (e *Element) askContent(b *batch, most int, then func(content string, cut bool)) {
	e.askText(b, most, func(content string, cut bool) {
		if then(content, cut); content != "" {
			return
		}
		b.call(e.ref, accessible, "GetAttributes", func(r *reader) {
			r.Array(8, func() {
				if key, formula := r.Text(), r.Text(); key == "Formula" && formula != "" {
					then("="+formula, false)
				}
			})
		})
	})
}

// cellAt finds the column and row of the cell at a point, in three waves.
func (w *walk) cellAt(sheet *Element, point image.Point, then func(image.Point)) {
	w.call(sheet.ref, component, "GetAccessibleAtPoint", func(r *reader) {
		cell := readRef(r)
		if !cell.valid() || cell == sheet.ref {
			return
		}
		w.call(cell, accessible, "GetIndexInParent", func(r *reader) {
			index, at := r.Int(), image.Pt(-1, -1)
			w.call(sheet.ref, table, "GetColumnAtIndex", func(r *reader) { at.X = r.Int() }, index)
			w.call(sheet.ref, table, "GetRowAtIndex", func(r *reader) {
				if at.Y = r.Int(); min(at.X, at.Y) >= 0 {
					then(at)
				}
			}, index)
		})
	}, point.X, point.Y, w.frame.coordinates())
}

// key identifies the element from one walk to the next.
func (e *Element) key() string {
	if e.cell != nil {
		return e.parent.key() + "/" + strconv.Itoa(e.cell.X) + "," + strconv.Itoa(e.cell.Y)
	}
	return e.ref.owner + e.ref.path
}

// renewed is the element with an object that is alive now.
func (e *Element) renewed(ctx context.Context) (Element, error) {
	now := *e
	if e.cell == nil {
		return now, nil
	}
	err := e.frame.app.ask(ctx, func(b *batch) {
		b.call(e.parent.ref, table, "GetAccessibleAt", func(r *reader) { now.ref = readRef(r) }, e.cell.Y, e.cell.X)
	})
	if err == nil && !now.ref.valid() {
		err = errGone
	}
	return now, err
}
