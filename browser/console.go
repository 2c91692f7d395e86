package browser

import (
	"cmp"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/reins/reins/internal/cdp"
)

func (t *Tab) handleConsole(event cdp.Event) {
	switch event.Method {
	case "Runtime.consoleAPICalled":
		on(event, func(e *proto.RuntimeConsoleAPICalled) {
			parts := make([]string, len(e.Args))
			for i, arg := range e.Args {
				parts[i] = objectText(arg)
			}
			level := string(e.Type)
			if level == "assert" {
				level = "error"
			}
			t.logConsole(event.Session, level, strings.Join(parts, " "))
		})
	case "Runtime.exceptionThrown":
		on(event, func(e *proto.RuntimeExceptionThrown) {
			t.logConsole(event.Session, "error", "Uncaught "+exceptionText(e.ExceptionDetails))
		})
	case "Log.entryAdded":
		on(event, func(e *proto.LogEntryAdded) {
			if e.Entry.Level == proto.LogLogEntryLevelError {
				t.logConsole(event.Session, "error", strings.TrimSpace(e.Entry.Text+" "+e.Entry.URL))
			}
		})
	}
}

func (t *Tab) logConsole(session proto.TargetSessionID, level, text string) {
	entry := &logged{Entry: Entry{Level: level, Text: clipEntry(text)}, page: t.url}
	// A message does not always say which of its process's frames it is from.
	for _, f := range t.frames {
		if url := f.restricted(); url != "" && t.sessionOf(f) == session {
			entry.frame = url
		}
	}
	t.logs.console.add(entry)
	// The page keeps each logged object alive for us until we let go.
	if t.logs.console.added%logSize == 0 {
		t.link.Send(session, proto.RuntimeReleaseObjectGroup{ObjectGroup: "console"})
	}
}

func objectText(object *proto.RuntimeRemoteObject) string {
	switch {
	case object.Type == proto.RuntimeRemoteObjectTypeString:
		return object.Value.Str()
	case object.Preview != nil && (object.Subtype == "" || object.Subtype == proto.RuntimeRemoteObjectSubtypeArray):
		parts := make([]string, len(object.Preview.Properties))
		for i, property := range object.Preview.Properties {
			parts[i] = property.Name + ": " + property.Value
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case object.Type == proto.RuntimeRemoteObjectTypeUndefined:
		return "undefined"
	}
	return cmp.Or(object.Description, object.Value.JSON("", ""))
}
