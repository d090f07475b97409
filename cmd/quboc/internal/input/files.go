package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
)

// Stdin is the name of standard input in messages.
const Stdin = "<stdin>"

// mostFromDevice is more than anyone pastes into a terminal. Other devices, such as /dev/zero, are endless.
const mostFromDevice = 16 << 20

// Files reads a command's files, and remembers them so that no output replaces one.
type Files struct {
	Seen      []fs.FileInfo
	stdinRead bool
}

// Read returns a file's name for messages, and its content. The path "-" is standard input.
func (f *Files) Read(path string) (name string, content []byte, err error) {
	name, file := Stdin, os.Stdin
	switch {
	case path == "-" && f.stdinRead:
		return "", nil, errors.New("standard input can be read only once")
	case path == "-":
		f.stdinRead = true
	default:
		name = path
		if file, err = os.Open(path); err != nil {
			return "", nil, cannotRead(name, err)
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return "", nil, cannotRead(name, err)
	}
	if info.IsDir() {
		return "", nil, cannotRead(name, errors.New("it is a folder"))
	}
	f.Seen = append(f.Seen, info)
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	reader := &io.LimitedReader{R: file, N: math.MaxInt64}
	if info.Mode()&fs.ModeDevice != 0 {
		reader.N = mostFromDevice
	}
	if _, err := buffer.ReadFrom(reader); err != nil {
		return "", nil, cannotRead(name, err)
	}
	if reader.N == 0 {
		return "", nil, cannotRead(name, errors.New("it is a device, and does not seem to end"))
	}
	return name, buffer.Bytes(), nil
}

func cannotRead(name string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
