//go:build e2e

package browser_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/reins/reins/browser" //nolint:revive // tables of steps read better unqualified
	"github.com/reins/reins/internal/browsertest"
)

func TestFilesReachThePage(t *testing.T) {
	dir := t.TempDir()
	a, b := writeFile(t, dir, "a.txt", "alpha"), writeFile(t, dir, "报告 (1).txt", "beta")
	site := newSite(t)
	for _, c := range []struct {
		name string
		step Step
		want string
	}{
		{"an input", Upload(CSS("#plain"), a), "a.txt=alpha"},
		{"several files", Upload(CSS("#many"), a, b), "a.txt=alpha,报告 (1).txt=beta"},
		{"a hidden input", Upload(CSS("#unseen"), a), "a.txt=alpha"},
		{"a label", Upload(CSS("#label"), a), "a.txt=alpha"},
		{"a chooser button", Upload(button("Browse"), a), "a.txt=alpha"},
		{"a chooser without an input in the page", Upload(button("Attach"), a), "a.txt=alpha"},
		{"a drop", Drop(CSS("#zone"), a, b), "a.txt=alpha,报告 (1).txt=beta"},
	} {
		for place, url := range map[string]string{"": site.URL + "/upload.html", "iframe": site.Page(`<iframe src="{{other}}/upload.html" style="margin:70px;width:700px;height:300px"></iframe>`)} {
			t.Run(c.name+" "+place, func(t *testing.T) {
				p, step := shared(t).visit(t, newSite(t), url), c.step
				if step.Selector != "" {
					step.Frame = place
				}
				receipt := p.act(step)
				p.assertHits(c.want)
				require.Len(t, receipt.Outputs, 1)
				assert.Equal(t, "a.txt", receipt.Outputs[0].Files[0])
				assert.Contains(t, receipt.String(), "a.txt")
				assertOmits(t, everything(t, receipt), dir, "alpha")
			})
		}
	}
}

// everything is all that a result can disclose: its text and its JSON.
func everything(t *testing.T, result fmt.Stringer) string {
	t.Helper()
	encoded, err := json.Marshal(result)
	require.NoError(t, err)
	return result.String() + "\n" + string(encoded)
}

func TestUploadFillAndSubmitAreOneBatch(t *testing.T) {
	p := open(t, `<form method="post" action="/save" enctype="multipart/form-data"><input type="file" name="file" aria-label="File"><input name="note"><button>Send</button></form>`)
	p.site.Handle("/save", func(w http.ResponseWriter, r *http.Request) {
		if file, header, err := r.FormFile("file"); assert.NoError(t, err) {
			content, _ := io.ReadAll(file)
			p.site.Write(w, fmt.Sprintf("%s %s %s", header.Filename, content, r.FormValue("note")))
		}
	})
	receipt := p.act(Upload(p.ref(`button "File"`), writeFile(t, t.TempDir(), "a.txt", "alpha")), Fill(CSS("[name=note]"), "urgent"), Click(button("Send")))
	assertShows(t, receipt.Text, `"a.txt alpha urgent"`)
}

func TestEveryFileIsCheckedBeforeStepOne(t *testing.T) {
	dir := t.TempDir()
	good := writeFile(t, dir, "good.txt", "good")
	require.NoError(t, os.Symlink(filepath.Join(dir, "absent"), filepath.Join(dir, "dangling")))
	require.NoError(t, exec.Command("mkfifo", filepath.Join(dir, "pipe")).Run())
	tab := fixture(t, "upload.html")
	for _, c := range []struct {
		name, path string
		code       Code
	}{
		{"relative", "testdata/upload.html", ErrInvalidArgument},
		{"empty", "", ErrInvalidArgument},
		{"absent", filepath.Join(dir, "absent"), ErrNotFound},
		{"a directory", dir, ErrInvalidArgument},
		{"a pipe", filepath.Join(dir, "pipe"), ErrInvalidArgument},
		{"a dangling link", filepath.Join(dir, "dangling"), ErrInvalidArgument},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab.in(t)
			for _, step := range []Step{Upload(CSS("#many"), good, c.path), Drop(CSS("#zone"), c.path)} {
				receipt := p.try(Batch{Steps: []Step{Click(button("Nothing")), step}})
				assertRefused(t, receipt, c.code)
				assert.Equal(t, []int{0, 2}, []int{receipt.Completed, receipt.FailedStep})
			}
			p.assertHits()
		})
	}
}

func TestAnUploadThatCannotWorkSaysSo(t *testing.T) {
	t.Parallel()
	file := writeFile(t, t.TempDir(), "a.txt", "alpha")
	p := fixture(t, "upload.html")
	assertRefused(t, p.try(Batch{Steps: []Step{Upload(CSS("#plain"), file, file)}}), ErrInvalidArgument)
	assertRefused(t, p.try(Batch{Steps: []Step{Upload(CSS("#barred"), file)}}), ErrDisabled)

	receipt := p.try(Batch{Steps: []Step{Upload(button("Nothing"), file).Within(patience + 10*time.Second)}})
	require.Error(t, receipt.Err())
	assert.Contains(t, receipt.Error.Message, "chooser")
	assert.True(t, receipt.InputDispatched)
	p.assertHits("clicked")

	p.act(Click(button("Browse")))
	p.act(Upload(button("Browse"), file))
	p.assertHits("clicked", "a.txt=alpha")
}

func TestADropThatNobodyTakesDoesNotOpenTheFile(t *testing.T) {
	p := open(t, `<p>Not a drop zone</p>`)
	file := writeFile(t, t.TempDir(), "a.txt", "alpha")
	p.fails(ErrNoEffect, Drop(CSS("p"), file))
	assert.False(t, p.rig.shows(t, "file://"+file))
}

func TestAHugeUploadCostsNoMemory(t *testing.T) {
	const size, tail = 2 << 30, "the last twenty byte"
	file, err := os.Create(filepath.Join(t.TempDir(), "huge.bin"))
	require.NoError(t, err)
	_, err = file.WriteAt([]byte(tail), size-int64(len(tail)))
	require.NoError(t, errors.Join(err, file.Close()))

	p := fixture(t, "upload.html")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p.act(Upload(CSS("#plain"), file.Name()), Drop(CSS("#zone"), file.Name()))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(32<<20))
	assert.Equal(t, fmt.Sprint(int64(size)), p.js(`plain.files[0].size`))
	p.assertHits("huge.bin="+tail, "huge.bin="+tail)
}

func TestAnAttachedBrowserIsGivenPathsNotBytes(t *testing.T) {
	chromium := host(t)
	tunnel := browsertest.NewTunnel(t, chromium)
	p := attach(t, chromium, Options{Endpoint: tunnel.Socket}).fixture(t, "upload.html")
	file := writeFile(t, t.TempDir(), "a.txt", strings.Repeat("alpha", 200_000))
	before := len(tunnel.Sent())
	p.act(Upload(CSS("#plain"), file))
	p.assertHits("a.txt=alphaalphaalphaalpha")
	assert.Regexp(t, `DOM.setFileInputFiles.*`+regexp.QuoteMeta(file), tunnel.Sent()[before:])
	assert.Less(t, len(tunnel.Sent())-before, 500_000)
}

func TestARemoteBrowserGetsTheFileOrTheUploadIsRefused(t *testing.T) {
	dir, chromium := t.TempDir(), host(t)
	file := writeFile(t, dir, "a.txt", "alpha")
	// Behind this tunnel our paths lead nowhere, as on another machine.
	tunnel := browsertest.NewTunnel(t, chromium, dir, filepath.Join(dir, "elsewhere"))
	r := attach(t, chromium, Options{Endpoint: tunnel.Socket})
	for _, step := range []Step{Upload(CSS("#plain"), file), Drop(CSS("#zone"), file)} {
		t.Run(string(step.Op), func(t *testing.T) {
			p := r.fixture(t, "upload.html")
			if receipt := p.try(Batch{Steps: []Step{step}}); receipt.Error == nil {
				p.assertHits("a.txt=alpha")
			} else {
				assert.Regexp(t, "remote|machine", receipt.Error.Message)
			}
		})
	}
}
