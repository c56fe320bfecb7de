// Gendocs writes what is derived from bonnet's tree of commands: the reference in
// docs/commands.md, or a release's man pages and completions.
//
//	gendocs -reference FILE
//	gendocs -release DIR -version VERSION -date YYYY-MM-DD
package main

//go:generate go run . -reference ../../../docs/commands.md

import (
	"bytes"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/cli"
)

func main() {
	referenceFile := flag.String("reference", "", "write the command reference to `FILE`")
	releaseFolder := flag.String("release", "", "write man/ and completions/ in `DIR`")
	var e edition
	flag.StringVar(&e.version, "version", "", "the `VERSION` that the man pages name")
	flag.StringVar(&e.date, "date", "", "the `DATE` that the man pages name")
	flag.Parse()

	var err error
	switch root := commandTree(); {
	case *referenceFile != "":
		err = os.WriteFile(*referenceFile, []byte(reference(root)), 0o666)
	case *releaseFolder != "":
		err = writeRelease(*releaseFolder, root, e)
	default:
		err = errors.New("give -reference or -release")
	}
	if err != nil {
		log.Fatal(err)
	}
}

// commandTree returns the root command, with the flag that cobra adds only when it runs.
func commandTree() *cobra.Command {
	root := cli.NewRootCommand()
	root.InitDefaultVersionFlag()
	return root
}

func writeRelease(folder string, root *cobra.Command, e edition) error {
	var bash, zsh, fish, powerShell bytes.Buffer
	const withDescriptions = true
	if err := errors.Join(
		root.GenBashCompletionV2(&bash, withDescriptions),
		root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, withDescriptions),
		root.GenPowerShellCompletionWithDesc(&powerShell),
	); err != nil {
		return err
	}
	files := map[string]string{
		"completions/bonnet.bash": bash.String(),
		"completions/_bonnet":     zsh.String(),
		"completions/bonnet.fish": fish.String(),
		"completions/bonnet.ps1":  powerShell.String(),
	}
	for _, cmd := range commands(root) {
		files["man/"+pageName(cmd)+".1"] = manPage(cmd, e)
	}
	for name, content := range files {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}
