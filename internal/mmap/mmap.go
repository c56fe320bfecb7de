// Package mmap maps files into memory for reading, on Unix and Windows.
package mmap

import (
	"errors"
	"io/fs"
	"math"
	"os"
)

// A File is a mapped file.
type File struct {
	// Data is the whole file. It must not be changed, or used after Close.
	Data []byte
}

// Open maps the regular file at path.
func Open(path string) (*File, error) {
	// Look before opening, as opening a named pipe waits for a writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	switch {
	case info.IsDir():
		return nil, pathError(path, errors.New("it is a folder, not a file"))
	case !info.Mode().IsRegular():
		return nil, pathError(path, errors.New("it is a pipe, socket or device; save it to a file first"))
	case info.Size() > math.MaxInt:
		return nil, pathError(path, errors.New("it is too large for this machine's address space"))
	case info.Size() == 0:
		return &File{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mapFile(file, int(info.Size()))
	if err != nil {
		return nil, pathError(path, err)
	}
	return &File{Data: data}, nil
}

func pathError(path string, err error) error { return &fs.PathError{Op: "open", Path: path, Err: err} }

// Close unmaps the file. Closing it again does nothing.
func (f *File) Close() error {
	data := f.Data
	if data == nil {
		return nil
	}
	f.Data = nil
	return unmap(data)
}
