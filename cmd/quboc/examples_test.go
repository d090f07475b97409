package main

import (
	"os/exec"
	"strings"
	"testing"
)

// Each example must work from the files that are written for it alone.
func TestEachExampleCompilesWhereItIsWritten(t *testing.T) {
	all := builtInExamples()
	if len(all) < 20 {
		t.Fatalf("only %d examples are built in", len(all))
	}
	for _, e := range all {
		t.Run(e.name, func(t *testing.T) {
			if e.summary == "" || e.command == "" {
				t.Fatalf("its first comment gives %+v", e)
			}
			words := strings.Fields(e.command)
			compile := []string{"compile", words[2]}
			for i, word := range words {
				if word == "-d" || word == "-p" {
					compile = append(compile, word, words[i+1])
				}
			}
			folder := t.TempDir()
			for _, args := range [][]string{{"examples", e.name}, append(compile, "-o", "out.json")} {
				command := exec.CommandContext(t.Context(), "quboc", args...)
				command.Dir = folder
				if output, err := command.CombinedOutput(); err != nil {
					t.Fatalf("quboc %v: %v\n%s", args, err, output)
				}
			}
		})
	}
}
