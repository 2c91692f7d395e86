package android_test

import (
	"fmt"
	"io"
	"net"
	"net/http/httptrace"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/desktop/android"
)

// android_ui puts the prefix before its device, which a model may have copied with the prefix from app_list.
func TestAPrefixedSerialIsFoundOnAServerThatHasJustStarted(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := server.Addr().String()
	require.NoError(t, server.Close())

	startAfterRefusal := func(_, _ string, refusal error) {
		if refusal == nil {
			return
		}
		server, err := net.Listen("tcp", address)
		require.NoError(t, err)
		t.Cleanup(func() { _ = server.Close() })
		go func() {
			if conn, err := server.Accept(); err == nil {
				defer conn.Close()
				const listing = "abc device\n"
				_, _ = io.CopyN(io.Discard, conn, int64(len("000ehost:devices-l")))
				_, _ = fmt.Fprintf(conn, "OKAY%04x%s", len(listing), listing)
			}
		}()
	}
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{ConnectDone: startAfterRefusal})
	device, _, err := android.New(android.Options{Address: address}).Find(ctx, "android:android:abc")
	require.NoError(t, err)
	assert.Equal(t, "android:abc", device.ID)
}
