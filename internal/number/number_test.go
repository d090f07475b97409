package number

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func randomNumber(random *rand.Rand) Number {
	units := random.Int64() >> random.IntN(64) * int64(1-2*random.IntN(2))
	switch random.IntN(5) {
	case 0:
		return Int(units)
	case 1:
		return Int([]int64{0, 1, -1, math.MaxInt64, math.MinInt64, -math.MaxInt64}[random.IntN(6)])
	case 2:
		return fromRat(big.NewRat(units, 1+random.Int64N(50)))
	}
	return decimal(units, random.IntN(40))
}

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 30000 {
		a, b := randomNumber(random), randomNumber(random)
		check := func(operation string, got Number, want *big.Rat) {
			t.Helper()
			if got.rat().Cmp(want) != 0 || !got.Equal(fromRat(want)) {
				t.Fatalf("%v %s %v = %v, want %v in its canonical form", a, operation, b, got, want)
			}
		}
		check("+", a.Add(b), new(big.Rat).Add(a.rat(), b.rat()))
		check("-", a.Sub(b), new(big.Rat).Sub(a.rat(), b.rat()))
		check("*", a.Mul(b), new(big.Rat).Mul(a.rat(), b.rat()))
		if want, _ := a.rat().Float64(); a.Float() != want || a.Cmp(b) != a.rat().Cmp(b.rat()) {
			t.Fatalf("Float or Cmp is wrong for %v and %v", a, b)
		}
		if b.IsZero() {
			continue
		}
		quotient := new(big.Rat).Quo(a.rat(), b.rat())
		check("/", a.Quo(b), quotient)
		check("//", a.FloorQuo(b), new(big.Rat).SetInt(new(big.Int).Div(quotient.Num(), quotient.Denom())))
		divisor := GCD(a, b)
		if x, y := a.Quo(divisor), b.Quo(divisor); !x.IsWhole() || !y.IsWhole() || GCD(x, y) != One {
			t.Fatalf("GCD(%v, %v) = %v", a, b, divisor)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"0.10": "0.1", "-.5": "-0.5", "+2.": "2", "9.5e-03": "0.0095", "1E3": "1000", "007": "7", "-0": "0",
		"0e-50": "0", "9223372036854775808": "9223372036854775808", "0.12345678901234567890123": "0.12345678901234567890123",
	} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", ".", "-", "e5", "1e", "1/2", "0x10", "1_0", "NaN", "1.2.3", " 1"} {
		if _, err := Parse(text); !errors.Is(err, ErrSyntax) {
			t.Errorf("Parse(%q) gave %v", text, err)
		}
	}
	if _, err := Parse("1e99999999999999999999"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a huge exponent gave %v", err)
	}
}

func TestRoundIsHalfEven(t *testing.T) {
	for tenths := int64(-40); tenths <= 40; tenths++ {
		if got, want := decimal(tenths, 1).Round().Float(), math.RoundToEven(float64(tenths)/10); got != want {
			t.Errorf("%d tenths round to %v, want %v", tenths, got, want)
		}
	}
}
