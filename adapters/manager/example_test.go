package manager_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reins/reins"
	"github.com/reins/reins/adapters/manager"
)

func ExampleStart() {
	ctx := context.Background()
	m, err := manager.Start(ctx, manager.Options{Reins: reins.Options{Name: "My app"}})
	if err != nil {
		log.Print(err)
		return
	}
	defer m.Close()
	session, err := m.Reins().Session("chat-1")
	if err != nil {
		log.Print(err)
		return
	}
	// Until the person has chosen a tab in the manager, this fails with approval_pending.
	tab, err := session.Browser().Request(ctx, "the tab with your cart")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(tab.ID())
}
