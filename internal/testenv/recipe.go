package testenv

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
)

// A recipe fills a folder: it writes files, then runs commands there. The
// folder is named by the recipe's hash. Commands reach earlier results by such
// names too, so a changed source, flag or compiler can never meet a stale result.
type recipe struct {
	Files    map[string]string
	Commands [][]string
}

// add appends a command, given in pieces.
func (r *recipe) add(tool string, args ...[]string) {
	command := []string{tool}
	for _, piece := range args {
		command = append(command, piece...)
	}
	r.Commands = append(r.Commands, command)
}

// make returns the recipe's folder, following the recipe if no one has yet.
func (r *recipe) make() (string, error) {
	swift, err := swiftToolchain()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode([]any{swift.version, r}); err != nil {
		return "", err
	}
	dir, err := cachePath("fixtures", hex.EncodeToString(hash.Sum(nil)[:12]))
	if err != nil {
		return "", err
	}
	return dir, buildOnce(dir, r.follow)
}

func (r *recipe) follow(dir string) error {
	for name, text := range r.Files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	for _, command := range r.Commands {
		if _, err := run(dir, command[0], command[1:]...); err != nil {
			return err
		}
	}
	return nil
}

// words makes a piece of a command.
func words(args ...string) []string { return args }

// when makes a piece of a command that is empty unless the condition holds.
func when(condition bool, args ...string) []string {
	if !condition {
		return nil
	}
	return args
}
