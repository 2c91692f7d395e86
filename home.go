package reins

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/localfile"
)

// Home returns the absolute path of the state directory, which need not exist: dir, else $REINS_HOME,
// else "reins" in the user's configuration directory.
func Home(dir string) (string, error) {
	if dir = cmp.Or(dir, os.Getenv("REINS_HOME")); dir != "" {
		return filepath.Abs(localfile.Expand(dir))
	}
	config, err := os.UserConfigDir()
	if err == nil {
		return filepath.Join(config, "reins"), nil
	}
	// Some hosts start their servers with an empty environment.
	if account, _ := user.Current(); account != nil && filepath.IsAbs(account.HomeDir) {
		return filepath.Join(account.HomeDir, ".config", "reins"), nil
	}
	return "", fault.New(fault.Unavailable, "there is no directory for state (%w); set REINS_HOME", err)
}
