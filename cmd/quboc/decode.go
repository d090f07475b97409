package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quboc/quboc/backends/formats"
	"github.com/quboc/quboc/cmd/quboc/internal/input"
	"github.com/quboc/quboc/cmd/quboc/internal/report"
)

type decodeCommand struct {
	input  *input.Flags
	output *reportFlags
}

func newDecodeCommand() *cobra.Command {
	c := &decodeCommand{}
	command := &cobra.Command{
		Use:   "decode MODEL SAMPLES",
		Short: "Judge another sampler's results, or values of your own",
		Long: `Decode prints the best of some samples as run would, with the share that is feasible and
how often each constraint is broken. Give it the data and the weights that compile had.

SAMPLES is a dimod SampleSet as JSON, a CSV file with the labels in its header, or a report
of run --json, whose values may have been edited.`,
		Example: `  quboc decode queens.qubo samples.json -p N=20
  quboc decode knapsack.qubo report.json --json`,
		Args: takes("MODEL", "SAMPLES"),
		RunE: func(_ *cobra.Command, args []string) error { return c.run(args[0], args[1]) },
	}
	c.output = addReportFlags(command)
	c.input = input.AddFlags(command)
	return command
}

func (c *decodeCommand) run(modelPath, samplesPath string) error {
	in, err := load(c.input, modelPath)
	if err != nil {
		return err
	}
	name, content, err := in.Files.Read(samplesPath)
	if err != nil {
		return err
	}
	if err := c.output.check(in); err != nil {
		return err
	}
	samples, err := readSamples(in, name, content)
	if err != nil {
		return err
	}
	r, err := report.OfSamples(in, name, samples)
	if err != nil {
		return err
	}
	return c.output.deliver(r)
}

// readSamples returns a file's samples with one column for each of the input's bits.
func readSamples(in *input.Input, name string, content []byte) (*formats.Samples, error) {
	samples, err := formats.ReadSamples(name, content)
	if errors.Is(err, formats.ErrNotSampleSet) {
		bits, err := in.Encode(name, content)
		return &formats.Samples{Rows: []formats.Sample{{Bits: bits}}}, err
	}
	if err != nil {
		return nil, err
	}
	aligned, match, err := samples.Align(in.Labels())
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n  hint: give decode the model and the flags that compile had", name, err)
	}
	if match == formats.ByPosition {
		tell("note: %s numbers its variables, so they are taken in the order of the QUBO's bits", name)
	}
	if unused := len(samples.Labels) - len(aligned.Labels); unused > 0 {
		tell("warning: %s has no use for %d of the %d variables in %s", in.Name, unused, len(samples.Labels), name)
	}
	return aligned, nil
}
