package program

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A sysroot is the real path of the folder that stands for the target's "/". It
// is empty if that is this machine's own.
type sysroot string

func newSysroot(folder string) (sysroot, error) {
	if folder == "" {
		return "", nil
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", fmt.Errorf("the sysroot %s is not a folder", folder)
	}
	return sysroot(sysroot("").realPath(folder)), nil
}

// hostPath returns where a path of the target's lies on this machine.
func (root sysroot) hostPath(target string) string {
	// Without this, Windows would take \\host\share as a place on the network.
	target = path.Clean(strings.ReplaceAll(target, `\`, "/"))
	if !path.IsAbs(target) {
		return filepath.FromSlash(target)
	}
	return filepath.Join(string(root), filepath.FromSlash(target))
}

// realPath makes a host path absolute and follows its symbolic links. Inside the
// sysroot they are followed as the target would, so they never lead out of it.
func (root sysroot) realPath(host string) string {
	if absolute, err := filepath.Abs(host); err == nil {
		host = absolute
	}
	if inside, err := filepath.Rel(string(root), host); root != "" && err == nil && filepath.IsLocal(inside) {
		return root.follow(filepath.ToSlash(inside))
	}
	if resolved, err := filepath.EvalSymlinks(host); err == nil {
		return resolved
	}
	return host
}

func (root sysroot) follow(rest string) string {
	const maxLinks = 40 // As in Linux.
	done := "/"
	for links := 0; rest != "" && links <= maxLinks; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, part)
		link, err := os.Readlink(root.hostPath(next))
		if err != nil {
			done = next
			continue
		}
		if link = filepath.ToSlash(link); path.IsAbs(link) {
			done = "/"
		}
		rest = link + "/" + rest
		links++
	}
	return root.hostPath(done)
}
