// Gomacho is the peer of bonnet dump. With blacktop/go-macho, the library under
// ipsw, it prints the Swift types, protocols and conformances of a thin Mach-O
// file, or with -objc its Objective-C classes, categories and protocols.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/blacktop/go-macho"
	"github.com/blacktop/go-macho/types/objc"
	"github.com/blacktop/go-macho/types/swift"
)

func main() {
	log.SetFlags(0)
	wantObjC := flag.Bool("objc", false, "print Objective-C in place of Swift")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: gomacho [-objc] FILE")
	}
	file, err := macho.Open(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	out := bufio.NewWriter(os.Stdout)
	if *wantObjC {
		err = errors.Join(
			printAll(out, file.GetObjCClasses, (*objc.Class).Verbose),
			printAll(out, file.GetObjCCategories, (*objc.Category).Verbose),
			printAll(out, file.GetObjCProtocols, (*objc.Protocol).Verbose))
	} else {
		err = errors.Join(
			printAll(out, file.GetSwiftTypes, (*swift.Type).String),
			printAll(out, file.GetSwiftProtocols, (*swift.Protocol).String),
			printAll(out, file.GetSwiftProtocolConformances, (*swift.ConformanceDescriptor).String))
	}
	if err := errors.Join(err, out.Flush()); err != nil {
		log.Fatal(err)
	}
}

func printAll[T any](out io.Writer, read func() ([]T, error), format func(*T) string) error {
	records, err := read()
	for i := range records {
		fmt.Fprintln(out, format(&records[i]))
	}
	return err
}
