//go:build e2e

package apps

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/reins/reins/approval"
	"github.com/reins/reins/desktop"
)

// endOffice ends the launchers that this test started, with all that they run. One that outlives its display
// starts LibreOffice again, on the next display to get that number.
func endOffice() {
	children, _ := (&process.Process{Pid: int32(os.Getpid())}).Children()
	for _, child := range children {
		if name, _ := child.Name(); name == "oosplash" {
			_ = syscall.Kill(-int(child.Pid), syscall.SIGKILL)
		}
	}
}

// LibreOffice's launcher hands a second app over to the running process, and ends.
func TestLaunchingCalcBesideWriterReportsCalcsWindow(t *testing.T) {
	a, _ := onDesktop(t)
	t.Setenv("SAL_USE_VCLPLUGIN", "gtk3")
	t.Cleanup(endOffice)
	a = (&person{answer: approval.Conversation}).supervises(t, a)
	for _, name := range []string{"LibreOffice Writer", "LibreOffice Calc"} {
		outcome, err := a.Manage(t.Context(), ManageOptions{Action: Launch, App: name, DurationMs: 30_000})
		require.NoError(t, err, "the test needs Debian's libreoffice-writer and libreoffice-calc")
		require.Equal(t, "launched", outcome.Status, outcome)
		// A window is shown before its document gives it a title.
		assert.Eventually(t, func() bool {
			windows, _ := a.desktop.Windows(t.Context(), desktop.ListOptions{Refresh: true})
			return slices.ContainsFunc(windows, func(w desktop.Listing) bool { return w.App == outcome.App && strings.HasSuffix(w.Title, name) })
		}, 20*time.Second, 20*time.Millisecond, "%s was reported as %s", name, outcome)
	}
}
