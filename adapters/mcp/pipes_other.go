//go:build !unix

package mcp

import (
	"context"
	"io"
	"os"
)

// watchHangup has nothing to wait on here: the next write finds that the reader is gone.
func watchHangup(context.Context, *os.File, func()) {}

// polled leaves in as it is: the runtime cannot poll an inherited pipe here.
func polled(in io.Reader, _ io.Writer) (_ io.Reader, restore func()) { return in, func() {} }
