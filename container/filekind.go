package container

import (
	"path"
	"strings"
)

// A fileKind is what a file's first bytes say of it.
type fileKind int

const (
	otherFile fileKind = iota
	imageFile
	archiveFile
	fatFile // Of images or of static archives.
	zipFile
)

// headSize is how many of a file's bytes are enough to tell its kind.
const headSize = 32

func kindOf(head []byte) fileKind {
	text := string(head[:min(len(head), headSize)])
	switch text[:min(len(text), 4)] {
	case "\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe": // ELF, and Mach-O of 64 and 32 bits.
		return imageFile
	case "\xca\xfe\xba\xbe", "\xca\xfe\xba\xbf":
		return fatFile
	case "PK\x03\x04":
		return zipFile
	}
	if strings.HasPrefix(text, archiveMagic) && !strings.HasPrefix(text, archiveMagic+"debian-binary") {
		return archiveFile
	}
	return otherFile
}

// isResource spares opening the thousands of files in an app that are not code.
func isResource(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".svg", ".pdf", ".car", ".icns", ".ttf", ".otf",
		".mp3", ".mp4", ".m4a", ".mov", ".wav", ".caf", ".nib", ".strings", ".stringsdict", ".plist", ".json",
		".xml", ".html", ".css", ".txt", ".h", ".swiftinterface", ".swiftdoc", ".class", ".jar":
		return true
	}
	return false
}
