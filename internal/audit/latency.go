package audit

import "slices"

// Latency is how long the main model's requests took.
type Latency struct {
	Measure    string  `json:"measure"` // "first token" or "whole response"
	Hit        bool    `json:"hit"`
	Requests   int     `json:"requests"`
	P50Seconds float64 `json:"p50_seconds"`
	P95Seconds float64 `json:"p95_seconds"`
}

func (s *stream) latency() []Latency {
	var rows []Latency
	for i, measure := range []string{"first token", "whole response"} {
		for _, hit := range []bool{true, false} {
			var millis []int32
			for _, r := range s.requests {
				if seconds := [...]float32{r.firstTokenSeconds, r.seconds}[i]; seconds > 0 && !r.ping && (r.outcome == Hit) == hit {
					millis = append(millis, int32(seconds*1000+0.5))
				}
			}
			if slices.Sort(millis); len(millis) > 0 {
				rank := func(percent int) float64 { return float64(millis[(len(millis)*percent+99)/100-1]) / 1000 }
				rows = append(rows, Latency{measure, hit, len(millis), rank(50), rank(95)})
			}
		}
	}
	return rows
}
