package render

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/memory"
)

// batchLength is how many entries of a long list are encoded at a time.
const batchLength = 256

// streamJSON writes a report whose long lists are encoded in batches, on every
// core. The encoder would build all of the text in one buffer first.
func streamJSON(w io.Writer, report any) error {
	short, tails := cutLongLists(report)
	if len(tails) == 0 {
		return encodeJSON(w, report, "")
	}
	var outline bytes.Buffer
	if err := encodeJSON(&outline, short, ""); err != nil {
		return err
	}
	text, written := outline.Bytes(), int64(0)
	members := json.NewDecoder(bytes.NewReader(text))
	_, err := members.Token()
	for err == nil && members.More() {
		var key json.Token
		if key, err = members.Token(); err == nil {
			err = members.Decode(new(json.RawMessage))
		}
		if tail, isCut := tails[key]; isCut && err == nil {
			closingBracket := members.InputOffset() - 1
			if _, err = w.Write(text[written:closingBracket]); err == nil {
				written, err = closingBracket, writeEntries(w, tail)
			}
		}
	}
	if err == nil {
		_, err = w.Write(text[written:])
	}
	return err
}

// cutLongLists returns a copy of a report in which each long list has its first
// entry only, and the rest of each by its key.
func cutLongLists(report any) (short any, tails map[json.Token]reflect.Value) {
	whole := reflect.Indirect(reflect.ValueOf(report))
	if _, encodesItself := report.(json.Marshaler); encodesItself || whole.Kind() != reflect.Struct {
		return report, nil
	}
	cut := reflect.New(whole.Type())
	cut.Elem().Set(whole)
	tails = map[json.Token]reflect.Value{}
	for field, list := range cut.Elem().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" && list.Kind() == reflect.Slice && list.Len() > batchLength &&
			isRecord(field.Type.Elem()) && field.Type.NumMethod() == 0 {
			tails[key] = list.Slice(1, list.Len())
			list.SetLen(1)
		}
	}
	return cut.Interface(), tails
}

// writeEntries writes each entry of list after a comma.
func writeEntries(w io.Writer, list reflect.Value) error {
	batches := make([]bytes.Buffer, 4*runtime.GOMAXPROCS(0))
	for start := 0; start < list.Len(); {
		var workers errgroup.Group
		n := 0
		for ; n < len(batches) && start < list.Len(); n, start = n+1, start+batchLength {
			batch, entries := &batches[n], list.Slice(start, min(start+batchLength, list.Len())).Interface()
			batch.Reset()
			workers.Go(func() error { return memory.Guard(func() error { return encodeJSON(batch, entries, "") }) })
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		for i := range batches[:n] {
			array := batches[i].Bytes()
			array[0] = ','
			if _, err := w.Write(bytes.TrimSuffix(array, []byte("]\n"))); err != nil {
				return err
			}
		}
	}
	return nil
}
