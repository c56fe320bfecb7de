package info

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Suggestion is a command that is worth trying on the file.
type Suggestion struct {
	Command string `json:"command"` // Quoted for a POSIX shell.
	Purpose string `json:"purpose"`
}

// A target is what names an image on a command line.
type target struct {
	path  string
	image string // For --image; "" if the path is enough.
}

func targetOf(p *program.Program) target {
	m := p.Member
	switch {
	case m == nil:
		return target{path: p.Image.Path}
	case m.Object != "" || len(m.Container.Binaries) > 1:
		return target{m.Container.Path, m.Name()}
	}
	return target{path: m.Container.Path}
}

// command spells a command on t, for a POSIX shell.
func (t target) command(name string, flags ...string) string {
	if strings.HasPrefix(t.path, "-") {
		t.path = "./" + t.path
	}
	words := []string{"bonnet", name, t.path}
	if t.image != "" {
		words = append(words, "--image", t.image)
	}
	words = append(words, flags...)
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return strings.Join(words, " ")
}

// archFlag returns the flag that chooses a slice, if r's file has several.
func (r *Report) archFlag(arch string) []string {
	if len(r.Architectures) < 2 {
		return nil
	}
	return []string{"--arch", arch}
}

func (r *Report) suggest(t target) []Suggestion {
	next := []Suggestion{}
	add := func(arch, purpose, command string, flags ...string) {
		next = append(next, Suggestion{t.command(command, append(r.archFlag(arch), flags...)...), purpose})
	}

	pattern := "."
	if len(r.Modules) > 0 {
		add(r.Arch, "its Swift declarations", "dump")
	}
	if r.Counts.Constructors > 0 {
		add(r.Arch, "its Haskell constructors", "dump")
		add(r.Arch, "the largest of them", "layout")
	}
	// Types imported from C are filed under __C, which is no one's own code.
	isOwn := func(m Module) bool { return !strings.HasPrefix(m.Name, metadata.ForeignModule) }
	if i := slices.IndexFunc(r.Modules, isOwn); i >= 0 {
		pattern = regexp.QuoteMeta(r.Modules[i].Name + ".")
	}
	if r.Counts.Symbols+r.Counts.Recovered > 0 {
		add(r.Arch, "its symbols, without the glue", "lookup", "-r", pattern, "--role=-thunk,-witness")
	}
	if r.Entry != nil {
		add(r.Arch, "what is at an address", "lookup", "-a", r.Entry.String())
	}
	add(r.Arch, "where its bytes went", "size")
	for _, arch := range r.Architectures {
		if arch != r.Arch && (strings.HasPrefix(arch, string(image.AMD64)) || arch == "arm64" || arch == "arm64e") {
			add(arch, "its "+arch+" slice", "info")
		}
	}
	return next
}

func shellQuote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./_-"
	if word != "" && strings.Trim(word, plain) == "" && word[0] != '=' { // zsh expands a leading "=".
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
