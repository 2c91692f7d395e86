package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRowsAreJudgedAgainstTheBestPeer(t *testing.T) {
	type samples = map[string][]float64
	for name, c := range map[string]struct {
		goal   goal
		values samples
		failed string
		want   string
		passed bool
	}{
		"medians, not means": {
			goal{ratio: 2}, samples{ours: {9, 500, 10}, "a": {90}, "b": {18, 22}}, "",
			"| 10.0 | 90.0 | 20.0 | b | 2.00x | 2x | met |", true,
		},
		"ahead of one peer only": {goal{ratio: 2}, samples{ours: {10}, "a": {90}, "b": {19}}, "", "| 1.90x | 2x | MISSED |", false},
		"over a bound":           {goal{atMost: 50}, samples{ours: {51}, "a": {900}, "b": {900}}, "", "MISSED", false},
		"fast, but wrong once":   {goal{ratio: 2}, samples{ours: {1}, "a": {90}, "b": {90}}, ours, "FAILED", false},
		"wrong without a target": {goal{}, samples{ours: {1}, "a": {90}, "b": {90}}, ours, "FAILED", false},
		"a peer failed once":     {goal{ratio: 2}, samples{ours: {1}, "a": {90}, "b": {90}}, "a", "1 failed for a", true},
		"a peer never worked":    {goal{ratio: 2}, samples{ours: {1}, "b": {90}}, "a", "FAILED", false},
	} {
		t.Run(name, func(t *testing.T) {
			var rows results
			r := rows.add(name, "ms", c.goal)
			r.values = c.values
			if c.failed != "" {
				r.fail(c.failed, errors.New("no effect"))
			}
			var table strings.Builder
			assert.Equal(t, c.passed, rows.write(&table, []string{ours, "a", "b"}))
			assert.Contains(t, table.String(), c.want)
		})
	}
}
