// Command reins lets an AI agent drive a browser, as an MCP server or from a shell.
package main

import (
	"os"

	"github.com/reins/reins/adapters/cli"
)

func main() { os.Exit(cli.Main()) }
