// Page times bonnet's web page in a browser that is already running, as a user's is,
// or with "answer" the server alone, from its start to its first report. It prints {"ms": TIME}.
//
//	page answer|first|search|scroll BONNET-WEB-ARGUMENT...
package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"log"
	"net/http"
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
		log.Fatal("usage: page answer|first|search|scroll BONNET-WEB-ARGUMENT...")
	}
	ms, err := measure(os.Args[1], os.Args[2:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf(`{"ms": %f}`+"\n", ms)
}

func measure(timing string, args []string) (ms float64, err error) {
	if timing == "answer" {
		return withServer(args, firstAnswer)
	}
	tab, stop, err := browser.Start(browser.Program)
	defer stop()
	if err != nil {
		return 0, err
	}
	time.Sleep(time.Second) // The browser goes on starting after it answers.

	return withServer(args, func(address string, started time.Time) (float64, error) {
		if err := chromedp.Do(tab, chromedp.Navigate(address)); err != nil {
			return 0, err
		}
		script := fmt.Sprintf("%s; timings[%q](%d)", timings, timing, started.UnixMilli())
		return chromedp.Run(tab, chromedp.Evaluate[float64](script, chromedp.EvalAwaitPromise))
	})
}

// withServer runs bonnet web for as long as visit takes.
func withServer(args []string, visit func(address string, started time.Time) (ms float64, err error)) (float64, error) {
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
	return visit(strings.TrimSpace(address), started)
}

// firstAnswer asks for the report that the page opens with.
func firstAnswer(address string, started time.Time) (ms float64, err error) {
	response, err := http.Get(strings.Replace(address, "/?", "/api/info?", 1))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("the server answered %s", response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return time.Since(started).Seconds() * 1e3, err
}
