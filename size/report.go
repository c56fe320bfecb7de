// Package size says where a program's bytes went: by module, type, function,
// kind or section. Every byte of the file has exactly one owner.
package size

// A Key says what the rows of one level are.
type Key string

// The keys.
const (
	ByModule   Key = "module"
	ByPackage  Key = "package" // Only Haskell's modules have one.
	ByType     Key = "type"
	ByFunction Key = "function"
	ByKind     Key = "kind"
	BySection  Key = "section"
	ByImage    Key = "image"
)

// Options say how to group the bytes. The zero value gives every module.
type Options struct {
	By    []Key // The outermost level first.
	Limit int   // The rows to keep at each level, the rest being summed in one more; 0 for all.
}

// Bytes is how much room something takes.
type Bytes struct {
	File     uint64 `json:"file_bytes"`
	Memory   uint64 `json:"memory_bytes"`
	Inferred uint64 `json:"inferred_bytes"` // The part of File whose owner no symbol or record states.
}

// A Row is the bytes of one owner.
type Row struct {
	Name string `json:"name"`
	Bytes
	Rows []*Row `json:"rows,omitempty"` // The next level, which adds up to this row.
}

// A Report divides a file among its owners, the largest first.
type Report struct {
	By       []Key    `json:"by"`
	Total    Bytes    `json:"total"`
	Rows     []*Row   `json:"rows"`
	Problems []string `json:"problems"`
}
