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
	github.com/google/pprof v0.0.0-20261207092506-5fc685c84086 // indirect
	github.com/ianlancetaylor/demangle v0.0.0-20260724033716-83e58baca724 // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/rogpeppe/go-internal v1.16.0 // indirect
	golang.org/x/arch v0.34.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	howett.net/plist v1.0.1 // indirect
)
