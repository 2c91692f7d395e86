package extensiontest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/reins/reins/browser/extension"
	"github.com/reins/reins/internal/browsertest"
)

// ReservePorts finds a free range below the ephemeral and the default ports. It holds the port after
// the range, which keeps other tests out of it.
func ReservePorts() (first int, release func(), _ error) {
	const lowest, blocks, size = 20000, 300, extension.Ports + 1
	for _, block := range rand.Perm(blocks) {
		first = lowest + block*size
		marker, err := listen(first + extension.Ports)
		if err != nil {
			continue
		}
		for port := first; port < first+extension.Ports && err == nil; port++ {
			var l net.Listener
			if l, err = listen(port); err == nil {
				err = l.Close()
			}
		}
		if release = func() { _ = marker.Close() }; err == nil {
			return first, release, nil
		}
		release()
	}
	return 0, nil, errors.New("no range of ports is free")
}

func listen(port int) (net.Listener, error) { return net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)) }

// Listen serves a handler on the next free port of the person's range.
func (p *Person) Listen(handler http.Handler) (*httptest.Server, error) {
	for port := p.FirstPort; port < p.FirstPort+extension.Ports; port++ {
		if l, err := listen(port); err == nil {
			server := &httptest.Server{Listener: l, Config: &http.Server{Handler: handler}}
			server.Start()
			return server, nil
		}
	}
	return nil, errors.New("every port of the range is taken")
}

// Instance is the extension's server as a Reins process has it.
type Instance struct {
	*extension.Server
	HTTP *httptest.Server
}

// Serve starts an instance, by default in the person's Home.
func (p *Person) Serve(options extension.Options) (_ *Instance, err error) {
	if options.Home == "" {
		options.Home = p.Home
	}
	i := &Instance{Server: extension.NewServer(options)}
	i.HTTP, err = p.Listen(i.Server)
	return i, err
}

// ServePaired starts an instance and pairs the browser with it.
func (p *Person) ServePaired(options extension.Options) (*Instance, error) {
	i, err := p.Serve(options)
	if err != nil {
		return nil, err
	}
	if err := p.Pair(func(code string) error { return i.Answer(code, true) }); err != nil {
		i.Stop()
		return nil, err
	}
	return i, nil
}

// Answer accepts or refuses the pairing that has a code.
func (i *Instance) Answer(code string, accept bool) error {
	var id string
	browsertest.Poll(func() bool {
		for _, pairing := range i.Pairings() {
			if pairing.Code == code {
				id = pairing.ID
			}
		}
		return id != ""
	})
	return i.Confirm(id, accept)
}

// Stop ends the instance and frees its port.
func (i *Instance) Stop() {
	_ = i.Close()
	i.HTTP.Close()
}
