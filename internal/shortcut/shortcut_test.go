package shortcut

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzALineArrivesAsItWasSent(f *testing.F) {
	f.Add("/home", "fill", "two\nlines \"quoted\" \xff")
	f.Add("", "!\"a\"\"b\"'c'\n", "!")
	f.Fuzz(func(t *testing.T, home, a, b string) {
		sent := Line{Program: b, Home: home, Args: []string{a, b}}
		got, ok := ParseLine(sent.String())
		require.True(t, ok)
		assert.Equal(t, sent, got)

		if other, ok := ParseLine(a); ok {
			again, _ := ParseLine(other.String())
			assert.Equal(t, other, again)
		}
	})
}

func FuzzOnlyAWholeOutcomeIsTaken(f *testing.F) {
	f.Add(uint8(0), "tab: t1\n", "", uint(3))
	f.Add(uint8(130), "0 9 -9 ", "error: 中\n", uint(12))
	f.Fuzz(func(t *testing.T, code uint8, out, complaints string, length uint) {
		sent := Outcome{int(code), out, complaints}
		text := sent.String()
		got, ok := parseOutcome(text)
		require.True(t, ok)
		assert.Equal(t, sent, got)

		_, ok = parseOutcome(text[:length%uint(len(text))])
		assert.False(t, ok)
		if other, ok := parseOutcome(out); ok {
			assert.Contains(t, out, other.Out+other.Err)
		}
	})
}
