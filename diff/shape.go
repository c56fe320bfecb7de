package diff

import "github.com/bonnet/bonnet/program"

// A shape is what one build declares, exports and lays out.
type shape struct {
	problems []string // What could not be read.
	notes    []string // What this build cannot tell.
}

// readShape reads the shape of p, looking in search for the libraries that its layouts depend on.
func readShape(p *program.Program, search program.Search) (*shape, error) {
	return &shape{}, nil
}

// compareShapes returns the changes to declarations, layouts and exports.
// It adds to the notes of both shapes, so read those afterwards.
func compareShapes(old, new *shape) []Change {
	return nil
}
