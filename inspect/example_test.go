package inspect_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

// This lists the fields of a global in a core.
func ExampleInspector_Read() {
	p, err := process.OpenCore("core", process.CoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	inspector, err := inspect.Open(p)
	if err != nil {
		log.Print(err)
		return
	}
	report, err := inspector.Read(inspect.Options{Expression: "App.Config.shared", Limits: value.Limits{Depth: 2}})
	if err != nil {
		log.Print(err)
		return
	}
	for _, field := range report.Children {
		line, _ := field.SwiftLine(80)
		fmt.Println(field.Name, "=", line)
	}
}
