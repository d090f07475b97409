package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/quboc/quboc/internal/testenv"
)

// onTerminal is quboc running with a pseudo-terminal as its standard error.
type onTerminal struct {
	*exec.Cmd
	t        *testing.T
	terminal *os.File
	screen   string
	stdout   bytes.Buffer
}

func startOnTerminal(t *testing.T, args ...string) *onTerminal {
	t.Parallel()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		t.Skip("there is no pseudo-terminal:", err)
	}
	p := &onTerminal{t: t, terminal: os.NewFile(uintptr(fd), "terminal"), Cmd: exec.CommandContext(t.Context(), "quboc", args...)}
	t.Cleanup(func() { p.terminal.Close() })
	p.must(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	p.must(err)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	p.must(err)
	defer device.Close()
	p.Dir, p.Stdout, p.Stderr = filepath.Join(testenv.Root(), "examples"), &p.stdout, device
	p.must(p.terminal.SetReadDeadline(time.Now().Add(time.Minute)))
	p.must(p.Start())
	return p
}

func (p *onTerminal) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v; the screen has %q", err, p.screen)
	}
}

// interruptAt presses Ctrl-C once the screen shows a text, and waits for the end.
func (p *onTerminal) interruptAt(text string) {
	p.t.Helper()
	for buffer := make([]byte, 1024); !strings.Contains(p.screen, text); {
		n, err := p.terminal.Read(buffer)
		p.must(err)
		p.screen += string(buffer[:n])
	}
	p.must(p.Process.Signal(os.Interrupt))
	rest, err := io.ReadAll(p.terminal) // it ends with EIO, when the process does
	if p.screen += string(rest); os.IsTimeout(err) {
		p.must(err)
	}
	_ = p.Wait() // the caller examines ProcessState
}

func TestInterruptPrintsTheBestSoFar(t *testing.T) {
	for _, solver := range []string{"auto", "sa", "moves", "exact"} {
		t.Run(solver, func(t *testing.T) {
			model, err := filepath.Abs("testdata/glass.qubo")
			if err != nil {
				t.Fatal(err)
			}
			p := startOnTerminal(t, "run", model, "--solver", solver, "--time", "1h", "--threads", "1", "--json")
			p.interruptAt("searching; best objective ")
			var report struct {
				Status, Stop string
				Values       map[string][]int
			}
			p.must(json.Unmarshal(p.stdout.Bytes(), &report))
			if report.Status != "feasible" || report.Stop != "interrupted" || len(report.Values["s"]) != 120 || !p.ProcessState.Success() {
				t.Errorf("%v after\n%s", p.ProcessState, &p.stdout)
			}
			if strings.Contains(p.screen, "\n") || !strings.HasSuffix(p.screen, "    \r") {
				t.Errorf("the progress line is not erased: %q", p.screen)
			}
		})
	}
}

func TestInterruptEndsCompiling(t *testing.T) {
	model := filepath.Join(t.TempDir(), "slow.qubo")
	if err := os.WriteFile(model, []byte("let n = sum(i % 7 for i in range(10^12))\nbinary x\nminimize n * x\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	p := startOnTerminal(t, "run", model, "--max-steps", "1e13", "--max-cells", "1e13")
	p.interruptAt("compiling")
	if status := p.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGINT || p.stdout.Len() > 0 {
		t.Errorf("%v after %q", p.ProcessState, &p.stdout)
	}
}
