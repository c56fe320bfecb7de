package main

import (
	"fmt"
	"time"
)

// A job is the same work, given to bonnet and to a peer.
type job struct {
	title      string
	input      input // nil if the job reads nothing
	bonnet     command
	peerName   string
	peer       command
	required   float64       // the least that the peer's time over bonnet's may be
	lessMemory bool          // bonnet's peak memory must also be below the peer's
	reports    string        // the key of its JSON under which bonnet's command gives its own time, if it does
	budget     time.Duration // the time to beat, where there is no peer
}

func peersTable() table {
	t := table{name: "peers", header: "" +
		"| Job | Peer | bonnet's time | Peer's time | Ratio | Required | bonnet's memory | Peer's memory |\n" +
		"|---|---|--:|--:|--:|--:|--:|--:|\n"}
	for _, j := range jobs {
		t.rows = append(t.rows, row{j.title, j.measure})
	}
	return t
}

func (j job) measure() ([]string, error) {
	if _, err := j.input.link(); err != nil {
		return nil, err
	}
	bonnet, peer := &sample{command: j.bonnet, reports: j.reports}, &sample{command: j.peer}
	if j.budget > 0 {
		peer.times = []time.Duration{j.budget}
	}
	if err := (effort{leastRounds: 3, mostRounds: 201, duration: 3 * time.Second}).measure(bonnet, peer); err != nil {
		return nil, err
	}
	return j.cells(bonnet, peer), nil
}

func (j job) cells(bonnet, peer *sample) []string {
	ratio := float64(peer.median()) / float64(bonnet.median())
	required := fmt.Sprintf("%gx", j.required)
	if j.lessMemory {
		required += ", less memory"
	}
	if ratio < j.required || j.lessMemory && bonnet.peakBytes >= peer.peakBytes {
		required += " **missed**"
	}
	return []string{
		j.peerName, fmt.Sprintf("%.1f ms", bonnet.milliseconds()), fmt.Sprintf("%.1f ms", peer.milliseconds()),
		fmt.Sprintf("%.2fx", ratio), required, memoryCell(bonnet), memoryCell(peer),
	}
}

func memoryCell(s *sample) string {
	if s.command == nil {
		return ""
	}
	return fmt.Sprintf("%.0f MB", s.megabytes())
}
