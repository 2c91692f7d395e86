package extension

import (
	"bytes"
	"context"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/coder/websocket/wsjson"

	"github.com/reins/reins/internal/budget"
	"github.com/reins/reins/internal/fault"
)

const (
	pairingTime = 5 * time.Minute
	// maxAttempts, within pairingTime, keeps a stranger from trying until it hits the popup's code.
	maxAttempts = 20
)

// Pairing is a browser that asks to be paired. The person compares Code with the one in its popup, and
// confirms in both places.
type Pairing struct {
	ID      string    `json:"id"`
	Code    string    `json:"code"`
	Browser string    `json:"browser"` // its own word; show it as foreign text
	Expires time.Time `json:"expires"`
}

type offer struct {
	Pairing
	answer chan bool
}

// Pairings lists those that wait for [Server.Confirm]. Among several processes, the extension offers
// itself first to one that has called this in the last few seconds.
func (s *Server) Pairings() []Pairing {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched = time.Now()
	list := make([]Pairing, len(s.offers))
	for i, o := range s.offers {
		list[i] = o.Pairing
	}
	return list
}

// Confirm gives the person's answer, once. The pairing is made when they have confirmed in the popup too.
func (s *Server) Confirm(id string, accept bool) error {
	o := s.takeOffer(id)
	if o == nil {
		return fault.New(fault.NotFound, "that pairing was answered, cancelled or has expired; start again in the extension's popup")
	}
	o.answer <- accept
	return nil
}

func (s *Server) takeOffer(id string) *offer {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.offers, func(o *offer) bool { return o.ID == id })
	if i < 0 {
		return nil
	}
	o := s.offers[i]
	s.offers = slices.Delete(s.offers, i, i+1)
	return o
}

func (s *Server) mayAttempt() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attempts = slices.DeleteFunc(s.attempts, func(at time.Time) bool { return time.Since(at) > pairingTime })
	if len(s.attempts) >= maxAttempts {
		return false
	}
	s.attempts = append(s.attempts, time.Now())
	return true
}

func (s *Server) pair(ctx context.Context, v visitor, first greeting) {
	if !s.mayAttempt() {
		return
	}
	agreed, code, err := agree(ctx, v, first)
	if err != nil {
		return
	}
	o := &offer{Pairing{ID: agreed.ID, Code: code, Browser: agreed.Name, Expires: time.Now().Add(pairingTime)}, make(chan bool, 1)}
	s.mu.Lock()
	s.offers = append(s.offers, o)
	s.mu.Unlock()
	defer s.takeOffer(o.ID)

	ctx, cancel := context.WithDeadline(ctx, o.Expires)
	defer cancel()
	inPopup := make(chan bool)
	s.running.Go(func() {
		defer cancel()
		var g greeting
		if wsjson.Read(ctx, v.socket, &g) == nil && g.Type == "confirm" {
			close(inPopup)
			_, _, _ = v.socket.Read(ctx) // returns when the extension gives up
		}
	})
	select {
	case <-ctx.Done():
		return
	case accepted := <-o.answer:
		if !accepted {
			return
		}
	}
	select {
	case <-ctx.Done():
		return
	case <-inPopup:
	}
	if s.store.update(func(all []credentials) []credentials { return append(all, agreed) }) == nil {
		_ = wsjson.Write(ctx, v.socket, greeting{Type: "paired"})
		<-ctx.Done()
	}
}

// agree runs an ECDH exchange. The extension commits to its key before it sees ours, so neither side
// can steer the code.
func agree(ctx context.Context, v visitor, first greeting) (agreed credentials, code string, err error) {
	private, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return agreed, "", err
	}
	ours := private.PublicKey().Bytes()
	answer, err := v.ask(ctx, greeting{Type: "key", Key: ours})
	if err != nil {
		return agreed, "", err
	}
	if sum := sha256.Sum256(answer.Key); !bytes.Equal(sum[:], first.Commitment) {
		return agreed, "", errors.New("the key is not the one committed to")
	}
	theirs, err := ecdh.P256().NewPublicKey(answer.Key)
	if err != nil {
		return agreed, "", err
	}
	secret, err := private.ECDH(theirs)
	if err != nil {
		return agreed, "", err
	}
	bits, err := hkdf.Key(sha256.New, secret, slices.Concat(answer.Key, ours), fmt.Sprint("reins pairing ", v.port), 52)
	if err != nil {
		return agreed, "", err
	}
	digits := binary.BigEndian.Uint32(bits[48:]) % 1_000_000
	agreed = credentials{Key: bits[:32], ID: hex.EncodeToString(bits[32:48]), Name: budget.Clip(first.Browser, 60)}
	return agreed, fmt.Sprintf("%03d %03d", digits/1000, digits%1000), nil
}
