package audit

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"math"
	"strconv"
	"strings"

	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/format"
)

// usage is the tokens of one call. No token is in two classes.
type usage struct {
	input, read, output   int64
	shortWrite, longWrite int64
}

func (u usage) written() int64 { return u.shortWrite + u.longWrite }
func (u usage) cached() int64  { return u.read + u.written() }
func (u usage) prompt() int64  { return u.input + u.cached() }

// A call is one billed pass of a model. A log's calls are all that an audit keeps in memory.
type call struct {
	usage
	nanos             int64 // since 1970; 0 if the log gives no time
	session           uint32
	model             uint32 // an index into Log.models
	firstTokenSeconds float32
	seconds           float32
	kind              callKind
	terms             terms
	itemised          bool // from usage.iterations, and so final
	searched          bool // the vendor also charges for each web search
	unsplit           bool // the log does not say which lifetime was written
}

type callKind uint8

const (
	request     callKind = iota
	extraPass            // compaction, an advisor or a retry within a request
	periodTotal          // a row of a usage report: many requests, their number unknown
)

// terms are what a call was billed under, beside its model.
type terms struct{ batch, fast, priority, us, global bool }

// An entry is a decoded call that has yet to join the log, or the reason that a line gave none.
type entry struct {
	call
	line      int
	id        uint64 // 0 if the call cannot be told from a copy
	modelName string
	timeText  string
	err       error
}

var seed = maphash.MakeSeed()

// entry reads the record as the given pass of its request, from 0.
func (r *record) entry(pass int) (entry, error) {
	u, unsplit, err := r.usage()
	e := entry{modelName: r.text[modelField], timeText: cmp.Or(r.text[periodField], r.text[timeField])}
	e.usage, e.unsplit, e.itemised = u, unsplit, len(r.text[iterationsField]) > len("[]")
	e.searched = strings.Trim(r.text[searchField], "0.") != ""
	e.terms = terms{
		batch:    strings.EqualFold(r.text[tierField], "batch") || strings.EqualFold(r.text[tierField], "flex"),
		priority: strings.EqualFold(r.text[tierField], "priority") || strings.EqualFold(r.text[tierField], "fast"),
		fast:     strings.EqualFold(r.text[speedField], "fast"),
		us:       strings.EqualFold(r.text[regionField], "us"),
		global:   strings.EqualFold(r.text[regionField], "global"),
	}
	if session := r.text[sessionField]; session != "" {
		e.session = uint32(maphash.Comparable(seed, [2]string{session, r.text[agentField]}))
	}
	if id := r.identity(); id[0] != "" {
		e.id = maphash.Comparable(seed, id) + uint64(pass)
	}
	switch {
	case r.text[periodField] != "":
		e.kind = periodTotal
	case pass > 0:
		e.kind = extraPass
	default:
		e.firstTokenSeconds = r.latency(firstTokenSecondsField, firstTokenMillisField, firstTokenAtField)
		e.seconds = r.latency(secondsField, millisField, endField)
	}
	return e, err
}

// identity is the same for every copy of a call. A vendor's id is enough; any other may be
// a row number or a session, so it needs the same time and counts too.
func (r *record) identity() [5]string {
	id := cmp.Or(r.text[responseIDField], r.text[idField])
	if r.text[responseIDField] != "" || strings.HasPrefix(id, "msg_") || strings.HasPrefix(id, "resp_") || strings.HasPrefix(id, "chatcmpl-") {
		return [5]string{id}
	}
	return [5]string{id, r.text[timeField], r.text[inputField], r.text[promptField], r.text[outputField]}
}

func (r *record) usage() (_ usage, unsplit bool, _ error) {
	if r.text[kindField] == "message_delta" {
		return usage{}, false, diag.Problem{Cause: "an event of a stream does not say which call it ends", Fix: "log the final message"}
	}
	var n [modelField]int64
	for f := inputField; f < modelField; f++ {
		var err error
		if n[f], err = parseCount(r.text[f]); err != nil {
			return usage{}, false, err
		}
	}
	u := usage{read: max(n[readField], n[cachedField]), output: n[outputField] + n[thoughtField], longWrite: n[longWriteField]}
	u.shortWrite = max(n[shortWriteField], n[writeField]-u.longWrite)
	switch {
	case r.text[promptField] != "":
		u.input = n[promptField] - u.cached()
	case r.text[cachedField] != "":
		u.input = n[inputField] - u.cached()
	default:
		u.input = n[inputField]
	}
	if u.input < 0 {
		cause := fmt.Sprintf("%d tokens were cached, but the prompt that includes them has %d", u.cached(), u.prompt())
		return usage{}, false, diag.Problem{Cause: cause, Fix: "if the count leaves cached tokens out, name the fields input_tokens and cache_read_input_tokens"}
	}
	u.input += n[toolPromptField]
	return u, u.shortWrite > n[shortWriteField], nil
}

func parseCount(text string) (int64, error) {
	const most = 1e13
	if text == "" {
		return 0, nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n >= 0 && n <= most {
		return n, nil
	}
	n, err := format.ParseNumber(text)
	if err != nil || n < 0 || n > most || n != math.Trunc(n) {
		return 0, diag.Problem{Cause: fmt.Sprintf("%.40q is not a count of tokens", text), Fix: "write a whole number without points, such as 180000"}
	}
	return int64(n), nil
}

// latency takes seconds from whichever form the log has. It is 0 if none can be read: the bill does not depend on it.
func (r *record) latency(seconds, millis, until field) float32 {
	var elapsed float64
	switch {
	case r.text[seconds] != "":
		elapsed = parseMeasure(r.text[seconds])
	case r.text[millis] != "":
		elapsed = parseMeasure(r.text[millis]) / 1000
	case r.text[until] != "":
		elapsed = format.Elapsed(r.text[timeField], r.text[until]).Seconds()
	}
	if elapsed > 0 && elapsed < secondsPerDay {
		return float32(elapsed)
	}
	return 0
}

func parseMeasure(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		n, _ = format.ParseNumber(strings.TrimRight(text, " ms"))
	}
	return n
}
