package extension

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

const storeVersion = 1

// store is the file of paired browsers. Processes share it, so it is read afresh each time.
type store struct{ path string }

type stored struct {
	Version  int           `json:"version"`
	Browsers []credentials `json:"browsers"`
}

type credentials struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Key  []byte `json:"key"`
}

func (s store) load() ([]credentials, error) {
	content, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file stored
	if json.Unmarshal(content, &file) != nil || file.Version != storeVersion {
		return nil, fmt.Errorf("%s is damaged or from another version of Reins; delete it and pair again", s.path)
	}
	return file.Browsers, nil
}

func (s store) find(id string) (credentials, bool) {
	all, _ := s.load()
	if i := slices.IndexFunc(all, func(c credentials) bool { return c.ID == id }); i >= 0 {
		return all[i], true
	}
	return credentials{}, false
}

func (s store) update(change func([]credentials) []credentials) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	all, err := s.load()
	if err != nil {
		return err
	}
	content, err := json.Marshal(stored{Version: storeVersion, Browsers: change(all)})
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(s.path+".new", s.path)
}
