//go:build !unix

package shortcut

// Take leaves the command to this process: here a socket needs package net, which is initialised late.
func Take([]string) (code int, done bool) { return 0, false }
