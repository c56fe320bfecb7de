package cli

import (
	"os"
	"os/exec"
	"runtime"
)

// openBrowser shows url in the program that BROWSER names, or else in the user's usual one.
// It may not return until that program ends.
func openBrowser(url string) error {
	opener := []string{"xdg-open"}
	switch chosen := os.Getenv("BROWSER"); {
	case chosen != "":
		opener = []string{chosen}
	case runtime.GOOS == "darwin":
		opener = []string{"open"}
	case runtime.GOOS == "windows":
		opener = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	cmd := exec.Command(opener[0], append(opener[1:], url)...)
	cmd.SysProcAttr = outlivingInterrupts()
	return cmd.Run()
}
