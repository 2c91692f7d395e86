// Browseronly prints the flags that importing package browser has registered.
package main

import (
	"flag"
	"fmt"

	"github.com/reins/reins/browser"
)

func main() {
	defer browser.New(browser.Options{}).Close()
	flag.VisitAll(func(f *flag.Flag) { fmt.Println(f.Name) })
}
