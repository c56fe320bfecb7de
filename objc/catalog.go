// Package objc reads the records that the Objective-C runtime loads: classes,
// categories and protocols, with their methods, ivars and properties. They
// survive stripping, and on Apple's platforms Swift's classes have them too.
//
// The layouts are those of objc-runtime-new.h in Apple's objc4, for 64-bit
// targets. Package objc/ctype turns their type encodings into C.
package objc

import (
	"cmp"
	"fmt"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Catalog lists the Objective-C records of one image, in the image's order. It
// borrows from the image, and is valid until that is closed.
type Catalog struct {
	Classes    []*Class // one for each entry of the class list
	Categories []*Category
	Protocols  []*Protocol // one for each name, though several files may emit it

	// Problems describes the first hundred damaged records. A damaged list costs
	// its own entries, and leaves the rest of its class.
	Problems []string
}

// The sections that list records, and the one that holds objc_image_info.
const (
	classList        = "__objc_classlist"
	categoryList     = "__objc_catlist"
	stubCategoryList = "__objc_catlist2" // on Swift classes that are built at run time
	protocolList     = "__objc_protolist"
	imageInfo        = "__objc_imageinfo"
)

// The flags of objc_image_info.
const (
	imageFlagsOffset           = 4
	hasCategoryClassProperties = 1 << 6
)

// Read lists the Objective-C records of img. One that has none, as no ELF file
// does, gives an empty catalog.
func Read(img *image.Image) *Catalog { return (&reader{mem: img}).catalog(img) }

func (r *reader) catalog(img *image.Image) *Catalog {
	c := &Catalog{}
	if img.Format != image.MachO || img.Kind == image.DebugFile {
		return c
	}
	if info := img.Section(imageInfo); info != nil {
		flags, _ := memory.Uint32(img, info.Address.Add(imageFlagsOffset)) // unreadable flags are unset
		r.categoriesHaveClassProperties = flags&hasCategoryClassProperties != 0
	}
	c.Classes = readListed(r, img.Section(classList), "class", r.class)
	c.Categories = append(readListed(r, img.Section(categoryList), "category", r.category),
		readListed(r, img.Section(stubCategoryList), "category", r.category)...)
	named := map[string]bool{}
	for _, p := range readListed(r, img.Section(protocolList), "protocol", r.protocol) {
		if !named[p.Name] {
			named[p.Name] = true
			c.Protocols = append(c.Protocols, p)
		}
	}
	c.Problems = r.problems
	return c
}

// readListed reads each record that a section of pointers lists.
func readListed[T any](r *reader, list *image.Section, what string, read func(memory.Address) (*T, error)) []*T {
	if list == nil {
		return nil
	}
	n := list.Size / memory.WordSize
	if err := r.reserve(list.Address, n, memory.WordSize); err != nil {
		r.report(what+" list", list.Address, err)
		return nil
	}
	var records []*T
	for i := range int64(n) {
		entry := list.Address.Add(i * memory.WordSize)
		p, err := r.mem.Pointer(entry)
		switch {
		case err == nil && p.IsNil(): // linkers pad the lists
			continue
		case p.IsImport():
			err = fmt.Errorf("it is in another image, as %s", p.Symbol)
		case err == nil:
			var record *T
			if record, err = measure(r, entry, p.Address, read); err == nil {
				records = append(records, record)
			}
		}
		r.report(what, cmp.Or(p.Address, list.Address), err)
	}
	return records
}
