package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	refWord    = regexp.MustCompile(` (?:f\d+)?e\d+\b`)
)

// An inventory is what a person can see on a page, found by probe.js from layout alone.
type inventory struct {
	Texts    []string // each text node
	Controls []string // the text in each control, which may be none
}

// A line is one node of a Reins snapshot.
type line struct {
	depth  int
	text   string // its quoted strings, squeezed
	hasRef bool
}

// checkAllIn reports the texts and controls that a Reins snapshot lacks. What the page shows
// twice must be there twice, and each control needs a ref of its own.
func (v inventory) checkAllIn(snapshot string) error {
	if len(v.Texts) == 0 {
		return errors.New("the page shows no text to look for")
	}
	lines, err := parseBody(snapshot)
	if err != nil {
		return err
	}
	return errors.Join(
		describeLoss("texts", lostTexts(v.Texts, lines), len(v.Texts)),
		describeLoss("controls", lostControls(v.Controls, lines), len(v.Controls)),
	)
}

func describeLoss(what string, lost []string, total int) error {
	if len(lost) == 0 {
		return nil
	}
	return fmt.Errorf("the snapshot lacks %d of %d visible %s, such as %.60q", len(lost), total, what, lost[:min(len(lost), 8)])
}

func parseBody(snapshot string) ([]line, error) {
	_, body, _ := strings.Cut(snapshot, "\n\n")
	var lines []line
	for raw := range strings.Lines(body) {
		l := line{
			depth:  len(raw) - len(strings.TrimLeft(raw, " ")),
			hasRef: refWord.MatchString(quotedText.ReplaceAllString(raw, "")),
		}
		for _, quoted := range quotedText.FindAllString(raw, -1) {
			var text string
			if err := json.Unmarshal([]byte(quoted), &text); err != nil {
				return nil, fmt.Errorf("the snapshot's %.80s is not JSON: %w", quoted, err)
			}
			l.text += squeeze(text)
		}
		lines = append(lines, l)
	}
	return lines, nil
}

// squeeze drops what layout and CSS may change: spacing, invisible characters and case.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func lostTexts(texts []string, lines []line) (lost []string) {
	var joined strings.Builder
	for _, l := range lines {
		joined.WriteString(l.text)
	}
	all := joined.String()
	searched := map[string]int{} // where the last copy of each text ended
	for _, text := range texts {
		want := squeeze(text)
		if i := strings.Index(all[searched[want]:], want); i >= 0 {
			searched[want] += i + len(want)
		} else {
			searched[want] = len(all)
			lost = append(lost, text)
		}
	}
	return lost
}

func lostControls(controls []string, lines []line) []string {
	var free []string // the text of each node with a ref, and of the nodes under it
	for i, l := range lines {
		if l.hasRef {
			texts := []string{l.text}
			for j := i + 1; j < len(lines) && lines[j].depth > l.depth; j++ {
				texts = append(texts, lines[j].text)
			}
			free = append(free, strings.Join(texts, ""))
		}
	}
	// Exact names pair off first and then the longest, so that "Edit" does not take the ref of "Edit all".
	lost := slices.Clone(controls)
	slices.SortStableFunc(lost, func(a, b string) int { return len(squeeze(b)) - len(squeeze(a)) })
	for _, fits := range []func(have, want string) bool{
		func(have, want string) bool { return have == want },
		strings.Contains,
	} {
		lost = slices.DeleteFunc(lost, func(control string) bool {
			want := squeeze(control)
			i := slices.IndexFunc(free, func(have string) bool { return fits(have, want) })
			if i >= 0 {
				free = slices.Delete(free, i, i+1)
			}
			return i >= 0
		})
	}
	return lost
}
