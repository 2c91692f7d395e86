package browser

import (
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
)

var modifierKeys = map[string]input.Key{
	"alt": input.AltLeft, "option": input.AltLeft, "control": input.ControlLeft, "ctrl": input.ControlLeft,
	"meta": input.MetaLeft, "cmd": input.MetaLeft, "command": input.MetaLeft, "win": input.MetaLeft, "shift": input.ShiftLeft,
}

var namedKeys = map[string]input.Key{
	"enter": input.Enter, "return": input.Enter, "tab": input.Tab, "space": input.Space, "escape": input.Escape, "esc": input.Escape,
	"backspace": input.Backspace, "delete": input.Delete, "del": input.Delete, "insert": input.Insert, "contextmenu": input.ContextMenu,
	"home": input.Home, "end": input.End, "pageup": input.PageUp, "pagedown": input.PageDown, "capslock": input.CapsLock, "plus": '+',
	"arrowup": input.ArrowUp, "arrowdown": input.ArrowDown, "arrowleft": input.ArrowLeft, "arrowright": input.ArrowRight,
	"up": input.ArrowUp, "down": input.ArrowDown, "left": input.ArrowLeft, "right": input.ArrowRight,
	"f1": input.F1, "f2": input.F2, "f3": input.F3, "f4": input.F4, "f5": input.F5, "f6": input.F6,
	"f7": input.F7, "f8": input.F8, "f9": input.F9, "f10": input.F10, "f11": input.F11, "f12": input.F12,
}

// shortcuts are the editing commands that macOS runs from its menus rather than from the key itself.
var shortcuts = map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "z": "undo"}

func modifierBits(names []string) (bits int, err error) {
	for _, name := range names {
		key, ok := modifierKeys[strings.ToLower(strings.TrimSpace(name))]
		if !ok {
			return 0, invalid("modifiers: %s is not known; use Alt, Control, Meta or Shift", quote(name))
		}
		bits |= key.Modifier()
	}
	return bits, nil
}

// chord returns the events for a key with modifiers, such as Control+Shift+K.
func chord(text string) ([]proto.Request, error) {
	unknown := invalid("value: %s is not a key; give one such as Enter, Tab, ArrowDown, a or Control+A, and use type for text", quote(text))
	if text != " " {
		text = strings.ReplaceAll(text, " ", "")
	}
	cut := strings.LastIndex(strings.TrimSuffix(text, "+"), "+")
	var downs, ups []proto.Request
	held := 0
	for name := range strings.FieldsFuncSeq(strings.ToLower(text[:cut+1]), func(r rune) bool { return r == '+' }) {
		modifier, ok := modifierKeys[name]
		if !ok {
			return nil, unknown
		}
		ups = append([]proto.Request{modifier.Encode(proto.InputDispatchKeyEventTypeKeyUp, held)}, ups...)
		held |= modifier.Modifier()
		downs = append(downs, modifier.Encode(proto.InputDispatchKeyEventTypeKeyDown, held))
	}
	name := text[cut+1:]
	var main []proto.Request
	if key, ok := namedKeys[strings.ToLower(name)]; ok {
		main = stroke(key, held)
	} else if key, ok := modifierKeys[strings.ToLower(name)]; ok {
		main = stroke(key, held)
	} else if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) && r != utf8.RuneError && unicode.IsPrint(r) {
		if held != 0 {
			r = unicode.ToLower(r) // Control+A does not mean Shift
		}
		main = character(r, held)
	} else {
		return nil, unknown
	}
	return append(append(downs, main...), ups...), nil
}

// character returns the events that type r. A keyboard that has such a key sends it as text.
func character(r rune, held int) []proto.Request {
	switch {
	case r == '\n':
		return stroke(input.Enter, held)
	case r == '\t':
		return stroke(input.Tab, held)
	case r < ' ' || r > '~':
		return []proto.Request{
			proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyDown, Key: string(r), Text: string(r), Modifiers: held},
			proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyUp, Key: string(r), Modifiers: held},
		}
	}
	key := input.Key(r)
	if shifted, ok := key.Shift(); ok && held&input.ModifierShift != 0 {
		key = shifted
	} else if !ok && r != ' ' {
		held |= input.ModifierShift
	}
	return stroke(key, held)
}

func stroke(key input.Key, held int) []proto.Request {
	down, up := key.Encode(proto.InputDispatchKeyEventTypeKeyDown, held), key.Encode(proto.InputDispatchKeyEventTypeKeyUp, held)
	// rod names these two by their characters; pages expect the standard names.
	if key == input.Enter || key == input.Tab {
		down.Key, up.Key = down.Code, up.Code
	}
	if key == input.Tab || held&^input.ModifierShift != 0 && key != input.Enter {
		down.Type, down.Text = proto.InputDispatchKeyEventTypeRawKeyDown, ""
	}
	if command, ok := shortcuts[down.Key]; ok && runtime.GOOS == "darwin" && (held == input.ModifierMeta || held == input.ModifierControl) {
		down.Commands = []string{command}
	}
	up.Commands = nil
	return []proto.Request{down, up}
}
