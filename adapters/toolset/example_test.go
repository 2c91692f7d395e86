package toolset_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reins/reins"
	"github.com/reins/reins/adapters/toolset"
)

func Example() {
	r := reins.New(reins.Options{})
	defer r.Close()
	session, err := r.Session("chat-1")
	if err != nil {
		log.Panic(err)
	}
	catalogue, err := toolset.Catalogue("browser") // for the model: Name, Description and Schema
	if err != nil {
		log.Panic(err)
	}
	tools := toolset.New(session, catalogue)

	result := tools.Call(context.Background(), "browser_capture", []byte(`{"full_page": true}`))
	fmt.Println(result.Text)
	// Output: error: invalid_argument: unknown field "full_page"; write it as fullPage
}
