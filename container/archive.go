package container

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// The header of a static archive's member, from <ar.h>. Its fields are text.
const (
	archiveMagic = "!<arch>\n"

	memberNameEnd    = 16
	memberSizeStart  = 48
	memberSizeEnd    = 58
	memberHeaderSize = 60
	memberHeaderEnd  = "`\n"

	maxMemberName = 4096
)

type archived struct {
	name string
	data []byte
}

// readArchive lists the files of a BSD or GNU archive, without its indexes. On
// damage it returns those before it too.
func readArchive(archive []byte) (files []archived, err error) {
	var longNames []byte
	for at := len(archiveMagic); at < len(archive); {
		rest := archive[at:]
		if len(rest) < memberHeaderSize || string(rest[memberSizeEnd:memberHeaderSize]) != memberHeaderEnd {
			return files, fmt.Errorf("the archive is cut short or damaged at byte %d", at)
		}
		size, ok := decimal(string(rest[memberSizeStart:memberSizeEnd]), len(rest)-memberHeaderSize)
		if !ok {
			return files, fmt.Errorf("the archive is cut short in the member at byte %d", at)
		}
		file := archived{strings.TrimRight(string(rest[:memberNameEnd]), " "), rest[memberHeaderSize:][:size:size]}
		switch file.name {
		case "/", "/SYM64/": // GNU's indexes of symbols.
		case "//":
			longNames = file.data
		default:
			if !file.resolveName(longNames) {
				return files, fmt.Errorf("the archive's member at byte %d has a damaged name", at)
			}
			if !strings.HasPrefix(file.name, "__.SYMDEF") { // BSD's index.
				files = append(files, file)
			}
		}
		at += memberHeaderSize + size + size%2 // Members start at even offsets.
	}
	return files, nil
}

// resolveName finds a long name: BSD puts it before the data, and GNU in a table.
func (f *archived) resolveName(longNames []byte) bool {
	if digits, isBSD := strings.CutPrefix(f.name, "#1/"); isBSD {
		size, ok := decimal(digits, min(len(f.data), maxMemberName))
		f.name, f.data = string(bytes.TrimRight(f.data[:size], "\x00")), f.data[size:]
		return ok
	}
	if digits, isGNU := strings.CutPrefix(f.name, "/"); isGNU {
		offset, ok := decimal(digits, len(longNames))
		name, _, ended := bytes.Cut(longNames[offset:min(offset+maxMemberName, len(longNames))], []byte("/\n"))
		f.name = string(name)
		return ok && ended
	}
	f.name = strings.TrimSuffix(f.name, "/")
	return true
}

// decimal reads a padded number from 0 to most.
func decimal(field string, most int) (int, bool) {
	n, err := strconv.Atoi(strings.TrimSpace(field))
	if err != nil || n < 0 || n > most {
		return 0, false
	}
	return n, true
}
