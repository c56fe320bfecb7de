package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

// A console block is a transcript: "$ " starts a command, and the lines after it
// are its output, in which "..." stands for any text. A block that cannot run
// here, as it needs a user's own files, is marked "text" instead.
var consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")

// TestTranscripts runs each console block of the docs in one shell, at the top of
// the repository.
func TestTranscripts(t *testing.T) {
	const top = "../.."
	pages, _ := filepath.Glob(top + "/docs/*.md")
	guides, _ := filepath.Glob(top + "/docs/guides/*.md")
	for _, page := range append(append(pages, guides...), top+"/README.md") {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range transcripts(string(content)) {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				script, want := splitTranscript(block)
				if strings.Contains(script, ".swift") {
					testenv.Tool(t, "swiftc")
				}
				if strings.Contains(script, ".hs") {
					testenv.Tool(t, "ghc")
				}
				shell := exec.Command(testenv.Tool(t, "sh"), "-c", script)
				shell.Dir = top
				got, _ := shell.CombinedOutput() // a transcript may show a failure
				if !want.Match(got) {
					t.Errorf("the page has\n%s\nbut the output is\n%s", block, got)
				}
			})
		}
	}
}

var usesEarlier = regexp.MustCompile(`\$(dir|pid)\b`)

// transcripts returns the console blocks of a page. One that uses $dir or $pid without
// setting dir goes on from the block before.
func transcripts(page string) (blocks []string) {
	for _, match := range consoleBlock.FindAllStringSubmatch(page, -1) {
		if block := match[1]; len(blocks) > 0 && usesEarlier.MatchString(block) && !strings.Contains(block, "dir=") {
			blocks[len(blocks)-1] += block
		} else {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func splitTranscript(block string) (script string, output *regexp.Regexp) {
	pattern := ""
	for line := range strings.Lines(block) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			script += command
		} else if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`)
		}
	}
	return script, regexp.MustCompile(`\A` + pattern + `\z`)
}
