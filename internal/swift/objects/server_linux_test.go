package objects_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/testenv"
)

type message = map[string]any

// A server is a language server that speaks over its standard streams.
type server struct {
	t      *testing.T
	input  io.Writer
	output *textproto.Reader
	lastID int
}

func (s *server) send(m message) {
	m["jsonrpc"] = "2.0"
	body := must(json.Marshal(m))(s.t)
	must(fmt.Fprintf(s.input, "Content-Length: %d\r\n\r\n%s", len(body), body))(s.t)
}

func (s *server) request(method string, params message) {
	s.lastID++
	s.send(message{"id": s.lastID, "method": method, "params": params})
	for {
		header := must(s.output.ReadMIMEHeader())(s.t)
		body := make([]byte, must(strconv.Atoi(header.Get("Content-Length")))(s.t))
		must(io.ReadFull(s.output.R, body))(s.t)
		var reply struct {
			ID     int
			Method string
		}
		if json.Unmarshal(body, &reply) == nil && reply.Method == "" && reply.ID == s.lastID {
			return
		}
	}
}

func TestLanguageServer(t *testing.T) {
	testenv.Slow(t)
	cmd := exec.Command(testenv.ToolchainFile(t, "sourcekit-lsp"))
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "HOME="+cmd.Dir)
	s := &server{t: t, input: must(cmd.StdinPipe())(t), output: textproto.NewReader(bufio.NewReader(must(cmd.StdoutPipe())(t)))}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })

	uri := "file://" + filepath.Join(cmd.Dir, "point.swift")
	document := message{"uri": uri}
	s.request("initialize", message{"rootUri": "file://" + cmd.Dir, "capabilities": message{}})
	s.send(message{"method": "initialized", "params": message{}})
	s.send(message{"method": "textDocument/didOpen", "params": message{"textDocument": message{
		"uri": uri, "languageId": "swift", "version": 1, "text": "struct Point { var x = 1 }\nlet p = Point().x\n",
	}}})
	for _, method := range []string{"documentSymbol", "foldingRange", "hover", "completion", "semanticTokens/full"} {
		s.request("textDocument/"+method, message{"textDocument": document, "position": message{"line": 1, "character": 16}})
	}

	p := snapshot(t, cmd.Process.Pid)
	g := link(t, p, malloc.Read(p))
	fates := g.byFate()
	same(t, "servers", 1, fates[graph.Alive]["SourceKitLSP.SourceKitLSPServer"])
	same(t, "leaked", map[string]int{}, fates[graph.Leaked])
	same(t, "suspected", map[string]int{}, fates[graph.Suspected])
	t.Logf("%d objects and blocks, of %d types; %d tasks", g.Len(), len(g.Types), len(g.heap.Tasks()))
}
