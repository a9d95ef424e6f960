//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/report"
	"github.com/ctxcost/ctxcost/internal/table"
)

// A scorecard collects measurements beside their targets.
type scorecard struct {
	table.Table
	missed bool
}

func (s *scorecard) atLeast(name string, got, target float64, unit string) {
	s.add(name, got, "≥", target, unit, got >= target)
}

func (s *scorecard) under(name string, got, target float64, unit string) {
	s.add(name, got, "<", target, unit, got < target)
}

func (s *scorecard) add(name string, got float64, relation string, target float64, unit string, met bool) {
	outcome := "met"
	if !met {
		s.missed, outcome = true, "MISSED"
	}
	s.Add(table.Text(name), table.Number(got, format.Number(got)+unit), table.Text(relation+" "+format.Number(target)+unit), table.Text(outcome))
}

func targets(w workspace) (allMet bool) {
	card := scorecard{Table: table.Table{Header: []string{"measure", "result", "target", ""}}}
	w.scanTargets(&card)
	w.buildTargets(&card)

	engine := goBenchmarks("./calc", "Explain$|ReplayMillion")
	card.under("one scenario, all strategies and break-evens", engine("Explain", "ns/op")/1e6, 1, " ms")
	reading := goBenchmarks("./internal/format", "ReadMillionTimestamps")("ReadMillionTimestamps/csv", "ns/op")
	card.under("a million request times, read and replayed", (reading+engine("ReplayMillion", "ns/op"))/1e9, 1, " s")
	card.under("calculator, input to repaint", goBenchmarks("./browsertest", "Repaint", "-benchtime=200x")("Repaint", "ms/median"), 16, " ms")
	history := goBenchmarks("./cmd/ctxcost", "History|Diff")
	card.under("build with history ÷ without", history("History", "ratio"), 2, "×")
	card.under("diff of one file ÷ build", history("Diff", "ratio"), 1, "×")
	card.atLeast("audit of a million lines", goBenchmarks("./internal/audit", "AuditMillionLines")("AuditMillionLines", "MB/s"), 100, " MB/s")

	fmt.Print(card.Markdown())
	return !card.missed
}

func (w workspace) timed(name string, runs int, words ...string) sample {
	s := w.median(runs, words...)
	log.Printf("%-32s %7.3f s %6.0f MiB", name, s.seconds, s.peakMiB)
	return s
}

func (w workspace) scanTargets(card *scorecard) {
	scan := []string{w.ctxcost, "scan", "trees", "--drafts"}
	ours := w.timed("scan, o200k", 7, append(scan, "--tokenizer", "o200k")...)
	w.timed("the same as JSON, with digests", 7, append(scan, "--tokenizer", "o200k", "--format", "json")...)
	var result report.Scan
	check(json.Unmarshal(must(os.ReadFile(w.path("stdout"))), &result))
	total := 0
	for _, file := range result.Files {
		total += file.Tokens
	}
	peer := func(name string, target float64, command ...string) {
		theirs := w.timed(name, 3, command...)
		if counted := strings.TrimSpace(string(must(os.ReadFile(w.path("stdout"))))); counted != strconv.Itoa(total) {
			log.Panicf("%s counted %s tokens, and ctxcost %d", name, counted, total)
		}
		card.atLeast("scan, o200k, against "+name, theirs.seconds/ours.seconds, target, "×")
	}
	peer("tiktoken-go", 12, must(os.Executable()), "tiktoken-go", "trees")
	peer("tiktoken", 8, w.tiktokenCommand("trees")...)

	vocabulary := w.timed("scan, Claude vocabulary", 7, append(w.withVocabulary(scan...), "--counting", "vocab")...)
	card.under("scan, Claude vocabulary ÷ o200k", vocabulary.seconds/ours.seconds, 2, "×")
}

func (w workspace) withVocabulary(command ...string) []string {
	return append([]string{"CTXCOST_VOCAB_DIR=" + filepath.Join(w.testdata, "tokens", "vocab")}, command...)
}

func (w workspace) buildTargets(card *scorecard) {
	repomix := w.timed("repomix", 3, "REPOMIX_TOKEN_CACHE=0", "repomix", "trees", "--token-count-tree", "--output", "packed.xml")
	build := w.timed("build", 7, w.ctxcost, "build", "trees", "-o", "site")
	card.atLeast("build, against repomix", repomix.seconds/build.seconds, 10, "×")
	card.under("build, peak memory", build.peakMiB, 128, " MiB")
	w.timed("build, Claude vocabulary", 7, w.withVocabulary(w.ctxcost, "build", "trees", "-o", "site")...)

	check(os.CopyFS(w.path("handbook"), os.DirFS("examples/handbook")))
	card.under("build of ten files", 1000*w.timed("build of ten files", 15, w.ctxcost, "build", "handbook", "-o", "site").seconds, 150, " ms")
}

// goBenchmarks runs a package's benchmarks, and returns a look-up of their figures by name and unit.
func goBenchmarks(pkg, pattern string, flags ...string) func(name, unit string) float64 {
	output, err := exec.Command("go", append([]string{"test", pkg, "-run", "^$", "-bench", pattern}, flags...)...).CombinedOutput()
	if err != nil {
		log.Panicf("%s: %v\n%s", pkg, err, output)
	}
	return func(name, unit string) float64 {
		found := regexp.MustCompile(`(?m)^Benchmark` + name + `(?:-\d+)?\s.*?([\d.]+) ` + regexp.QuoteMeta(unit)).FindSubmatch(output)
		if found == nil {
			log.Panicf("%s has no %s for Benchmark%s:\n%s", pkg, unit, name, output)
		}
		return must(strconv.ParseFloat(string(found[1]), 64))
	}
}
