package budget

import "strings"

// Page returns as many whole lines as fit in room characters, and the lines that are left. A line that
// fits on no page is split within its longest quoted string, and goes on as a line of plain text.
func Page(lines []string, room int) (page string, rest []string) {
	used, n := -1, 0
	for ; n < len(lines); n++ {
		next := used + 1 + Len(lines[n])
		if next > room {
			break
		}
		used = next
	}
	page = strings.Join(lines[:n], "\n")
	if n == len(lines) || n > 0 && Len(lines[n]) <= room {
		return page, lines[n:]
	}
	const worthSplitting = 60
	if left := room - used - 1; n == 0 || left >= worthSplitting {
		if head, tail, ok := split(lines[n], left); ok {
			return strings.Join(append(lines[:n:n], head), "\n"), append([]string{tail}, lines[n+1:]...)
		}
	}
	if n == 0 && room > 1 {
		// Not even the line's frame fits. Its indentation goes first, then its end.
		if line := strings.TrimLeft(lines[0], " "); line != lines[0] {
			return Page(append([]string{line}, lines[1:]...), room)
		}
		return Clip(lines[0], room), lines[1:]
	}
	return page, lines[n:]
}

// split shortens a line to room characters by moving the ends of its quoted strings, the longest first,
// to a line of plain text.
func split(line string, room int) (head, tail string, ok bool) {
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	var moved []string
	for Len(line) > room {
		start, end := longestQuoted(line)
		if start == end {
			return "", "", false
		}
		kept, rest := splitQuoted(line[start:end], room-Len(line[:start])-Len(line[end:]), true)
		line = line[:start] + kept + line[end:]
		moved = append(moved, rest)
	}
	switch {
	case line == indent+`""`:
		return "", "", false
	case line[len(indent)] != '"':
		indent += " "
	}
	return line, indent + `"` + strings.Join(moved, " ") + `"`, true
}

// longestQuoted finds the inside of the longest JSON string in a line.
func longestQuoted(line string) (start, end int) {
	open := -1
	for i := 0; i < len(line); i++ {
		switch {
		case open >= 0 && line[i] == '\\':
			i++
		case line[i] != '"':
		case open < 0:
			open = i + 1
		default:
			if i-open > end-start {
				start, end = open, i
			}
			open = -1
		}
	}
	return start, end
}
