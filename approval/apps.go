package approval

import "context"

// HasApp reports, without asking, whether an app is granted, by the name of its executable.
func (s *Session) HasApp(ctx context.Context, app string) bool {
	return s.has(ctx, Subject{Kind: KindApp, App: app})
}

// RequireApp returns nil once an app may be read and operated, asking the person if need be.
func (s *Session) RequireApp(ctx context.Context, app string) error {
	return s.requireAsIs(ctx, Request{Kind: KindApp, App: app})
}

// RequireForeground returns nil once an app may be raised and given real input, asking the person if need be.
func (s *Session) RequireForeground(ctx context.Context, app string) error {
	return s.requireAsIs(ctx, Request{Kind: KindForeground, App: app})
}

// RequireConnect returns nil once a connector may be used for an app, asking the person if need be.
// The detail is the whole command or URL: it is shown and logged, and another one is asked about afresh.
func (s *Session) RequireConnect(ctx context.Context, app, connector, detail string) error {
	return s.requireAsIs(ctx, Request{Kind: KindConnect, App: app, Name: connector, Detail: detail})
}

// RequireInstall returns nil once the person has allowed this call to install something from a source.
func (s *Session) RequireInstall(ctx context.Context, name, source string) error {
	return s.requireAsIs(ctx, Request{Kind: KindInstall, Name: name, Detail: source})
}
