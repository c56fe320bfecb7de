// Fetchcorpus downloads the corpus of real programs into the user's cache, and
// prints the name and path of each file.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/bonnet/bonnet/internal/testenv"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("corpus: ")
	if err := testenv.FetchCorpus(os.Stderr); err != nil {
		log.Fatal(err)
	}
	entries, err := testenv.FindCorpus()
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range entries {
		fmt.Printf("%s\t%s\n", entry.Name, entry.Path)
	}
}
