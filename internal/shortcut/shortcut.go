// Package shortcut lets the process of a command-line session parse and run a command, so that the command's own
// process has almost nothing to start. The session declines what it cannot run exactly as that process would.
//
// After the session's greeting, the command sends a [Line], and gets an [Outcome] or, if it is declined, an empty
// line. It cancels by closing its sending half. The package keeps to the few imports that are initialised first,
// which leaves out fmt and strings.
package shortcut

import (
	"os"
	"strconv"
)

// Mark is the first byte of a [Line], and of no other request.
const Mark = '!'

// Interrupted is the exit code of a command that a signal cut short.
const Interrupted = 130

// Line is a command line, and what stands in for the flags that it may lack.
type Line struct {
	Program       string // see [Program]
	Home, Session string
	Args          []string
}

func (l Line) String() string {
	text := []byte{Mark}
	for _, word := range append([]string{l.Program, l.Home, l.Session}, l.Args...) {
		text = strconv.AppendQuote(text, word)
	}
	return string(text) + "\n"
}

// ParseLine reads what [Line.String] wrote.
func ParseLine(text string) (_ Line, ok bool) {
	var words []string
	before, text, ok := cut(text, Mark)
	for ok = ok && before == ""; ok && text != "\n"; {
		quoted, err := strconv.QuotedPrefix(text)
		word, _ := strconv.Unquote(quoted)
		words, text, ok = append(words, word), text[len(quoted):], err == nil
	}
	if !ok || len(words) < 3 {
		return Line{}, false
	}
	return Line{words[0], words[1], words[2], words[3:]}, true
}

// Outcome is how a command ended.
type Outcome struct {
	Code     int
	Out, Err string
}

func (o Outcome) String() string {
	return strconv.Itoa(o.Code) + " " + strconv.Itoa(len(o.Out)) + " " + strconv.Itoa(len(o.Err)) + " " + o.Out + o.Err
}

func parseOutcome(text string) (_ Outcome, ok bool) {
	var numbers [3]int
	for i := range numbers {
		word, rest, found := cut(text, ' ')
		number, err := strconv.Atoi(word)
		if !found || err != nil || number < 0 {
			return Outcome{}, false
		}
		numbers[i], text = number, rest
	}
	if len(text)-numbers[1] != numbers[2] {
		return Outcome{}, false
	}
	return Outcome{numbers[0], text[:numbers[1]], text[numbers[1]:]}, true
}

// cut is strings.Cut.
func cut(text string, separator byte) (before, after string, found bool) {
	for i := range len(text) {
		if text[i] == separator {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// Program tells this build of the executable from one that has replaced it. It is empty if that is not known.
func Program() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return path + " " + strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}

// AtTerminal reports whether a person may sit at this command, who can be asked for approval.
func AtTerminal() bool { return IsTerminal(os.Stdin) && IsTerminal(os.Stderr) }

// IsTerminal reports whether a file is a character device other than the null one.
func IsTerminal(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, _ := os.Stat(os.DevNull)
	return !os.SameFile(info, null)
}

var lost bool

// Lost reports whether the session ended after it had been sent this process's command, which must not run again.
func Lost() bool { return lost }
