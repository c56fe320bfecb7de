// Package optional makes the fields of a report that are null in JSON when they are unknown.
package optional

// Of returns a pointer to value, or nil if that is its type's zero.
func Of[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
