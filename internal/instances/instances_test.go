package instances

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheLivingAreListed(t *testing.T) {
	r := In(t.TempDir())
	self, leave, err := r.Join(2001)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(r.file(2002, ".json"), []byte(`{"version":1,"port":2002}`), 0o600))
	require.NoError(t, os.WriteFile(r.file(2002, ".lock"), nil, 0o600))
	assert.Equal(t, []Instance{self}, r.List())
	info, err := os.Stat(r.file(2001, ".json"))
	require.NoError(t, err)
	assert.Zero(t, info.Mode()&0o077)

	require.NoError(t, leave())
	assert.Empty(t, r.List())
}

func TestServes(t *testing.T) {
	r := In(t.TempDir())
	_, leave, err := r.Join(2001)
	require.NoError(t, err)
	defer func() { assert.NoError(t, leave()) }()
	for url, want := range map[string]bool{
		"http://127.0.0.1:2001/manage":         true,
		"HTTP://LocalHost.:02001":              true,
		"http://[::ffff:7f00:1]:2001/":         true,
		"http://0x7f.1:2001?x":                 true,
		"http://a:1@2130706433:2001#x":         true,
		"http:\\\\localhost:20\t01\\setup":     true,
		"blob:http://localhost:2001/x":         true,
		"http://localhost:2000/own":            true,
		"http://localhost:9/manage?" + Mark:    true,
		"http://localhost:2002/manage":         false,
		"http://localhost:2001@shop.test/":     false,
		"http://shop.test/?next=http://x:2001": false,
		"https://shop.test/":                   false,
	} {
		assert.Equal(t, want, r.Serves(url, 2000), url)
	}
}
