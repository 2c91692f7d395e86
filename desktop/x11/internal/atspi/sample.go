package atspi

import "slices"

const (
	// manyChildren is the most that are fetched whole. A table makes an object for each cell that is asked for.
	manyChildren = 150
	maxSample    = 1500
	hiddenSample = 500 // from the start of a list, for a walk that wants what is out of view
	probes       = 24
)

// sample reads the part of a long list or table that is in view, which it finds by asking what lies at
// points down its side.
func (w *walk) sample(e *Element) {
	columns, hits := 1, []int(nil)
	if e.abilities.has(hasTable) {
		w.get(e.ref, table, "NColumns", func(r *reader) { columns = max(r.Int(), 1) })
	}
	w.call(e.ref, component, "GetExtents", func(r *reader) {
		box := readRect(r)
		if columns >= sheetColumns {
			w.readSheet(e, box)
			return
		}
		for i := 0; i < probes && !box.Empty() && !e.hidden; i++ {
			x, y := box.Min.X+min(box.Dx()/2, 40+i%2*20), box.Min.Y+box.Dy()*(2*i+1)/(2*probes)
			w.call(e.ref, component, "GetAccessibleAtPoint", func(r *reader) {
				if hit := readRef(r); hit.valid() && hit != e.ref {
					w.call(hit, accessible, "GetIndexInParent", func(r *reader) { hits = append(hits, r.Int()) })
				}
			}, x, y, w.frame.coordinates())
		}
		w.afterWaves(2, func() { w.fetch(e, sampleOf(hits, min(columns, manyChildren), e.count, w.options.Hidden || e.listed)) })
	}, w.frame.coordinates())
}

// sampleOf picks the headers, and the children from a few rows before the first hit to a few after the last.
func sampleOf(hits []int, columns, count int, hidden bool) (indexes []int) {
	headers := columns + 1
	hits = slices.DeleteFunc(hits, func(i int) bool { return i < headers })
	if hidden {
		headers = hiddenSample
	}
	from, to := 0, manyChildren
	if len(hits) > 0 {
		from, to = slices.Min(hits)-4*(columns+1), slices.Max(hits)+4*(columns+1)
	}
	for i := range min(headers, count) {
		indexes = append(indexes, i)
	}
	for i := max(from, headers); i < min(to, count, from+maxSample); i++ {
		indexes = append(indexes, i)
	}
	return indexes
}

func (w *walk) fetch(e *Element, indexes []int) {
	w.sampled = w.sampled || len(indexes) < e.count
	for _, i := range indexes[:w.afford(len(indexes))] {
		w.call(e.ref, accessible, "GetChildAtIndex", func(r *reader) {
			if child := readRef(r); child.valid() {
				w.adopt(e, []ref{child})
			}
		}, i)
	}
}
