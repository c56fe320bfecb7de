package container

import (
	"fmt"
	"path"
	"strings"
)

// Limits on a search.
const (
	maxEntries     = 500_000
	maxFolderDepth = 64
)

func tooDeep(e Entry) error {
	return about(e, fmt.Errorf("folders are nested more than %d deep", maxFolderDepth))
}

// A scanner fills in a container by walking its folders.
type scanner struct {
	*Container
	entries int
}

// An alias is a path within the container, and the binary that it stands for.
type alias struct {
	name string
	choice
}

// folder searches a folder, whose path within the container is name.
func (s *scanner) folder(dir Entry, name string, inBundle bool) choice {
	if strings.Count(name, "/") >= maxFolderDepth {
		return s.skip(tooDeep(dir))
	}
	entries, err := dir.List()
	if err != nil {
		return s.skip(err)
	}
	b := bundle{Entry: dir, name: name}
	if err := b.readInfo(entries); err != nil {
		s.skip(err)
	}
	inBundle = inBundle || b.executable() != ""
	first := len(s.Binaries)
	for _, entry := range withoutLinkCopies(dir, entries) {
		if s.entries++; s.entries > maxEntries {
			break
		}
		child := alias{name: path.Join(name, entry.Name())}
		if entry.isDir {
			child.choice = s.folder(entry, child.name, inBundle)
		} else {
			child.choice = s.file(entry, child.name, inBundle)
		}
		if child.rank != nothing {
			b.children = append(b.children, child)
			s.names = append(s.names, child)
		}
	}
	return b.choose(s.Binaries[first:], s.options.Arch)
}

func (s *scanner) file(file Entry, name string, inBundle bool) choice {
	if isResource(name) {
		return choice{}
	}
	head, err := file.head(headSize)
	if err != nil {
		return s.skip(err)
	}
	switch kind := kindOf(head); {
	case kind == otherFile, kind == zipFile && inBundle: // A bundle's zip files are its data.
		return choice{}
	case kind == zipFile:
		data, err := s.load(file)
		if err == nil {
			file, err = enterZip(file, data)
		}
		if err != nil {
			return s.skip(err)
		}
		return s.folder(file, name, false)
	default:
		binary := &Binary{Entry: file, Name: name, mayBeArchive: kind != imageFile}
		s.Binaries = append(s.Binaries, binary)
		return choice{binary: binary, rank: code}
	}
}

func (s *scanner) skip(problem error) choice {
	const maxProblems = 100
	if len(s.Problems) < maxProblems {
		s.Problems = append(s.Problems, problem)
	}
	return choice{}
}
