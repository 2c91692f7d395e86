package approval_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/internal/fault"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestASiteIsAHostWithItsSubdomains(t *testing.T) {
	for _, c := range []struct {
		grant, url string
		want       bool
	}{
		{"shop.test", "https://shop.test/cart", true},
		{"shop.test", "http://a.b.shop.test:8080", true},
		{"shop.test", "https://SHOP.test./", true},
		{"shop.test", "https://ann:secret@shop.test/", true},
		{"shop.test", "https://shop.test/100%", true},
		{" https://Shop.test:443/cart ", "http://shop.test", true},
		{"*.shop.test", "https://pay.shop.test", true},
		{"bücher.test", "https://xn--bcher-kva.test", true},
		{"my_host", "http://my_host:3000", true},
		{"::1", "http://[0:0:0:0:0:0:0:1]:80/", true},
		{"127.0.0.1", "http://127.0.0.1:9/", true},
		{"*", "https://any.test", true},
		{"pay.shop.test", "https://shop.test", false},
		{"shop.test", "https://workshop.test", false},
		{"shop.test", "https://shop.test.other.test", false},
		{"shop.test", "https://shop.test@other.test", false},
		{"shop.test", "https://shop.test:80@other.test", false},
		{"shop.test", `https://other.test\@shop.test`, false},
		{"shop.test", "https://other.test#@shop.test", false},
		{"shop.test", "https://other.test?.shop.test", false},
		{"shop.test", "other.test/?next=https://shop.test", false},
		{"shop.test", "https://sh\u043ep.test", false},
		{"0.0.1", "http://127.0.0.1", false},
		{"localhost", "http://127.0.0.1", false},
		{"*", "file:///a", false},
	} {
		s := newSession(t, approval.Options{Sites: []string{c.grant}})
		assert.Equal(t, c.want, s.HasSite(t.Context(), c.url), "%s for %s", c.grant, c.url)
		assert.Equal(t, c.want, s.RequireSite(t.Context(), c.url) == nil, "%s for %s", c.grant, c.url)
	}
}

func TestAGrantThatIsNoSiteIsRefused(t *testing.T) {
	for _, site := range []string{"", " ", ".", "https://", "a.test,b.test", "a.test b.test", "shop.*", "/path"} {
		_, err := approval.NewSession("s", approval.Options{Sites: []string{site}})
		assert.ErrorIs(t, err, fault.InvalidArgument, "%q", site)
	}
}

func TestOnlyTheHostOfAURLCounts(t *testing.T) {
	s := newSession(t, approval.Options{Sites: []string{"shop.test"}})
	hosts := map[string]bool{"shop.test": true, "a.shop.test": true, "ashop.test": false, "shop.test.a": false}
	rapid.Check(t, func(rt *rapid.T) {
		host := rapid.SampledFrom([]string{"shop.test", "a.shop.test", "ashop.test", "shop.test.a"}).Draw(rt, "host")
		before := rapid.StringMatching(`https?://((shop\.test|ann)(:80)?@)?`).Draw(rt, "before")
		after := rapid.StringMatching(`(:8080)?([/?#\\]([/?#\\@.%]|https://|shop\.test)*)?`).Draw(rt, "after")
		require.Equal(rt, hosts[host], s.HasSite(t.Context(), before+host+after), before+host+after)
	})
}

func FuzzNothingAfterTheHostWidensAGrant(f *testing.F) {
	for _, seed := range []string{"@shop.test", ".shop.test", "/shop.test", "https://shop.test/", "%zz", "\x00"} {
		f.Add(seed)
	}
	s := newSession(f, approval.Options{Sites: []string{"shop.test"}})
	f.Fuzz(func(t *testing.T, rest string) {
		for _, end := range []string{"/", `\`, "?", "#"} {
			require.False(t, s.HasSite(t.Context(), "https://other.test"+end+rest))
			require.True(t, s.HasSite(t.Context(), "https://shop.test"+end+rest))
		}
	})
}
