package view_test

import (
	"fmt"
	"log"

	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/ghc/view"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

func Example() {
	p, err := process.OpenCore("core", process.CoreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer p.Close()
	rt, err := closure.New(p)
	if err != nil {
		log.Fatal(err)
	}
	v := view.New(rt, value.Limits{Depth: 2}).Read("it", view.Place{Address: 0x42001f3a08})
	fmt.Println(v.Type, len(v.Children))
}
