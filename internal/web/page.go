package web

import (
	"embed"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"strings"
)

//go:embed page/*.js page/*.svg page/lib page/views page/style
var assets embed.FS

//go:embed page/index.html
var index string

// assetRoot is followed by the token. A module's relative imports keep its path and
// drop its query, so that is where the token must be.
const assetRoot = "/assets/"

func servePage(mux *http.ServeMux, token string) {
	// Windows' registry may say otherwise, and then browsers refuse the modules.
	_ = mime.AddExtensionType(".js", "text/javascript")

	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, strings.ReplaceAll(index, "{{assets}}", assetRoot+token))
	})
	mux.HandleFunc("GET "+assetRoot+"{token}/style.css", serveStyles)
	mux.HandleFunc("GET "+assetRoot+"{token}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, assets, "page/"+r.PathValue("file"))
	})
}

// serveStyles joins the stylesheets, as the first view waits for each request. Their
// folders sort from the general to the particular: base, parts, views.
func serveStyles(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/css; charset=utf-8")
	sheets, _ := fs.Glob(assets, "page/style/*/*.css") // Embedded files cannot fail.
	for _, name := range sheets {
		sheet, _ := assets.ReadFile(name)
		_, _ = w.Write(sheet)
	}
}
