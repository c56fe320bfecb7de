package image

import "fmt"

func (f *machOFile) readVersions(platform string, body []byte) bool {
	versions, ok := decode[struct{ MinOS, SDK uint32 }](body)
	// A library for both macOS and Mac Catalyst names macOS first.
	if ok && f.Platform == "" {
		f.Platform, f.MinOS, f.SDK = platform, appleVersion(versions.MinOS), appleVersion(versions.SDK)
	}
	return ok
}

// platformNames is indexed by the PLATFORM_* of <mach-o/loader.h>.
var platformNames = [...]string{
	1: "macOS", 2: "iOS", 3: "tvOS", 4: "watchOS", 5: "bridgeOS", 6: "Mac Catalyst", 7: "iOS Simulator",
	8: "tvOS Simulator", 9: "watchOS Simulator", 10: "DriverKit", 11: "visionOS", 12: "visionOS Simulator",
}

func platformName(platform uint32) string {
	if platform == 0 || platform >= uint32(len(platformNames)) {
		return fmt.Sprintf("Apple platform %d", platform)
	}
	return platformNames[platform]
}

// appleVersion spells a version that is packed as xxxx.yy.zz.
func appleVersion(packed uint32) string {
	major, minor, patch := packed>>16, byte(packed>>8), byte(packed)
	switch {
	case packed == 0:
		return ""
	case patch == 0:
		return fmt.Sprintf("%d.%d", major, minor)
	}
	return fmt.Sprintf("%d.%d.%d", major, minor, patch)
}
