package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/pack"
)

func finding(rule string, fails bool, cause, fix string) *Finding {
	return &Finding{Rule: rule, Fails: fails, Problem: diag.Problem{Cause: cause, Fix: fix}}
}

// stableTokens is the prompt without its last block, or 0 if that could not be cached anyway.
func (r *request) stableTokens() int {
	stable := r.total().Tokens - r.blocks[len(r.blocks)-1].own.Tokens
	if stable < r.model.MinCacheTokens {
		return 0
	}
	return stable
}

func (l *Linter) noBreakpoint(r *request) *Finding {
	if len(r.breakpoints) > 0 {
		return nil
	}
	f := finding("no-breakpoint", true, "no block has cache_control, so all "+format.Int(r.total().Tokens)+" tokens are billed as plain input",
		`add "cache_control": {"type": "ephemeral"} to the last block that every request shares`)
	f.USDPerMonth = l.monthlyLoss(r, r.stableTokens(), false)
	return f
}

// breakpointOnQuestion leaves conversations alone: there, the next turn reads what this one writes.
func (l *Linter) breakpointOnQuestion(r *request) *Finding {
	last, turn := len(r.blocks)-1, r.lastTurn()
	opening := turn <= last && (turn == 0 || r.blocks[turn-1].level != messages)
	if !opening || len(r.breakpoints) == 0 || r.lastBreakpoint().block != last || r.body.Get("max_tokens").Raw == "0" {
		return nil
	}
	subject := "the breakpoint is on"
	if r.lastBreakpoint().automatic {
		subject = "the top-level cache_control marks"
	}
	cause := fmt.Sprintf("%s %s, which changes with each question", subject, r.blocks[last].place)
	if len(r.breakpoints) > 1 {
		return finding("breakpoint-on-question", false, cause+" and is written at a premium", "drop it, unless a conversation follows")
	}
	f := finding("breakpoint-on-question", true, cause+", so every new question writes the whole prompt", "put it on the last block that every request shares")
	f.USDPerMonth = l.monthlyLoss(r, r.stableTokens(), true)
	return f
}

func tooManyBreakpoints(r *request) *Finding {
	if len(r.breakpoints) <= pack.MaxBreakpoints {
		return nil
	}
	return finding("too-many-breakpoints", true, fmt.Sprintf("%d breakpoints, and the API refuses more than %d", len(r.breakpoints), pack.MaxBreakpoints),
		"remove those between parts that change together; a top-level cache_control counts as one")
}

func lifetimeOrder(r *request) *Finding {
	for i := 1; i < len(r.breakpoints); i++ {
		if short, long := r.breakpoints[i-1], r.breakpoints[i]; short.lifetime < long.lifetime {
			cause := fmt.Sprintf("the %s breakpoint at %s follows a %s one at %s", long.lifetime, r.blocks[long.block].place, short.lifetime, r.blocks[short.block].place)
			return finding("lifetime-order", true, cause, "give the earlier one a lifetime of "+calc.OneHour.String()+" too")
		}
	}
	return nil
}

func underMinimum(r *request) *Finding {
	if len(r.breakpoints) == 0 {
		return nil
	}
	end := r.lastBreakpoint().block
	prefix, least := r.through(end), r.model.MinCacheTokens
	if prefix.Low >= least {
		return nil
	}
	cause := fmt.Sprintf("the prefix up to %s is about %s tokens, and %s caches none under %s", r.blocks[end].place, format.Int(prefix.Tokens), r.model.ID, format.Int(least))
	return finding("under-minimum", prefix.Tokens < least, cause, "move more stable text ahead of the breakpoint, or choose a model with a lower minimum")
}

var (
	volatile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?P<id>\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\breq_[a-z0-9]{8,}|\b(?:request|trace|session|correlation)[ _-]?id\W{1,4}[a-z_-]*\d[\w-]*)` +
			`|(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\b20\d\d),?(?:T| at | )\d\d?:\d\d(?::\d\d)?|\b\d\d:\d\d:\d\d (?:[a-z]{3,4} )?20\d\d\b` +
			`|\b(?:today(?:'s date)?|current (?:date|time)\w*|now)(?: is:?|:) [^\n]{0,24}?(?:20\d\d(?:-\d\d-\d\d)?|\d:\d\d)|\b(?:time|timestamp|ts|now)\W{1,4}[12]\d{9}(?:\d{3})?\b`)
	})
	documentTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^<(doc|document|documents)[ >]`) })
)

// outsideDocuments cuts out what <doc> or <document> tags enclose. Docs are full of dates and ids that never change.
func outsideDocuments(text string) string {
	var outside strings.Builder
	for {
		start := strings.Index(text, "<doc")
		if start < 0 {
			return outside.String() + text
		}
		end := start + len("<doc")
		if tag := documentTag().FindStringSubmatch(text[start:min(len(text), start+len("<documents>"))]); tag != nil {
			_, rest, _ := strings.Cut(text[start:], "</"+tag[1]+">")
			end = len(text) - len(rest)
		}
		outside.WriteString(text[:start])
		text = text[end:]
	}
}

// volatileText looks at what every conversation shares: the tools, the system prompt and a first message's cached part.
func (l *Linter) volatileText(r *request) *Finding {
	if len(r.breakpoints) == 0 {
		return nil
	}
	for i, b := range r.blocks[:r.lastBreakpoint().block+1] {
		if b.level == messages && (b.role != "user" || i >= len(r.blocks)-1 || r.lastTurn() > i) {
			break
		}
		if b.kind == "document" || b.kind == "search_result" {
			continue
		}
		if what, excerpt := findVolatile(outsideDocuments(b.text)); what != "" {
			f := finding("volatile-text", true, fmt.Sprintf("%s has what looks like %s ahead of a breakpoint", b.place, what), "move it after the last breakpoint")
			f.Excerpt = excerpt
			f.USDPerMonth = l.monthlyLoss(r, r.through(r.lastBreakpoint().block).Tokens-r.intactTokens(i), true)
			return f
		}
	}
	return nil
}

// findVolatile reads only the ends of a long text: a template puts its variables there, and documents fill the middle.
func findVolatile(text string) (what, excerpt string) {
	const longestInstructions, ends = 32 << 10, 1 << 10
	if len(text) > longestInstructions {
		text = text[:ends] + "\n" + text[len(text)-ends:]
	}
	switch match := volatile().FindStringSubmatch(text); {
	case match == nil:
		return "", ""
	case match[volatile().SubexpIndex("id")] != "":
		return "a request id", match[0]
	default:
		return "a timestamp", match[0]
	}
}

// questionFirst finds a last turn that asks, then gives documents, and does not ask again.
func questionFirst(r *request) *Finding {
	const leastCorpusTokens, longestQuestion = 1000, 600
	turn := r.blocks[r.lastTurn():]
	if len(turn) == 0 {
		return nil
	}
	corpus := slices.MaxFunc(turn, func(a, b block) int { return a.own.Tokens - b.own.Tokens })
	if corpus.own.Tokens < leastCorpusTokens || corpus.kind == "tool_result" || corpus.kind == "image" {
		return nil
	}
	var ahead, behind string
	for _, b := range turn {
		switch {
		case b.kind != "text" || b.own.Tokens >= leastCorpusTokens:
		case b.position < corpus.position:
			ahead += b.text
		default:
			behind += b.text
		}
	}
	opening, _, _ := strings.Cut(strings.TrimSpace(corpus.text[:min(len(corpus.text), longestQuestion)]), "\n")
	opening, _, _ = strings.Cut(opening, "<doc")
	opensAsking := corpus.kind == "text" && asks(opening) && !strings.HasPrefix(opening, "#")
	closing := strings.TrimSpace(corpus.text[max(0, len(corpus.text)-longestQuestion):])
	closesAsking := asks(closing[strings.LastIndexByte(closing, '\n')+1:])
	if asks(behind) || closesAsking && !asks(ahead) || !asks(ahead) && (behind != "" || ahead == "" && !opensAsking) {
		return nil
	}
	return finding("question-first", true, "the question comes ahead of the documents in "+corpus.place+", so no two requests share them",
		"put the documents first, then a breakpoint, then the question")
}

func asks(text string) bool {
	return strings.ContainsAny(text, "?？") || strings.Contains(strings.ToLower(text), "question:")
}

func overflow(r *request) *Finding {
	const fix = "send a smaller partition, or choose a model with a larger window"
	prompt, limit, answer := r.total(), r.model.InputLimit(), int(r.body.Get("max_tokens").Int())
	size := fmt.Sprintf("the prompt is about %s tokens", format.Int(prompt.Tokens))
	switch {
	case prompt.Tokens > limit:
		return finding("overflow", true, fmt.Sprintf("%s, and %s takes %s", size, r.model.ID, format.Int(limit)), fix)
	case prompt.High > limit:
		return finding("overflow", false, fmt.Sprintf("%s and may be %s, past the %s that %s takes", size, format.Int(prompt.High), format.Int(limit), r.model.ID), fix)
	case answer > r.model.Window-prompt.Tokens:
		return finding("overflow", false, size+", which leaves less of the window than max_tokens, so an answer may be cut short", fix)
	}
	return nil
}

func tooManyImages(r *request) *Finding {
	if r.model.MaxImages == 0 || r.images <= r.model.MaxImages {
		return nil
	}
	return finding("too-many-images", true, fmt.Sprintf("%s images, and %s takes %d", format.Int(r.images), r.model.ID, r.model.MaxImages), "retrieve the images that a question needs")
}

func tooLarge(r *request) *Finding {
	const mostBytes = 32 << 20
	if len(r.body.Raw) <= mostBytes {
		return nil
	}
	return finding("too-large", true, "the body is "+format.Bytes(len(r.body.Raw))+", and the API takes 32 MB", "upload images and PDFs through the Files API")
}
