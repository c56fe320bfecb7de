// Bonnet shows what is under the bonnet of Swift and Haskell programs.
package main

import (
	"os"

	"github.com/bonnet/bonnet/internal/cli"
)

func main() { os.Exit(cli.Main()) }
