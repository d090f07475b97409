package exact_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/quboc/quboc/compiler"
	"github.com/quboc/quboc/qubo"
)

// families are models with the structure that each bound looks for, or nearly so. They take a matrix
// d, symmetric or not, a matrix f and a list w, all drawn at random.
var families = map[string]string{
	"tour": `int t[5] in range(5)
		constraint c: alldifferent(t)
		minimize sum(d[t[i], t[(i + 1) % 5]] for i in range(5))`,
	"tour from a depot": `int t[6] in range(6)
		fix t[0] = 2
		constraint c: alldifferent(t)
		minimize sum(d[t[i], t[(i + 1) % 6]] for i in range(6))`,
	"tour with a side constraint": `int t[5] in range(5)
		constraint c: alldifferent(t)
		constraint order: t[0] > t[2]
		maximize sum(d[t[i], t[(i + 1) % 5]] for i in range(5))`,
	"tour with prices": `int t[5] in range(5)
		constraint c: alldifferent(t)
		minimize sum(d[t[i], t[(i + 1) % 5]] + f[i, t[i]] for i in range(5))`,
	"path through some": `int t[4] in range(6)
		constraint c: alldifferent(t)
		minimize sum(d[t[i], t[i + 1]] for i in range(3))`,
	"path that turns": `int t[5] in range(5)
		constraint c: alldifferent(t)
		minimize d[t[0], t[3]] + d[t[1], t[3]] + d[t[1], t[4]] + d[t[2], t[4]]`,
	"quadratic assignment": `int t[5] in range(5)
		constraint c: alldifferent(t)
		minimize sum(f[i, j] * d[t[i], t[j]] for i in range(5) for j in range(5))`,
	"quadratic assignment with spare sites": `int t[4] in range(6)
		constraint c: alldifferent(t)
		maximize sum(f[i, j] * d[t[i], t[j]] for i in range(4) for j in range(4)) + d[t[0], t[1]] + f[t[2], t[3]]`,
	"tour on a matrix": `binary x[3, 3], y
		constraint c: onehot(line) for line in cols(x) ++ rows(x)
		constraint side: x[0, 0] + x[0, 1] + x[1, 1] <= 1 + y + (w[0] > w[1])
		minimize sum(d[a, b] * x[i, a] * x[(i + 1) % 3, b] for i in range(3) for a in range(3) for b in range(3)) + w[2] * y`,
	"assignment on a matrix with a hole": `binary x[3, 4]
		fix x[1, 2] = 0
		constraint c: atmostone(col) for col in cols(x)
		constraint r: onehot(row) for row in x
		constraint side: atmostone([x[0, 0], x[0, 3], not x[2, 1]])
		maximize sum(f[i, j] * d[a, b] * x[i, a] * x[j, b] for (i, j) in pairs(range(3)) for a in range(4) for b in range(4))`,
	"routes": `int s[2, 2] in range(4)
		constraint served: onehot(stop == c for stop in flatten(s)) for c in 1..3
		minimize sum(d[0, r[0]] + d[r[0], r[1]] + d[r[1], 0] for r in s)`,
	"knapsacks": `binary x[9]
		constraint c: dot(flatten(f)[9 * k:9 * k + 9], x) <= sum(flatten(f)[9 * k:9 * k + 9]) / 2 for k in range(2)
		maximize dot(w, x)`,
	"integer program": `int x[4] in -2..3
		constraint c: dot(f[k, 0:4], x) <= w[k] for k in range(3)
		maximize dot(w[4:8], x)`,
	"wide integers": `int x[2] in 0..69
		constraint c: dot(f[k, 0:2], x) <= 30 * w[k] for k in range(2)
		maximize dot(w[4:6], x)`,
	"cover": `binary x[9]
		constraint c: any(x[j] for j in range(9) if j == i or flatten(f)[3 * i + j] > w[i]) for i in range(8)
		minimize dot(w, x)`,
	"independent set": `binary x[9]
		constraint c: x[u] + x[v] <= 1 for (k, (u, v)) in enumerate(pairs(range(9))) if flatten(f)[k] > w[0]
		constraint trio: atmostone(x[2:5])
		maximize dot(w, x)`,
	"bins by name": `int bin[4] in range(3)
		binary used[3]
		constraint c: sum(abs(w[i]) * (bin[i] == b) for i in range(4)) <= (abs(w[4]) + abs(w[5])) * used[b] for b in range(3)
		minimize sum(used)`,
	"bins by bits": `binary x[3, 3], used[3]
		constraint one: onehot(item) for item in x
		constraint c: sum(abs(w[i]) * x[i, b] for i in range(3)) <= (abs(w[4]) + abs(w[5])) * used[b] for b in range(3)
		minimize sum(used) + (w[6] > w[7]) * used[1]`,
	"colours": `int c[6] in range(3)
		constraint differ: c[u] != c[v] for (u, v) in pairs(range(6)) if f[u, v] > w[0]
		constraint odd: c[0] + c[5] != 2 + 9 * (w[1] > w[2])`,
	"preferences": `binary x[3, 3]
		constraint c: sum(x[:, j]) >= 1 + (w[j] > w[8]) for j in range(3)
		prefer light weight 2: sum(x[i]) <= 1 for i in range(3)
		prefer level: dot(f[0, 0:3], x[0]) == w[3]
		prefer far: sum(x[1]) + x[0, 0] * x[2, 2] == 7
		minimize dot(w, flatten(x))`,
	"spins": `spin s[9]
		minimize sum(flatten(f)[k] * s[u] * s[v] for (k, (u, v)) in enumerate(pairs(range(9))))`,
	"squares": `spin s[8]
		minimize dot(w[0:8], s)^2 + sum(s[i] * s[i + 1] for i in range(7))^2`,
	"squares and pairs": `binary x[8]
		minimize (dot(w[0:8], x) - w[8])^2 - dot(f[0], x[0:6])^2 + w[0] * x[1] * x[7]`,
}

// draws make numbers with many ties, with signs, and with all the digits of a float64.
var draws = []func(*rand.Rand) float64{
	func(r *rand.Rand) float64 { return float64(r.IntN(3)) },
	func(r *rand.Rand) float64 { return float64(1 + r.IntN(40)) },
	func(r *rand.Rand) float64 { return float64(r.IntN(30) - 10) },
	func(r *rand.Rand) float64 { return r.Float64() * 10 },
}

func randomData(seed uint64) map[string]any {
	random, draw := rand.New(rand.NewPCG(seed, 3)), draws[seed/2%uint64(len(draws))]
	var d, f [6][6]float64
	var w [9]float64
	for i := range 6 {
		for j := range 6 {
			if d[i][j], f[i][j] = draw(random), draw(random); j < i && seed%2 == 0 {
				d[i][j] = d[j][i]
			}
		}
	}
	for i := range w {
		w[i] = draw(random)
	}
	return map[string]any{"d": d, "f": f, "w": w}
}

func TestRandomModels(t *testing.T) {
	for name, text := range families {
		t.Run(name, func(t *testing.T) {
			for seed := range seeds(16) {
				model := compile(t, "param d param f param w\n"+text, compiler.Options{Params: randomData(seed)})
				agreeWithEnumeration(t, seed, model.Problem)
			}
		})
	}
}

func randomQUBO(t testing.TB, random *rand.Rand, bits int, density float64, draw func(*rand.Rand) float64) *qubo.QUBO {
	t.Helper()
	var builder qubo.Builder
	builder.AddOffset(draw(random))
	for i := range bits {
		for j := i; j < bits; j++ {
			if random.Float64() < density {
				builder.Add(i, j, draw(random)*float64(1-2*random.IntN(2)))
			}
		}
	}
	q, err := builder.Build(qubo.IndexLabels(bits))
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestRandomQUBOs(t *testing.T) {
	lopsided := func(r *rand.Rand) float64 {
		f, _ := strconv.ParseFloat(fmt.Sprint(1+r.IntN(3), "e", []int{0, 0, 17, 25, -20}[r.IntN(5)]), 64)
		return f
	}
	for seed := range seeds(2000) {
		random := rand.New(rand.NewPCG(seed, 4))
		bits, draw := random.IntN(10), draws[random.IntN(3)]
		switch seed % 200 {
		case 0:
			bits = 13
		case 1, 2, 3, 4, 5, 6, 7, 8:
			bits, draw = 7, draws[3]
		case 9, 10, 11, 12, 13, 14, 15, 16:
			bits, draw = 7, lopsided
		}
		agreeWithEnumeration(t, seed, randomQUBO(t, random, bits, random.Float64(), draw).Problem())
	}
}
