package hook_test

import (
	"fmt"
	"log"
	"time"

	"github.com/bonnet/bonnet/hook"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/patch"
)

func ExampleInstall() {
	session, err := patch.Attach(4242)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	report, err := hook.Install(session, hook.Options{Match: lookup.Name("App.isLicensed"), Return: new("true"), Timeout: time.Second})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(report.Missed), "calls are missed")
}
