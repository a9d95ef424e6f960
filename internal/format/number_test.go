package format_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ctxcost/ctxcost/internal/format"
)

func TestNumbersAreWritten(t *testing.T) {
	for _, c := range [][2]string{
		{"1,234,567", format.Int(1234567)},
		{"-1,000", format.Int(-1000)},
		{"0.00", format.Fixed(-0.001, 2)},
		{"1.01", format.Fixed(1.005, 2)},
		{"1.01", format.Fixed(math.Nextafter(1.005, 0), 2)},
		{"83.7", format.Number(83.68)},
		{"10,000", format.Number(10000)},
		{"400k", format.Compact(400_000)},
		{"1M", format.Compact(999_700)},
		{"1.05M", format.Compact(1_050_000)},
		{"$1,338", format.USD(1338.2)},
		{"$100", format.USD(99.999)},
		{"$47.69", format.USD(47.689)},
		{"$0.0446", format.USD(0.0446)},
		{"$0", format.USD(0)},
		{"-$3.20", format.USD(-3.2)},
		{"$2.50", format.Price(2.5)},
		{"$0.125", format.Price(0.125)},
		{"63%", format.Percent(0.6321)},
		{"99.7%", format.Percent(0.9974)},
		{">99.9%", format.Percent(0.99999)},
		{"100%", format.Percent(1)},
		{"<0.1%", format.Percent(1e-6)},
		{"12.5 MB", format.Bytes(12_500_000)},
		{"1 file", format.Plural(1, "file")},
		{"2,480 files", format.Plural(2480, "file")},
		{"0.3", format.Plain(0.1 + 0.2)},
	} {
		assert.Equal(t, c[0], c[1])
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"1000": 1000, "1,000": 1000, "1 000": 1000, "1\u00a0000": 1000, "1'000": 1000, "1_000_000": 1e6, "1.000.000": 1e6,
		"400k": 4e5, "400 K": 4e5, "1.1k": 1100, "1,5M": 1.5e6, "1.125M": 1.125e6, "1e6": 1e6, "95%": 0.95,
		"$2.50": 2.5, "0,5": 0.5, "0.125": 0.125, "0,125": 0.125, ".5": 0.5, "1,234.567": 1234.567, "1.234,567": 1234.567,
		"1 234.5": 1234.5, "1234.567": 1234.567, "-3": -3, " 7 ": 7, "1.0000": 1,
	} {
		got, err := format.ParseNumber(text)
		require.NoError(t, err, text)
		assert.InDelta(t, want, got, 0, text)
	}
}

func TestParseNumberRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"": "enter a number", "1.000": "write 1000 for thousands, or 1 for a decimal", "1.125": "or 1.1250 for a decimal",
		"abc": "not a number", "NaN": "not a number", "Inf": "not a number", "1e999": "not a number", "0x1p4": "not a number",
		"1,2,3": "not a number", "1 2": "not a number", "1,000,5": "not a number", "k": "not a number", "1..2": "not a number",
	} {
		_, err := format.ParseNumber(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestGroupedNumbersReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		cents := random.Int64N(1 << random.IntN(38))
		got, err := format.ParseNumber(format.USDFixed(float64(cents)/100, 2))
		require.NoError(t, err)
		assert.InDelta(t, float64(cents)/100, got, 1e-9)
	}
}

func FuzzParseNumber(f *testing.F) {
	for _, seed := range []string{"1,000.5k", "-1 000", "1e5%", "’"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		x, _ := format.ParseNumber(text)
		assert.False(t, math.IsNaN(x) || math.IsInf(x, 0))
	})
}

func TestCSVCellsStayText(t *testing.T) {
	var out strings.Builder
	require.NoError(t, format.WriteCSV(&out, [][]string{{"=1+1", "@cmd", "-2.5", "-x", "\t=1", "a,b"}}))
	assert.Equal(t, "'=1+1,'@cmd,-2.5,'-x,'\t=1,\"a,b\"\n", out.String())
}
