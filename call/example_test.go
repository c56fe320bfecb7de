package call_test

import (
	"fmt"
	"log"
	"time"

	"github.com/bonnet/bonnet/call"
	"github.com/bonnet/bonnet/patch"
)

func ExampleRun() {
	session, err := patch.Attach(4242)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	report, err := call.Run(session, call.Options{Name: "App.greet", Args: []string{"Ann"}, Timeout: time.Second})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*report.Value.Value)
}
