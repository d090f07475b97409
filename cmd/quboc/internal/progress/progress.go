// Package progress keeps one line on a terminal up to date while slow work goes on.
package progress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	delay    = 500 * time.Millisecond // quicker work shows nothing
	interval = 100 * time.Millisecond
)

// Line shows the time spent and a text on standard error, if that is a terminal. It needs only carriage
// returns, which every terminal knows. It is safe for concurrent use.
type Line struct {
	started time.Time

	mutex sync.Mutex
	timer *time.Timer // nil where nothing is to be shown any more
	text  string
	shown int // how many columns are on the screen
}

// Start returns a line that will appear in half a second. The text is ASCII; while it is empty,
// nothing appears.
func Start(text string) *Line {
	l := &Line{started: time.Now(), text: text}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if term.IsTerminal(int(os.Stderr.Fd())) {
		l.timer = time.AfterFunc(delay, l.redraw)
	}
	return l
}

// Set changes the text.
func (l *Line) Set(text string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.text = text
}

// Above calls a function that prints whole lines, with the progress line out of its way.
func (l *Line) Above(printLines func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.erase()
	printLines()
}

// Stop removes the line for good. It may be called again.
func (l *Line) Stop() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.erase()
	l.timer = nil
}

func (l *Line) redraw() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.timer == nil {
		return
	}
	l.timer.Reset(interval)
	if l.text == "" {
		return
	}
	text := fmt.Sprintf("%-*s", l.shown, fmt.Sprintf("%.1f s  %s", time.Since(l.started).Seconds(), l.text))
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		text = text[:min(len(text), width-1)] // a line that wraps cannot be overwritten
	}
	fmt.Fprint(os.Stderr, "\r"+text)
	l.shown = len(text)
}

func (l *Line) erase() {
	if l.shown > 0 {
		fmt.Fprint(os.Stderr, "\r"+strings.Repeat(" ", l.shown+len("^C"))+"\r")
		l.shown = 0
	}
}
