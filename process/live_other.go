//go:build !linux

package process

import "errors"

func readLive(int, Options, bool) (*Process, error) {
	return nil, errors.New("a running process can be read only on Linux; run `bonnet heap save` there, and open its file here")
}
