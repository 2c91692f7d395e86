package extension

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
)

const nonceSize = 32

// prove shows the visitor that we hold its key, and reports whether it holds it too.
func (s *Server) prove(ctx context.Context, v visitor, hello greeting) bool {
	known, ok := s.store.find(hello.Browser)
	if !ok || len(hello.Nonce) != nonceSize {
		return false
	}
	nonce := make([]byte, nonceSize)
	_, _ = rand.Read(nonce)
	answer, err := v.ask(ctx, greeting{Type: "proof", Nonce: nonce, Proof: proof(known.Key, "server", v.port, hello.Nonce, nonce)})
	return err == nil && hmac.Equal(answer.Proof, proof(known.Key, "extension", v.port, hello.Nonce, nonce))
}

// proof covers the role, so that it cannot be reflected, and the port, so that a stranger on another
// port cannot pass it on.
func proof(key []byte, role string, port int, theirs, ours []byte) []byte {
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "reins %s %d %s%s", role, port, theirs, ours)
	return mac.Sum(nil)
}
