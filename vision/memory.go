package vision

import (
	"hash/fnv"
	"slices"
	"sync"
)

const maxRemembered = 1024

// memory keeps which control a description meant. That holds only while the screen says the same: "the last
// item" means another once one is added, and "the right answer" once the question changes.
type memory struct {
	mu    sync.Mutex
	known map[question]answer
}

type question struct {
	place, description string
	field              bool
}

type answer struct {
	index   int
	context uint64
	fixed   bool // the model said that the text around the control played no part
}

// contextOf covers all the controls, and the text unless the control is fixed and none looks the same.
func contextOf(view *View, index int, fixed bool) uint64 {
	h, own, alike := fnv.New64a(), view.Controls[index], 0
	for _, c := range view.Controls {
		_, _ = h.Write([]byte(c.Role + "\x00" + c.Name + "\x00" + c.States + "\x00"))
		if c.Role == own.Role && c.Name == own.Name {
			alike++
		}
	}
	if alike > 1 || !fixed {
		_, _ = h.Write([]byte(refs().ReplaceAllString(view.Text, "")))
	}
	return h.Sum64()
}

func (m *memory) recall(view *View, q question) *Control {
	m.mu.Lock()
	a, ok := m.known[q]
	m.mu.Unlock()
	if !ok || a.index >= len(view.Controls) || contextOf(view, a.index, a.fixed) != a.context {
		return nil
	}
	return &view.Controls[a.index]
}

func (m *memory) keep(view *View, q question, control *Control, fixed bool) {
	i := slices.IndexFunc(view.Controls, func(c Control) bool { return c.Ref == control.Ref })
	if i < 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil || len(m.known) >= maxRemembered {
		m.known = map[question]answer{}
	}
	m.known[q] = answer{i, contextOf(view, i, fixed), fixed}
}
