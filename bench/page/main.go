// Page times bonnet's web page in a browser that is already running, as a user's is.
// It prints {"ms": TIME}.
//
//	page first|search|scroll BONNET-WEB-ARGUMENT...
package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/bonnet/bonnet/internal/testenv/browser"
)

//go:embed timings.js
var timings string

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: page first|search|scroll BONNET-WEB-ARGUMENT...")
	}
	ms, err := measure(os.Args[1], os.Args[2:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf(`{"ms": %f}`+"\n", ms)
}

func measure(timing string, args []string) (ms float64, err error) {
	tab, stop, err := browser.Start(browser.Program)
	defer stop()
	if err != nil {
		return 0, err
	}
	time.Sleep(time.Second) // The browser goes on starting after it answers.

	server := exec.Command("./bonnet", append([]string{"web", "--no-open"}, args...)...)
	out, err := server.StdoutPipe()
	if err != nil {
		return 0, err
	}
	started := time.Now()
	if err := server.Start(); err != nil {
		return 0, err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		return 0, fmt.Errorf("%s printed no address: %w", server, err)
	}
	if err := chromedp.Do(tab, chromedp.Navigate(strings.TrimSpace(address))); err != nil {
		return 0, err
	}
	script := fmt.Sprintf("%s; timings[%q](%d)", timings, timing, started.UnixMilli())
	return chromedp.Run(tab, chromedp.Evaluate[float64](script, chromedp.EvalAwaitPromise))
}
