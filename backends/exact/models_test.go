package exact_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quboc/quboc/backends"
	"github.com/quboc/quboc/backends/formats"
	"github.com/quboc/quboc/compiler"
	"github.com/quboc/quboc/internal/testenv"
)

func compile(t testing.TB, text string, options compiler.Options) *compiler.Model {
	t.Helper()
	model, err := compiler.Compile("model.qubo", text, options)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func dataFile(t testing.TB, path, param string) compiler.DataFile {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return compiler.DataFile{Name: path, Content: content, Param: param}
}

func examplePath(name string) string { return filepath.Join(testenv.Root(), "examples", name) }

func example(t testing.TB, name string, params map[string]any, data ...compiler.DataFile) *compiler.Model {
	t.Helper()
	return compile(t, string(dataFile(t, examplePath(name+".qubo"), "").Content), compiler.Options{Params: params, Data: data})
}

func published(t testing.TB, name, instance string) *compiler.Model {
	t.Helper()
	return example(t, name, nil, dataFile(t, testenv.Published(t, instance), ""))
}

// judged returns the judge's view of the best solution, which must be proved and break nothing.
func judged(t *testing.T, model *compiler.Model, result *backends.Result) *compiler.Solution {
	t.Helper()
	if result.Status != backends.Optimal {
		t.Fatalf("the status is %s", result.Status)
	}
	solution, err := model.Judge(result.Best[0].Bits)
	if err != nil || len(solution.Broken) > 0 {
		t.Fatalf("the judge says %+v, %v", solution, err)
	}
	return solution
}

func TestCounts(t *testing.T) {
	for _, c := range []struct {
		model string
		n     int
		count uint64
	}{
		{"queens", 2, 0}, {"queens", 3, 0}, {"queens", 8, 92}, {"queens", 10, 724}, {"queens", 12, 14_200},
		{"magic", 2, 0}, {"magic", 3, 8}, {"magic", 4, 7040},
	} {
		if testing.Short() && c.count > 1000 {
			continue
		}
		result := solve(t, example(t, c.model, map[string]any{"N": c.n}).Problem, backends.Options{All: true})
		if result.Count != c.count || (result.Status == backends.Infeasible) != (c.count == 0) || result.Stop != backends.Finished {
			t.Errorf("%s %d: %s, %s, with %d solutions, want %d", c.model, c.n, result.Status, result.Stop, result.Count, c.count)
		}
	}
}

func TestFirstMagicSquares(t *testing.T) {
	for _, n := range []int{5, 6} {
		model := example(t, "magic", map[string]any{"N": n})
		for seed := range uint64(3) {
			judged(t, model, solve(t, model.Problem, backends.Options{Seed: seed}))
		}
	}
}

func TestSudokuHasOneSolution(t *testing.T) {
	model := example(t, "sudoku", nil, dataFile(t, examplePath("sudoku.csv"), "given"))
	result := solve(t, model.Problem, backends.Options{All: true})
	values, err := json.Marshal(judged(t, model, result).Values)
	if err != nil || result.Count != 1 || !strings.HasPrefix(string(values), `{"cell":[[2,5,4,3,6,1,8,7,9],`) {
		t.Errorf("%d solutions, the first %s (%v)", result.Count, values, err)
	}
}

func TestPublishedOptima(t *testing.T) {
	for _, c := range []struct{ model, instance, optimum string }{
		{"tsp", "tsplib/burma14.tsp", "3323"},
		{"tsp", "tsplib/gr17.tsp", "2085"},
		{"tsp", "tsplib/bays29.tsp", "2020"},
		{"qap", "qaplib/had12.dat", "1652"},
		{"qap", "qaplib/nug12.dat", "578"},
		{"qap", "qaplib/chr12a.dat", "9552"},
		{"knapsack", "knapsack/f2_l-d_kp_20_878.json", "1024"},
		{"knapsack", "knapsack/f5_l-d_kp_15_375.json", "481.069368"},
		{"knapsack", "knapsack/knapPI_1_100_1000_1.json", "9147"},
		{"knapsack", "knapsack/knapPI_3_100_1000_1.json", "2397"},
		{"clique", "clique/keller4.clq", "11"},
	} {
		model := published(t, c.model, c.instance)
		if got := fmt.Sprint(judged(t, model, solve(t, model.Problem, backends.Options{})).Objective); got != c.optimum {
			t.Errorf("%s: the optimum is %s, want %s", c.instance, got, c.optimum)
		}
	}
}

func TestPublishedInfeasible(t *testing.T) {
	for name, instance := range map[string]string{"sat": "satlib/uuf50-01.cnf", "coloring": "color/myciel4.col"} {
		if result := solve(t, published(t, name, instance).Problem, backends.Options{}); result.Status != backends.Infeasible {
			t.Errorf("%s is %s", instance, result.Status)
		}
	}
}

func TestPublishedQUBO(t *testing.T) {
	data := dataFile(t, testenv.Published(t, "bqp/bqp50_1.txt"), "")
	file, err := formats.Read(data.Name, data.Content, formats.ReadOptions{Format: formats.MQLib})
	if err != nil {
		t.Fatal(err)
	}
	result := solve(t, file.QUBO.Problem(), backends.Options{})
	if energy := file.QUBO.Energy(result.Best[0].Bits); result.Status != backends.Optimal || energy != -2098 {
		t.Errorf("%s at %v", result.Status, energy)
	}
}

// These have far too many assignments to enumerate, and answers that can be worked out by hand.
func TestHugeNumbers(t *testing.T) {
	for _, c := range []struct {
		text, optimum string
		count         uint64
	}{
		{"int x, y in 0..2^59 constraint c: x + y == 2^59 + 12345 maximize x - y", "576460752303411143", 1},
		{"int x, y, z in 0..10^15 constraint c: 3*x + 5*y + 7*z <= 10^15 maximize 4*x + 7*y + 9*z", "1400000000000000", 1},
		{"int x, y in 0..10^6 constraint c: x + 2*y <= 10^6 maximize x * y", "125000000000", 1},
		{"int x in -10^12..10^12 minimize (x - 123456789012.5)^2", "0.25", 2},
		{"int x in 0..10^12 constraint c: x * x == 10^22 + 2 * 10^11 + 1 minimize x", "100000000001", 1},
		{"int x in 0..10^12 constraint c: x != 0 and x != 1 minimize x", "2", 1},
		{"int x in 1..10^15 binary a maximize a", "1", 1e15},
		{"int x in 1..10^15 binary a, b constraint c: a + b == 1 maximize a", "1", 1e15},
		{"binary a, b[50] constraint c: a + b[0] <= 1 maximize 10^17 * a + sum(b)", "100000000000000049", 1},
		{"binary a, b[50] constraint c: a + b[0] <= 1 maximize 10^30 * a + sum(b)", "1000000000000000000000000000049", 1},
		{"binary a, b[50] maximize 10^30 * a + a * sum(b) - 2 * b[0]", "1000000000000000000000000000049", 1},
	} {
		t.Run(c.text, func(t *testing.T) {
			model := compile(t, c.text, compiler.Options{})
			result := solve(t, model.Problem, backends.Options{All: true, Time: patience})
			if got := fmt.Sprint(judged(t, model, result).Objective); got != c.optimum || result.Count != c.count {
				t.Errorf("%d optima at %s, want %d at %s", result.Count, got, c.count, c.optimum)
			}
		})
	}
}
