package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/quboc/quboc/internal/testenv"
)

var (
	// A block is a file if the text before it ends with the file's name, and a transcript if it is marked "console".
	fencedBlock = regexp.MustCompile("(?s)(?:`([\\w.]+)`:\n\n)?```(\\w+)\n(.*?)```")
	duration    = regexp.MustCompile(`[\d.]+ (µs|ms|s)\b`)
	link        = regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// output runs a command line that has no quotes, and accepts the exit codes 0 and 1.
func output(t *testing.T, folder, line string) string {
	t.Helper()
	words := strings.Fields(line)
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir = folder
	text, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != exitNegative) {
		t.Fatalf("%s: %v\n%s", line, err, text)
	}
	return string(text)
}

func TestTheManualsTranscripts(t *testing.T) {
	for _, name := range []string{"README.md", "docs/tutorial.md", "docs/pyqubo.md"} {
		path, folder := filepath.Join(testenv.Root(), name), t.TempDir()
		page, commands := readPage(t, path), 0
		for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
			file, kind, want := block[1], block[2], block[3]
			if kind != "console" {
				if file != "" {
					if err := os.WriteFile(filepath.Join(folder, file), []byte(want), 0o666); err != nil {
						t.Fatal(err)
					}
				}
				continue
			}
			got := ""
			for line := range strings.Lines(want) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					got, commands = got+line+output(t, folder, command), commands+1
				}
			}
			if duration.ReplaceAllString(got, "") == duration.ReplaceAllString(want, "") {
				continue
			}
			if page = strings.Replace(page, want, got, 1); os.Getenv("QUBOC_UPDATE") == "" {
				t.Errorf("%s shows\n%s\nbut the output is\n%s", name, want, got)
			} else if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if commands == 0 {
			t.Errorf("no command was found in %s", name)
		}
	}
}

func TestTheReadmesFirstCommand(t *testing.T) {
	_, rest, _ := strings.Cut(readPage(t, filepath.Join(testenv.Root(), "README.md")), "go run ./cmd/")
	command, _, _ := strings.Cut(rest, "#")
	if board := output(t, testenv.Root(), command); strings.Count(board, "●") != 8 {
		t.Errorf("%s printed\n%s", command, board)
	}
}

func TestTheManualsLinksLeadToFiles(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(), "*", "*.md"))
	for _, path := range append(pages, filepath.Join(testenv.Root(), "README.md"), filepath.Join(testenv.Root(), "spec.md")) {
		for _, target := range link.FindAllStringSubmatch(readPage(t, path), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), target[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
