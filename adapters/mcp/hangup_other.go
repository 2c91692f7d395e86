//go:build !unix

package mcp

import (
	"context"
	"os"
)

// watchHangup has nothing to wait on here: the next write finds that the reader is gone.
func watchHangup(context.Context, *os.File, func()) {}
