package main

import "github.com/quboc/quboc/cmd/quboc/internal/input"

// load reads a command's input, and prints the warnings about it.
func load(flags *input.Flags, path string) (*input.Input, error) {
	in, err := flags.Load(path)
	if err != nil {
		return nil, err
	}
	printDiagnostics(in.Warnings)
	return in, nil
}
