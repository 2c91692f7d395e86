// Command reins lets an AI agent drive a browser, as an MCP server or from a shell.
package main

import (
	"os"

	"github.com/reins/reins/adapters/cli"
	_ "github.com/reins/reins/cmd/reins/internal/early" // may run the command, and exit
)

func main() { os.Exit(cli.Main()) }
