package data

// TSPLIB's distances are whole numbers, and published tour lengths hold only for exactly its rounding.
// Each product is converted to float64, which keeps the compiler from fusing it with an addition and so
// rounding differently on some processors.

import "math"

type point [3]float64

var metrics = map[string]func(a, b point) float64{
	"EUC_2D":  euclidean,
	"EUC_3D":  euclidean,
	"MAN_2D":  manhattan,
	"MAN_3D":  manhattan,
	"MAX_2D":  maximum,
	"MAX_3D":  maximum,
	"CEIL_2D": func(a, b point) float64 { return math.Ceil(math.Sqrt(squaredDistance(a, b))) },
	"ATT":     func(a, b point) float64 { return math.Ceil(math.Sqrt(squaredDistance(a, b) / 10)) },
	"GEO":     geographical,
}

func squaredDistance(a, b point) float64 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return float64(x*x) + float64(y*y) + float64(z*z)
}

func euclidean(a, b point) float64 { return math.Round(math.Sqrt(squaredDistance(a, b))) }

func manhattan(a, b point) float64 {
	return math.Round(math.Abs(a[0]-b[0]) + math.Abs(a[1]-b[1]) + math.Abs(a[2]-b[2]))
}

func maximum(a, b point) float64 {
	return math.Round(max(math.Abs(a[0]-b[0]), math.Abs(a[1]-b[1]), math.Abs(a[2]-b[2])))
}

// geographical returns the kilometres between two points of latitude and longitude.
func geographical(a, b point) float64 {
	const earthRadius = 6378.388
	across := math.Cos(radians(a[1]) - radians(b[1]))
	apart := math.Cos(radians(a[0]) - radians(b[0]))
	together := math.Cos(radians(a[0]) + radians(b[0]))
	cosine := (float64((1+across)*apart) - float64((1-across)*together)) / 2
	return math.Floor(float64(earthRadius*math.Acos(max(-1, min(1, cosine)))) + 1)
}

// radians converts an angle that is written as degrees.minutes.
func radians(angle float64) float64 {
	const pi = 3.141592 // as short as TSPLIB has it
	degrees, minutes := math.Modf(angle)
	return pi * (degrees + 5*minutes/3) / 180
}
