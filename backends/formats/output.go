package formats

import (
	"fmt"
	"io"
)

const (
	bufferSize = 256 << 10
	buffers    = 4
	// itemSize is the room that a writer may count on after room: enough for any number or record.
	itemSize = 512
)

// output is the buffer behind every writer. Unlike a bufio.Writer it lends its bytes to the loops
// that format numbers, which store whole words past the end of their text. The system takes as long
// to accept the text as we take to make it, so a goroutine writes full buffers while the next is filled.
// After a failed write it discards the rest, so that writers need not check each step.
type output struct {
	buf         []byte
	full, empty chan []byte
	result      chan error
}

// newOutput starts an output, which must be closed.
func newOutput(w io.Writer) *output {
	o := &output{full: make(chan []byte, buffers), empty: make(chan []byte, buffers), result: make(chan error)}
	for range buffers {
		o.empty <- nil
	}
	o.takeBuffer()
	go o.drain(w)
	return o
}

func (o *output) drain(w io.Writer) {
	var err error
	for buf := range o.full {
		if err == nil && len(buf) > 0 {
			_, err = w.Write(buf)
		}
		o.empty <- buf[:0]
	}
	o.result <- err
}

func (o *output) takeBuffer() {
	if o.buf = <-o.empty; o.buf == nil {
		o.buf = make([]byte, 0, bufferSize+itemSize)
	}
}

// room makes sure that itemSize bytes are free.
func (o *output) room() {
	if len(o.buf) >= bufferSize {
		o.full <- o.buf
		o.takeBuffer()
	}
}

// close writes what is left and returns the first error.
func (o *output) close() error {
	o.full <- o.buf
	close(o.full)
	return <-o.result
}

func (o *output) text(s string) {
	o.room()
	o.buf = append(o.buf, s...)
}

func (o *output) printf(format string, args ...any) {
	o.room()
	o.buf = fmt.Appendf(o.buf, format, args...)
}

// number writes f in the shortest form that reads back as f.
func (o *output) number(f float64) {
	o.room()
	o.buf = appendNumber(o.buf, f)
}

// endList writes closing in place of the comma that follows a list's last item, if it has any.
// That comma is still in the buffer, which is only ever handed on before something is added.
func (o *output) endList(closing string) {
	if last := len(o.buf) - 1; o.buf[last] == ',' {
		o.buf = o.buf[:last]
	}
	o.text(closing)
}
