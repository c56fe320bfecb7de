package diff

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bonnet/bonnet/image"
)

// readInterface returns the text of a module's .swiftinterface, if there is one where a
// framework, an SDK or a build leaves it beside the binary, and else "".
func readInterface(img *image.Image, module string) string {
	const largest = 64 << 20
	if !filepath.IsLocal(module) || filepath.Base(module) != module {
		return ""
	}
	for _, path := range interfacePaths(img, module) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
			text, _ := os.ReadFile(path) // Without it, the report says what it cannot tell.
			return string(text)
		}
	}
	return ""
}

func interfacePaths(img *image.Image, module string) (paths []string) {
	const extension = ".swiftinterface"
	beside := filepath.Dir(img.Path)
	for _, dir := range []string{filepath.Join(beside, "Modules"), beside} {
		folder := filepath.Join(dir, module+".swiftmodule")
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			files, _ := os.ReadDir(folder) // Each is named for its target.
			for _, file := range files {
				name := strings.Replace(file.Name(), "aarch64", "arm64", 1)
				if strings.HasPrefix(name, string(img.Arch)) && strings.HasSuffix(name, extension) {
					paths = append(paths, filepath.Join(folder, file.Name()))
				}
			}
		}
		paths = append(paths, filepath.Join(dir, module+extension))
	}
	return paths
}

// frozenTypes says, for each struct and enum that an interface declares, whether its layout
// is fixed. The compiler wrote the text, so indentation shows what is nested in what.
func frozenTypes(text, module string) map[string]bool {
	const step, longestName = 2, 4096
	head := regexp.MustCompile(`^( *)([^{]*?)\b(struct|enum|class|actor|extension) ([^ <]+).*\{$`)
	frozen, scopes := map[string]bool{}, map[int]string{-step: module}
	marked := false // By an attribute on a line of its own.
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, "{") {
			isAttribute := strings.HasPrefix(strings.TrimSpace(line), "@") && !strings.Contains(line, "}")
			marked = isAttribute && (marked || fixesLayout(line) && !strings.Contains(line, "@objc"))
			continue
		}
		if m := head.FindStringSubmatch(line); m != nil {
			indent, attributes, keyword, name := len(m[1]), m[2], m[3], strings.ReplaceAll(m[4], "`", "")
			if keyword != "extension" {
				name = scopes[indent-step] + "." + name
			}
			if len(name) > longestName {
				continue
			}
			if scopes[indent] = name; keyword == "struct" || keyword == "enum" {
				frozen[name] = marked || fixesLayout(attributes)
			}
		}
		marked = false
	}
	return frozen
}

func fixesLayout(attributes string) bool {
	return strings.Contains(attributes, "@frozen") || strings.Contains(attributes, "@_fixed_layout") || strings.Contains(attributes, "@objc")
}
