package cdp

import (
	"bufio"
	"errors"
	"io"
)

// pipe speaks the framing of --remote-debugging-pipe: each message ends in a zero byte.
type pipe struct {
	from   io.ReadCloser
	to     io.WriteCloser
	reader *bufio.Reader
}

// Pipe is a transport over the two pipes of a browser that we started.
func Pipe(from io.ReadCloser, to io.WriteCloser) Transport {
	return &pipe{from: from, to: to, reader: bufio.NewReaderSize(from, 64<<10)}
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Write(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }
