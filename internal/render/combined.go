package render

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"reflect"
	"strings"
)

// Combined writes the reports on several images as one. In text each has a
// heading. In JSON each list of records holds those of all the images, with an
// "image" key, and the rest of each report is an entry of "images".
type Combined struct {
	out     io.Writer
	text    *Writer // nil for JSON.
	started bool
	lists   map[string][]json.RawMessage
}

// NewCombined returns a Combined that writes to w.
func NewCombined(w io.Writer, asJSON bool) *Combined {
	c := &Combined{out: w, lists: map[string][]json.RawMessage{"problems": {}}}
	if !asJSON {
		c.text = NewWriter(w)
	}
	return c
}

// Add takes one image's report, a pointer to a struct, and keeps nothing of it.
// If text is nil, the image appears in JSON only.
func (c *Combined) Add(image string, report any, text func(*Writer)) error {
	if c.text == nil {
		return c.addJSON(image, reflect.ValueOf(report).Elem())
	}
	c.AddText(image, text)
	return nil
}

// AddText writes text, unless it is nil, under a heading. It adds nothing to JSON.
func (c *Combined) AddText(heading string, text func(*Writer)) {
	if c.text == nil || text == nil {
		return
	}
	if c.started {
		c.text.EndLine()
	}
	c.started = true
	c.text.Styled(Heading, "// "+heading) // A comment, so that a dump still parses.
	c.text.EndLine()
	text(c.text)
}

// AddLegend writes text that is about all the images, after the last of them.
func (c *Combined) AddLegend(text func(*Writer)) {
	if c.started {
		c.text.EndLine()
		text(c.text)
	}
}

// AddProblem lists in JSON an image that has no report.
func (c *Combined) AddProblem(problem string) {
	encoded, _ := encode(problem) // A string always encodes.
	c.lists["problems"] = append(c.lists["problems"], encoded)
}

// Finish writes what remains.
func (c *Combined) Finish() error {
	if c.text != nil {
		return c.text.Flush()
	}
	return JSON(c.out, c.lists)
}

func (c *Combined) addJSON(image string, report reflect.Value) error {
	rest := map[string]any{}
	for field, value := range report.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case key == "" || key == "-" || options != "" && value.IsZero():
		case key == "problems" || key == "notes" || value.Kind() == reflect.Slice && isRecord(field.Type.Elem()):
			if c.lists[key] == nil {
				c.lists[key] = []json.RawMessage{}
			}
			for _, item := range value.Seq2() {
				if err := c.addItem(key, image, item); err != nil {
					return err
				}
			}
		default:
			rest[key] = value.Interface()
		}
	}
	return c.addItem("images", image, reflect.ValueOf(rest))
}

func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Pointer && isRecord(t.Elem())
}

// addItem appends a sentence or an object to a list, labelled with its image.
func (c *Combined) addItem(key, image string, item reflect.Value) error {
	if item.Kind() == reflect.String {
		item = reflect.ValueOf(image + ": " + item.String())
	}
	encoded, err := encode(item.Interface())
	if err != nil {
		return err
	}
	record := reflect.Indirect(item)
	labelled := record.Kind() == reflect.Struct && record.FieldByName("Image").IsValid()
	if members, isObject := bytes.CutPrefix(encoded, []byte("{")); isObject && !labelled {
		label, _ := encode(image) // A string always encodes.
		encoded = append([]byte(`{"image":`), label...)
		if members[0] != '}' {
			encoded = append(encoded, ',')
		}
		encoded = append(encoded, members...)
	}
	c.lists[key] = append(c.lists[key], encoded)
	return nil
}

func encode(value any) ([]byte, error) {
	var encoded bytes.Buffer
	err := JSON(&encoded, value)
	return encoded.Bytes(), err
}

// ImageFolders names a folder for each of several images. The zero value is ready to use.
type ImageFolders struct{ taken fileNames }

// Claim returns a safe name, unlike those before it, for the image at a path.
func (f *ImageFolders) Claim(image string) string {
	if f.taken == nil {
		f.taken = fileNames{}
	}
	return f.taken.claim("", strings.TrimSuffix(filepath.Base(image), ")"), "")
}
