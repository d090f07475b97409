package formats

import (
	"fmt"
	"io"
)

const (
	bufferSize = 256 << 10
	// itemSize is the room that a writer may count on after room: enough for any number or record.
	itemSize = 512
)

// output is the buffer behind every writer. Unlike a bufio.Writer it lends its bytes to the loops
// that format numbers, which store whole words past the end of their text. After a failed write
// it discards the rest, so that writers need not check each step.
type output struct {
	w   io.Writer
	buf []byte
	err error
}

func newOutput(w io.Writer) *output {
	return &output{w: w, buf: make([]byte, 0, bufferSize+itemSize)}
}

// room makes sure that itemSize bytes are free.
func (o *output) room() {
	if len(o.buf) >= bufferSize {
		o.flush()
	}
}

func (o *output) flush() {
	if o.err == nil && len(o.buf) > 0 {
		_, o.err = o.w.Write(o.buf)
	}
	o.buf = o.buf[:0]
}

// close writes what is left and returns the first error.
func (o *output) close() error {
	o.flush()
	return o.err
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
// That comma is still in the buffer, which is only ever flushed before something is added.
func (o *output) endList(closing string) {
	if last := len(o.buf) - 1; o.buf[last] == ',' {
		o.buf = o.buf[:last]
	}
	o.text(closing)
}
