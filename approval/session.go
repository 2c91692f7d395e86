package approval

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/fault"
	"github.com/reins/reins/internal/localfile"
)

// Options are the person's standing grants. The zero value grants nothing and asks nobody.
type Options struct {
	Approver Approver // asked for what the standing grants do not cover
	Sites    []string // host names, each with its subdomains; "*" is every site
	Paths    []string // files, or directories with all under them, that any site may be given
	Eval     bool     // whether the agent may run scripts in pages
}

// Session is one conversation's grants. It is safe for concurrent use.
type Session struct {
	id       string
	approver Approver
	eval     bool
	grants   grants
}

// NewSession fails if a standing grant is not a site or names a path that does not exist.
func NewSession(id string, options Options) (*Session, error) {
	s := &Session{id: id, approver: options.Approver, eval: options.Eval}
	for _, site := range options.Sites {
		if err := s.GrantSite(site); err != nil {
			return nil, err
		}
	}
	for _, path := range options.Paths {
		if err := s.GrantPath(path); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// ID names the conversation.
func (s *Session) ID() string { return s.id }

// GrantSite allows a host name, or the host of a URL, with its subdomains. Call it only on the person's word.
func (s *Session) GrantSite(site string) (err error) {
	if site = strings.TrimSpace(site); site != anySite {
		if site, err = parseSite(site); err != nil {
			return err
		}
	}
	s.grants.add(grant{kind: KindSite, site: site})
	return nil
}

// GrantPath allows a file, or all under a directory, for any site. Call it only on the person's word.
func (s *Session) GrantPath(path string) error {
	if strings.TrimSpace(path) == "" {
		return fault.New(fault.InvalidArgument, "an empty path cannot be granted; name a file or directory")
	}
	resolved, err := filepath.Abs(localfile.Expand(path))
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return fault.New(fault.InvalidArgument, "the path %q cannot be granted: %w", path, err)
	}
	s.grants.add(grant{kind: KindFile, site: anySite, path: resolved})
	return nil
}

// HasSite reports, without asking, whether the site of a URL is granted.
func (s *Session) HasSite(ctx context.Context, url string) bool {
	site, err := parseSite(url)
	return err == nil && s.has(ctx, Request{Kind: KindSite, Site: site})
}

// HasFile reports, without asking, whether a file may be opened.
func (s *Session) HasFile(ctx context.Context, path string) bool {
	resolved, err := localfile.Resolve(path)
	return err == nil && s.has(ctx, Request{Kind: KindFile, Path: resolved})
}

// RequireSite returns nil once the site of a URL is granted, asking the person if need be.
func (s *Session) RequireSite(ctx context.Context, url string) error {
	site, err := parseSite(url)
	if err != nil {
		return err
	}
	return s.require(ctx, Request{Kind: KindSite, Site: site}, fmt.Sprintf("the site %q", site), "--allow-site")
}

// RequireFile returns an absolute path with its links resolved once that file is granted for the site of
// the destination URL, asking the person if need be. An empty destination means opening the file itself.
func (s *Session) RequireFile(ctx context.Context, path, destination string) (resolved string, err error) {
	request := Request{Kind: KindFile}
	if request.Path, err = localfile.Resolve(path); err != nil {
		return "", err
	}
	if destination != "" {
		if request.Site, err = parseSite(destination); err != nil {
			return "", err
		}
	}
	what := fmt.Sprintf("the file %q", filepath.Base(path))
	// The same refusal as for a file that exists, so that the agent cannot explore the disk.
	// Nor is the person asked about a directory, which would grant all under it.
	if info, err := os.Stat(request.Path); (err != nil || !info.Mode().IsRegular()) && !s.has(ctx, request) {
		return "", notGranted(what, "--allow-path")
	}
	if err := s.require(ctx, request, what, "--allow-path"); err != nil {
		return "", err
	}
	return request.Path, nil
}

// RequireEval returns nil if the agent may run scripts. It is a standing grant only.
func (s *Session) RequireEval() error {
	if !s.eval {
		return notGranted("eval", "--allow-eval")
	}
	return nil
}

// ChooseTab has the person pick one of their tabs, and returns its ID. Its site is granted with it.
func (s *Session) ChooseTab(ctx context.Context, hint string, choices []Choice) (string, error) {
	if s.approver == nil {
		return "", fault.New(fault.NotGranted, "nobody can be asked for a tab here; open the page in a new tab with browser_tabs open")
	}
	answer, err := s.ask(ctx, Request{Kind: KindTab, Hint: hint, Choices: choices}, "a tab")
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(choices, func(c Choice) bool { return c.ID == answer.Choice })
	if i < 0 {
		return "", fault.New(fault.Denied, "the person chose no tab; ask them which one to use")
	}
	if site, err := parseSite(choices[i].URL); err == nil && strings.HasPrefix(choices[i].URL, "http") {
		s.grants.add(grant{kind: KindSite, site: site})
	}
	return answer.Choice, nil
}

func (s *Session) has(ctx context.Context, request Request) bool {
	return s.grants.allow(request) || s.once(ctx).allow(request)
}

func (s *Session) require(ctx context.Context, request Request, what, flag string) error {
	if s.has(ctx, request) {
		return nil
	}
	if s.approver == nil {
		return notGranted(what, flag)
	}
	answer, err := s.ask(ctx, request, what)
	if err != nil {
		return err
	}
	given := grant{kind: request.Kind, site: request.Site, path: request.Path}
	if answer.Scope == Conversation {
		s.grants.add(given)
	} else if call := s.once(ctx); call != nil {
		call.add(given)
	}
	return nil
}

func (s *Session) ask(ctx context.Context, request Request, what string) (Answer, error) {
	request.Session = s.id
	answer, err := s.approver.Approve(ctx, request)
	if err != nil {
		return Answer{}, fault.From(err)
	}
	if answer.Scope != Once && answer.Scope != Conversation {
		return Answer{}, fault.New(fault.Denied, "the person refused %s; do not ask again unless they say so", what)
	}
	return answer, nil
}

func notGranted(what, flag string) error {
	return fault.New(fault.NotGranted, "%s is not granted; the person can allow it with %s", what, flag)
}
