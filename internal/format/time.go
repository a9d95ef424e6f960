package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ctxcost/ctxcost/internal/diag"
)

const timeFix = "write it as 2027-01-31T09:30:00Z or as epoch seconds"

// Years outside this range mean that a number was never a time.
const firstYear, lastYear = 1970, 2199

// Times collects the timestamps of one file. Whether 01/02/2027 is in January
// or February is settled by the whole file, so none is final before All.
// A time with no zone is UTC. The zero value is ready to use.
type Times struct {
	times     []time.Time
	undecided []int // indexes of times that read both ways
	seen      [orders]sighting
	hasClock  bool
}

// An order is what one date shows about the place of its day and month.
type order int

const (
	plainOrder order = iota // the year comes first, the month is named, or both numbers are equal
	monthFirst
	dayFirst
	eitherOrder // read as month first, for now
	dottedOrder // the same, but 01.02.2027 is day first by custom
	orders
)

type sighting struct {
	text string
	line int
}

// Add reads one timestamp: RFC 3339, a date as spreadsheets and logs write it,
// a spreadsheet's serial day, or an epoch in seconds, ms, µs or ns.
func (t *Times) Add(text string, line int) error {
	s, ok := parseStamp(text)
	if !ok {
		return diag.Problem{Line: line, Cause: fmt.Sprintf("%.40q is not a time", text), Fix: timeFix}
	}
	if t.seen[s.order].text == "" {
		t.seen[s.order] = sighting{strings.Clone(text), line}
	}
	if s.order >= eitherOrder {
		t.undecided = append(t.undecided, len(t.times))
	}
	t.hasClock = t.hasClock || !s.dateOnly
	t.times = append(t.times, s.time)
	return nil
}

// DatesOnly reports whether no timestamp had a time of day.
func (t *Times) DatesOnly() bool { return !t.hasClock }

// All returns the times in the order added, or says why their day and month cannot be told apart.
// Call it once, after the last Add.
func (t *Times) All() ([]time.Time, error) {
	const fix = "write dates year first, as 2027-01-31"
	month, day, either := t.seen[monthFirst], t.seen[dayFirst], t.seen[eitherOrder]
	switch {
	case month.text != "" && day.text != "":
		cause := fmt.Sprintf("%q puts the day first, but %q on line %d puts the month first", day.text, month.text, month.line)
		return nil, diag.Problem{Line: day.line, Cause: cause, Fix: fix}
	case month.text != "":
		return t.times, nil
	case day.text == "" && either.text != "":
		cause := fmt.Sprintf("%q could be day/month or month/day, and no other date in the file settles it", either.text)
		return nil, diag.Problem{Line: either.line, Cause: cause, Fix: fix}
	}
	for _, i := range t.undecided {
		at := t.times[i]
		t.times[i] = time.Date(at.Year(), time.Month(at.Day()), int(at.Month()), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), at.Location())
	}
	return t.times, nil
}

// Elapsed is the time from one timestamp to another, or 0 if either cannot be read.
func Elapsed(from, to string) time.Duration {
	if end, ok := parseStamp(to); ok {
		if start, ok := parseStamp(from); ok {
			return end.time.Sub(start.time)
		}
	}
	return 0
}

type stamp struct {
	time     time.Time
	order    order
	dateOnly bool
}

func parseStamp(text string) (stamp, bool) {
	text = strings.TrimSpace(text)
	s, ok := stamp{}, false
	if len(text) > len(time.DateTime) && text[len(time.DateOnly)] == 'T' {
		at, err := time.Parse(time.RFC3339, text)
		s, ok = stamp{time: at}, err == nil
	}
	if !ok {
		s, ok = parseNumericStamp(text)
	}
	if !ok {
		s, ok = parseWrittenStamp(text)
	}
	return s, ok && s.time.Year() >= firstYear && s.time.Year() <= lastYear
}

// parseNumericStamp tells the unit by size: the ranges of plausible dates do not overlap.
func parseNumericStamp(text string) (stamp, bool) {
	whole, rest := cutDigits(text)
	if len(whole) == 8 && (rest == "" || rest[0] == 'T') || len(whole) == 14 {
		for _, layout := range []string{"20060102", "20060102150405", "20060102T150405Z0700", "20060102T150405"} {
			if at, err := time.Parse(layout, text); err == nil {
				return stamp{time: at, dateOnly: len(text) == 8}, true
			}
		}
	}
	if whole == "" || rest != "" && rest[0] != '.' && rest[0] != ',' {
		return stamp{}, false
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	// A spreadsheet that shows 1.79887E+12 has dropped the minutes and seconds.
	if err != nil || len(whole) == 1 && len(text) < len("1.798868307e+9") {
		return stamp{}, false
	}
	const serialDayOfEpoch, secondsPerDay = 25569, 86400
	if n > 36526 && n < 73051 { // 2000 to 2099
		millis := math.Round((n - serialDayOfEpoch) * secondsPerDay * 1e3)
		return stamp{time: time.UnixMilli(int64(millis)).UTC(), dateOnly: rest == ""}, true
	}
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := n / perSecond; seconds >= 1e9 && seconds < 7e9 {
			return stamp{time: time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()}, true
		}
	}
	return stamp{}, false
}

// A writtenStamp gathers the parts of a date and time, in whatever order they come.
type writtenStamp struct {
	numbers           [3]string // of the date, as met
	count             int
	month             int // when named
	clock             time.Duration
	offsetSeconds     int
	hasClock, hasZone bool
	dotted            bool
}

func parseWrittenStamp(text string) (stamp, bool) {
	var w writtenStamp
	for ok := true; text != ""; {
		switch c := text[0]; {
		case isDigit(c):
			text, ok = w.number(text)
		case isLetter(c):
			text, ok = w.word(text)
		case (c == '+' || c == '-') && w.hasClock:
			text, ok = w.offset(text)
		case c == '(' && w.hasZone: // JavaScript names the zone after its offset
			text = ""
		default:
			rest := strings.TrimLeft(text, " \t,./-:@[]\u00a0\u202f")
			if w.hasClock { // a minus sign now starts the offset
				rest = strings.TrimLeft(text, " \t,.[]\u00a0\u202f")
			}
			w.dotted = w.dotted || c == '.' && w.count == 1
			text, ok = rest, rest != text
		}
		if !ok {
			return stamp{}, false
		}
	}
	return w.stamp()
}

func (w *writtenStamp) number(text string) (rest string, ok bool) {
	digits, rest := cutDigits(text)
	if len(digits) <= 2 && strings.HasPrefix(rest, ":") && !w.hasClock {
		return w.timeOfDay(text)
	}
	if w.count == len(w.numbers) || len(digits) > 4 {
		return "", false
	}
	w.numbers[w.count] = digits
	w.count++
	return rest, true
}

func (w *writtenStamp) timeOfDay(text string) (rest string, ok bool) {
	hours, rest := cutDigits(text)
	minutes, rest := cutDigits(rest[1:])
	seconds, fraction := "00", ""
	if strings.HasPrefix(rest, ":") {
		seconds, rest = cutDigits(rest[1:])
		if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') {
			fraction, rest = cutDigits(rest[1:])
		}
	}
	fraction = fraction[:min(len(fraction), 9)]
	nanos := atoi(fraction) * int(math.Pow10(9-len(fraction)))
	w.hasClock = true
	w.clock = time.Duration(atoi(hours)*3600+atoi(minutes)*60+atoi(seconds))*time.Second + time.Duration(nanos)
	return rest, len(minutes) == 2 && len(seconds) == 2 && atoi(hours) < 24 && atoi(minutes) < 60 && atoi(seconds) <= 60
}

func (w *writtenStamp) offset(text string) (rest string, ok bool) {
	hours, rest := cutDigits(text[1:])
	minutes := ""
	if len(hours) == 4 {
		hours, minutes = hours[:2], hours[2:]
	} else if strings.HasPrefix(rest, ":") {
		minutes, rest = cutDigits(rest[1:])
	}
	w.hasZone, w.offsetSeconds = true, atoi(hours)*3600+atoi(minutes)*60
	if text[0] == '-' {
		w.offsetSeconds = -w.offsetSeconds
	}
	return rest, hours != "" && len(hours) <= 2 && len(minutes) <= 2 && atoi(hours) <= 14 && atoi(minutes) < 60
}

func (w *writtenStamp) word(text string) (rest string, ok bool) {
	end := 0
	for end < len(text) && isLetter(text[end]) {
		end++
	}
	word, rest := strings.ToLower(text[:end]), text[end:]
	if hours, known := zoneHours(word); known {
		if !w.hasZone {
			w.hasZone, w.offsetSeconds = true, hours*3600
		}
		return rest, true
	}
	switch word {
	case "t", "at", "st", "nd", "rd", "th":
		return rest, true
	case "am", "pm":
		if w.clock < 13*time.Hour {
			w.clock %= 12 * time.Hour
			if word == "pm" {
				w.clock += 12 * time.Hour
			}
		}
		return rest, w.hasClock
	}
	abbreviates := func(name string) bool {
		return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
	}
	for month := time.January; month <= time.December; month++ {
		if abbreviates(month.String()) {
			w.month = int(month)
			return rest, true
		}
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(day.String()) {
			return rest, true
		}
	}
	return "", w.hasZone // a zone's name after its offset
}

// zoneHours knows the common zone names. A log keeps to one place, so where a
// name has two meanings (CST, BST) the gaps between its requests are still right.
func zoneHours(name string) (hours int, known bool) {
	for _, zone := range [...]struct {
		name  string
		hours int
	}{
		{"z", 0}, {"utc", 0}, {"gmt", 0}, {"bst", 1}, {"cet", 1}, {"cest", 2}, {"eet", 2}, {"eest", 3}, {"jst", 9},
		{"est", -5}, {"edt", -4}, {"cst", -6}, {"cdt", -5}, {"mst", -7}, {"mdt", -6}, {"pst", -8}, {"pdt", -7},
	} {
		if zone.name == name {
			return zone.hours, true
		}
	}
	return 0, false
}

func (w *writtenStamp) stamp() (stamp, bool) {
	year, month, day, order := w.date()
	if len(year) != 2 && len(year) != 4 {
		return stamp{}, false
	}
	zone := time.UTC
	if w.offsetSeconds != 0 {
		zone = time.FixedZone("", w.offsetSeconds)
	}
	fullYear := atoi(year)
	if len(year) == 2 {
		fullYear += 2000
	}
	midnight := time.Date(fullYear, time.Month(month), day, 0, 0, 0, 0, zone)
	_, realMonth, realDay := midnight.Date()
	return stamp{midnight.Add(w.clock), order, !w.hasClock}, int(realMonth) == month && realDay == day
}

func (w *writtenStamp) date() (year string, month, day int, _ order) {
	n := w.numbers
	first, second := atoi(n[0]), atoi(n[1])
	switch {
	case w.month != 0 && w.count != 2:
		return "", 0, 0, plainOrder
	case w.month != 0 && len(n[0]) == 4:
		return n[0], w.month, second, plainOrder
	case w.month != 0:
		return n[1], w.month, first, plainOrder
	case len(n[0]) == 4:
		return n[0], second, atoi(n[2]), plainOrder
	case first == second:
		return n[2], first, second, plainOrder
	case first > 12:
		return n[2], second, first, dayFirst
	case second > 12:
		return n[2], first, second, monthFirst
	case w.dotted:
		return n[2], first, second, dottedOrder
	}
	return n[2], first, second, eitherOrder
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// atoi reads what cutDigits cut; no digits are 0.
func atoi(digits string) (n int) {
	for _, c := range []byte(digits) {
		n = n*10 + int(c-'0')
	}
	return n
}
