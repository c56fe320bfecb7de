package container

import (
	"errors"
	"fmt"
	"slices"

	"howett.net/plist"
)

// Limits on an Info.plist. The lists are arrays, since a binary property list can
// name one value many times over, and each mention would be a copy.
const (
	maxPlist         = 256 << 10
	maxLibraries     = 64
	maxArchitectures = 16
)

// bundleInfo holds the keys of an Info.plist that say where the code is.
type bundleInfo struct {
	CFBundleExecutable string
	AvailableLibraries *[maxLibraries]library // nil unless it is an XCFramework's.
}

type library struct {
	LibraryIdentifier        string // The name of its folder.
	SupportedArchitectures   [maxArchitectures]string
	SupportedPlatform        string
	SupportedPlatformVariant string // "simulator" or "maccatalyst"; empty for a device.
}

// readInfo reads the folder's Info.plist, if it is among the entries.
func (b *bundle) readInfo(entries []Entry) error {
	i := slices.IndexFunc(entries, func(e Entry) bool { return !e.isDir && e.Name() == "Info.plist" })
	if i < 0 || b.Name() == "Resources" { // A macOS framework's, whose binary has the framework's name.
		return nil
	}
	file := entries[i]
	data, err := file.head(maxPlist + 1)
	if err != nil {
		return err
	}
	if file.zip != nil {
		err = file.zip.spend(int64(len(data)))
	}
	if err == nil {
		b.info, err = parseInfo(data)
	}
	if err != nil {
		return about(file, err)
	}
	return nil
}

func parseInfo(data []byte) (info bundleInfo, err error) {
	if len(data) > maxPlist {
		return info, fmt.Errorf("it is a property list of more than %d KiB", maxPlist>>10)
	}
	// The library passes on the runtime's panics, which damaged offsets cause.
	defer func() {
		if cause := recover(); cause != nil {
			info, err = bundleInfo{}, errors.New("it is a damaged property list")
		}
	}()
	if _, err := plist.Unmarshal(data, &info); err != nil {
		return bundleInfo{}, fmt.Errorf("it is a damaged property list (%w)", err)
	}
	return info, nil
}
