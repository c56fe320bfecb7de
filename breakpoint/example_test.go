package breakpoint_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/bonnet/bonnet/breakpoint"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/patch"
)

func Example() {
	session, err := patch.Attach(4242)
	if err != nil {
		log.Print(err)
		return
	}
	defer session.Close()
	set, err := breakpoint.Start(session, breakpoint.Options{Match: lookup.Name("App.greet")})
	if err != nil {
		log.Print(err)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if err := session.Wait(ctx); err != nil {
		log.Print(err)
	}
	for _, b := range set.Report().Breakpoints {
		if b.Hits != nil {
			fmt.Println(*b.Hits, b.Display)
		}
	}
}
