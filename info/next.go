package info

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
)

// A Suggestion is a command that is worth trying on the file.
type Suggestion struct {
	Command string `json:"command"` // Quoted for a POSIX shell.
	Purpose string `json:"purpose"`
}

func (r *Report) suggest(p *program.Program) []Suggestion {
	next := []Suggestion{}
	path, name := r.Path, ""
	if m := p.Member; m != nil {
		if path = m.Container.Path; m.Object != "" || len(m.Container.Binaries) > 1 {
			name = m.Name()
		}
	}
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	add := func(arch, purpose, command string, flags ...string) {
		words := []string{"bonnet", command, path}
		if name != "" {
			words = append(words, "--image", name)
		}
		if len(r.Architectures) > 1 {
			words = append(words, "--arch", arch)
		}
		words = append(words, flags...)
		for i, word := range words {
			words[i] = shellQuote(word)
		}
		next = append(next, Suggestion{strings.Join(words, " "), purpose})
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
	if i := slices.IndexFunc(r.Modules, func(m Module) bool { return !strings.HasPrefix(m.Name, "__C") }); i >= 0 {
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
