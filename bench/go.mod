module github.com/bonnet/bonnet/bench

go 1.26.0

replace github.com/bonnet/bonnet => ../

require (
	github.com/blacktop/go-macho v1.1.298
	github.com/chromedp/chromedp v0.24.0
	github.com/bonnet/bonnet v0.0.0-00010101000000-000000000000
)

require (
	github.com/blacktop/go-dwarf v1.1.0 // indirect
	github.com/chromedp/cdproto v0.160.1 // indirect
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/rogpeppe/go-internal v1.16.0 // indirect
)
