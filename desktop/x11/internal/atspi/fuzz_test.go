//go:build linux

package atspi

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/desktop"
)

const (
	owner    = ":1.7"
	getItems = "/org/a11y/atspi/cache GetItems"
)

type wireRef struct {
	Owner string
	Path  dbus.ObjectPath
}

type wireRect struct{ X, Y, Width, Height int32 }

type wireItem struct {
	Self, App, Parent wireRef
	Index, Count      int32
	Interfaces        []string
	Name              string
	Role              uint32
	Description       string
	States            []uint32
}

func at(path string) wireRef { return wireRef{owner, dbus.ObjectPath(path)} }

var formWindow = Window{Title: "Form", Bounds: image.Rect(0, 0, 400, 300), Popups: func() []image.Rectangle { return nil }}

// form is a window with a control for each way of reading one.
func form(t testing.TB) script {
	shown := []uint32{uint32(stateShowing | stateVisible | stateEnabled | stateEditable), 0}
	s := script{}
	for key, value := range map[string]any{
		rootPath + " GetChildren": []wireRef{at("/top")},
		"* GetState":              shown, "* GetExtents": wireRect{0, 0, 400, 300}, "* GetAttributes": map[string]string{"placeholder": "Hint"},
		"* CharacterCount": dbus.MakeVariant(int32(3)), "* GetText": "Ann", "* GetStringAtOffset": "Ann", "/pin GetText": "4711",
		"* CurrentValue": dbus.MakeVariant(0.5), "* GetSelectedChild": at("/label"), "* GetName": "click",
		"* GetRelationSet": []struct {
			Kind    uint32
			Targets []wireRef
		}{{relationLabelledBy, []wireRef{at("/label")}}},
		"* GetAccessibleAtPoint": at("/row"), "* GetIndexInParent": int32(7), "* GetChildAtIndex": at("/row"),
		"/sheet NColumns": dbus.MakeVariant(int32(sheetColumns)), "* GetColumnAtIndex": int32(1), "* GetRowAtIndex": int32(2), "* GetAccessibleAt": at("/cell"),
	} {
		s[key] = encode(t, value)
	}
	var items []wireItem
	children := map[string][]wireRef{}
	for _, o := range []struct {
		path, parent, name, ability string
		role                        role
		count                       int32
	}{
		{"/top", rootPath, "Form", action, 23, 6}, {"/label", "/top", "Name", text, roleLabel, 0}, {"/entry", "/top", "", text, roleEntry, 0},
		{"/pin", "/top", "PIN", text, rolePassword, 0}, {"/slider", "/top", "Volume", value, 51, 0}, {"/combo", "/top", "Size", selection, roleComboBox, 0},
		{"/pane", "/top", "", action, roleScrollPane, 3}, {"/bar", "/pane", "", value, roleScrollBar, 0},
		{"/list", "/pane", "List", selection, roleList, manyChildren + 1}, {"/row", "/list", "Row", text, roleListItem, 0},
		{"/sheet", "/pane", "Sheet", table, 55, 1 << 30}, {"/cell", "/sheet", "B3", text, roleTableCell, 0},
	} {
		abilities := []string{component, o.ability}
		s[o.path+" GetRole"], s[o.path+" GetInterfaces"] = encode(t, uint32(o.role)), encode(t, abilities)
		s[o.path+" Name"], s[o.path+" ChildCount"] = encode(t, dbus.MakeVariant(o.name)), encode(t, dbus.MakeVariant(o.count))
		items = append(items, wireItem{at(o.path), at(rootPath), at(o.parent), int32(len(children[o.parent])), o.count, abilities, o.name, uint32(o.role), "", shown})
		children[o.parent] = append(children[o.parent], at(o.path))
	}
	for parent, refs := range children {
		s[parent+" GetChildren"] = encode(t, refs)
	}
	s[getItems] = encode(t, items)
	return s
}

func readTree(t *testing.T, a *app, options desktop.TreeOptions) *desktop.Tree {
	f, err := a.frame(t.Context(), formWindow)
	if err != nil {
		require.Contains(t, []error{ErrUnmatched, ErrTwins}, err)
		return &desktop.Tree{}
	}
	tree, _, err := f.read(t.Context(), formWindow, options)
	require.NoError(t, err)
	return tree
}

func TestAFormReadsAlikeWithAndWithoutTheCache(t *testing.T) {
	p, s := startPeer(t), form(t)
	for range 2 {
		var lines []string
		for _, n := range readTree(t, p.play(GTK3, s), desktop.TreeOptions{MaxNodes: 100, MaxValue: 100}).Nodes {
			lines = append(lines, fmt.Sprintf("%d %s %s=%s", n.Depth, n.Role, n.Name, n.Value))
		}
		assert.Equal(t, []string{
			"0 text Name=", "0 textbox Name=Ann", "0 textbox PIN=", "0 slider Volume=0.5", "0 combobox Size=Name",
			"0 generic =", "1 list List=", "2 listitem Row=", "1 table Sheet=", "2 cell B3=Ann",
		}, lines)
		delete(s, getItems)
	}
}

func TestManyLongListsCostNoMoreThanAWalkCanHold(t *testing.T) {
	const lists = 200
	for name, columns := range map[string]int32{"lists": 1, "sheets": sheetColumns} {
		t.Run(name, func(t *testing.T) {
			p, s := startPeer(t), form(t)
			var refs []wireRef
			for i := range lists {
				refs = append(refs, at(fmt.Sprint("/list", i)))
			}
			delete(s, getItems)
			delete(s, "* GetAccessibleAtPoint")
			s["/top GetChildren"], s["* GetInterfaces"] = encode(t, refs), encode(t, []string{table})
			s["* ChildCount"], s["* NColumns"] = encode(t, dbus.MakeVariant(int32(1<<30))), encode(t, dbus.MakeVariant(columns))
			tree := readTree(t, p.play(GTK3, s), desktop.TreeOptions{MaxNodes: 1000, Hidden: true})
			assert.True(t, tree.Truncated)
			assert.Less(t, p.asked(), maxObjects+50*lists)
		})
	}
}

// The fuzzer replaces two of the form's answers with any bytes.
func FuzzAnyRepliesGiveABoundedTree(f *testing.F) {
	p, sound := startPeer(f), form(f)
	keys := slices.Sorted(maps.Keys(sound))
	for i, key := range keys {
		other := (i + 7) % len(keys)
		f.Add(uint8(i), i%2 == 0, i%3 == 0, uint8(i), sound[key].body, uint8(other), sound[keys[other]].body)
	}
	f.Fuzz(func(t *testing.T, toolkit uint8, cached, hidden bool, first uint8, firstBody []byte, second uint8, secondBody []byte) {
		s := maps.Clone(sound)
		if !cached {
			delete(s, getItems)
		}
		for i, body := range [][]byte{firstBody, secondBody} {
			key := keys[int([]uint8{first, second}[i])%len(keys)]
			s[key] = answer{sound[key].signature, body}
		}
		options := desktop.TreeOptions{MaxNodes: 10, MaxValue: 100, Hidden: hidden}
		tree := readTree(t, p.play(Toolkit(toolkit)%(Chromium+1), s), options)
		require.LessOrEqual(t, len(tree.Nodes), options.MaxNodes)
		require.Less(t, p.asked(), 10*maxObjects)
		listed := map[ref]bool{}
		for _, n := range tree.Nodes {
			e := ElementOf(&n)
			require.False(t, listed[e.ref], "%v is listed twice", e.ref)
			listed[e.ref] = true
			require.False(t, e.states.has(stateDefunct))
			require.Equal(t, n.Bounds.Canon(), n.Bounds)
			if e.cell != nil {
				require.GreaterOrEqual(t, min(e.cell.X, e.cell.Y), 0)
			}
			again, err := e.Inspect(t.Context(), formWindow.Bounds)
			if err != nil {
				require.ErrorIs(t, err, desktop.ErrStaleRef)
			}
			for _, n := range []desktop.Node{n, again} {
				require.False(t, n.State&desktop.Password != 0 && n.Value != "", "a password is read: %q", n.Value)
			}
		}
	})
}

func FuzzACacheListsOnlyAnObjectsOwnChildren(f *testing.F) {
	p, sound := startPeer(f), form(f)[getItems]
	f.Add(sound.body)
	f.Add(encode(f, []wireItem{{Self: at("/loop"), App: at("/"), Parent: at("/loop"), Count: 1, States: []uint32{uint32(stateShowing)}}}).body)
	f.Fuzz(func(t *testing.T, body []byte) {
		var c cache
		require.NoError(t, p.play(GTK3, script{"* GetItems": {sound.signature, body}}).ask(t.Context(), func(b *batch) {
			b.call(ref{owner, "/"}, accessible, "GetItems", func(r *reader) { c = readCache(r) })
		}))
		require.LessOrEqual(t, len(c), len(body)/64+1)
		for path, it := range c {
			if c[it.parent] != nil && (it.inner || it.states.has(stateShowing)) {
				require.True(t, c.showsWithin(it.parent))
			}
			children, whole := c.children(ref{owner, path}, it.count)
			require.True(t, !whole || len(children) == it.count)
			for i, child := range children {
				require.Equal(t, []any{path, i}, []any{c[child.path].parent, c[child.path].index})
			}
		}
	})
}

func FuzzASampleIsBoundedAndWithinItsList(f *testing.F) {
	f.Add(int32(400), int32(430), uint8(3), int32(10_000), false)
	f.Add(int32(-1), int32(1<<31-1), uint8(0), int32(1<<31-1), true)
	f.Fuzz(func(t *testing.T, first, last int32, columns uint8, count int32, hidden bool) {
		indexes := sampleOf([]int{int(first), int(last)}, 1+int(columns)%manyChildren, int(count), hidden)
		require.LessOrEqual(t, len(indexes), hiddenSample+maxSample)
		before := -1
		for _, i := range indexes {
			if i <= before || i >= int(count) {
				t.Fatalf("%d follows %d in a list of %d", i, before, count)
			}
			before = i
		}
	})
}
