//go:build e2e

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/browser"
)

func TestTheFormReachesTheServer(t *testing.T) {
	options := browser.Options{
		Headless: true,
		Args:     []string{"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"},
	}
	var out strings.Builder
	require.NoError(t, run(t.Context(), options, &out), out.String())
	assert.Contains(t, out.String(), "ann@example.com is on the Team plan")
}
