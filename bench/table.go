package main

import (
	"fmt"
	"time"
)

const tableHeader = `| Job | Peer | bonnet's time | Peer's time | Ratio | Required | bonnet's memory | Peer's memory |
|---|---|--:|--:|--:|--:|--:|--:|
`

func tableRow(j job, bonnet, peer sample) string {
	ratio := float64(peer.median()) / float64(bonnet.median())
	required := fmt.Sprintf("%gx", j.required)
	if j.lessMemory {
		required += ", less memory"
	}
	if ratio < j.required || j.lessMemory && bonnet.peakBytes >= peer.peakBytes {
		required += " **missed**"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %.2fx | %s | %s | %s |\n", j.title, j.peerName,
		milliseconds(bonnet.median()), milliseconds(peer.median()), ratio, required,
		megabytes(bonnet.peakBytes), megabytes(peer.peakBytes))
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
}

func megabytes(n int64) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f MB", float64(n)/1e6)
}
