package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ctxcost/ctxcost/internal/parallel"
)

// A Commit is one revision.
type Commit struct {
	ID      string
	Time    time.Time // when it was committed, in UTC
	Parents []string  // none for the first commit, and at the edge of a shallow clone
	Changes []Change  // against the first parent; only Log fills it
}

// A Change is what happened to one file. Paths are slash paths from Root.
type Change struct {
	From, To  string // From is "" for a new file, To for a deleted one; they differ in a rename
	FromBlob  string // what the file held before
	Regular   bool   // it was a plain file, not a link or a submodule
	Unchanged bool   // it holds the same as before: only its path or its permissions differ
}

// Commit looks up a revision, such as "HEAD", a branch or an id.
func (r *Repo) Commit(ctx context.Context, revision string) (Commit, error) {
	if strings.Contains(revision, "..") { // git would answer with the range's newest commit
		return Commit{}, fmt.Errorf("%q is a range, not one commit", revision)
	}
	commits, err := r.commits(ctx, "--max-count=1", "--end-of-options", revision+"^{commit}")
	if err != nil || len(commits) == 0 {
		return Commit{}, fmt.Errorf("this checkout has no commit %q", revision)
	}
	return commits[0], nil
}

// MergeBase returns the newest commit that two commits both descend from.
func (r *Repo) MergeBase(ctx context.Context, a, b Commit) (Commit, error) {
	out, err := r.run(ctx, "", "merge-base", a.ID, b.ID)
	if err != nil {
		return Commit{}, fmt.Errorf("%.7s and %.7s have no common ancestor in this checkout", a.ID, b.ID)
	}
	return r.Commit(ctx, strings.TrimSpace(out))
}

// FirstParents lists head and its first parents back to a time, newest first.
// The list ends with the commit before that time, or else the first of all.
func (r *Repo) FirstParents(ctx context.Context, head Commit, since time.Time) ([]Commit, error) {
	// git's own --since stops at the first old date, which one wrong clock can give.
	const oldInARow = 100
	commits, end := []Commit{head}, 1
	for len(commits)-end < oldInARow && len(commits[len(commits)-1].Parents) > 0 {
		more, err := r.commits(ctx, "--first-parent", "--max-count=2000", commits[len(commits)-1].Parents[0])
		if err != nil {
			return nil, err
		}
		for _, commit := range more {
			if commits = append(commits, commit); !commit.Time.Before(since) {
				end = len(commits)
			}
		}
	}
	return commits[:min(end+1, len(commits))], nil
}

func (r *Repo) commits(ctx context.Context, args ...string) ([]Commit, error) {
	out, err := r.run(ctx, "", slices.Concat([]string{"rev-list", "--timestamp", "--parents"}, args, []string{"--"})...)
	var commits []Commit
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		seconds, _ := strconv.ParseInt(fields[0], 10, 64)
		commits = append(commits, Commit{ID: fields[1], Time: time.Unix(seconds, 0).UTC(), Parents: fields[2:]})
	}
	return commits, err
}

// Log returns those of commits that changed something below dirs, with their Changes. Each must have a parent.
func (r *Repo) Log(ctx context.Context, commits []Commit, dirs ...string) ([]Commit, error) {
	const fewestWorthAProcess = 200
	log := slices.Clone(commits)
	shares := slices.Collect(slices.Chunk(log, max(fewestWorthAProcess, len(log)/parallel.Cores()+1)))
	err := parallel.For(ctx, len(shares), len(shares), func(_, n int) error {
		var pairs strings.Builder
		for _, commit := range shares[n] {
			fmt.Fprintln(&pairs, commit.ID, commit.Parents[0])
		}
		changes, err := r.diff(ctx, pairs.String(), dirs, "diff-tree", "--stdin", "-r")
		for i := range shares[n] {
			shares[n][i].Changes = changes[shares[n][i].ID]
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(log, func(commit Commit) bool { return commit.Changes == nil }), nil
}

// Renames maps the present path of each tracked file below dirs that has moved since a commit to its path then.
func (r *Repo) Renames(ctx context.Context, since Commit, dirs ...string) (map[string]string, error) {
	changes, err := r.diff(ctx, "", dirs, "diff-index", "--diff-filter=R", since.ID)
	renames := map[string]string{}
	for _, change := range changes[""] {
		renames[change.To] = change.From
	}
	return renames, err
}

// diff runs one of git's comparisons and groups the changes by the commit id that heads them.
func (r *Repo) diff(ctx context.Context, stdin string, dirs []string, command ...string) (map[string][]Change, error) {
	var out string
	var err error
	// Similar files cannot be compared in a partial clone; identical ones can.
	for _, similarity := range []string{"-M", "-M100%"} {
		args := slices.Concat(command, []string{similarity, "-l1000", "--raw", "-z", "--"}, dirs)
		if out, err = r.run(ctx, stdin, args...); err == nil {
			break
		}
	}
	return parseChanges(out), err
}

// parseChanges reads git's raw format: ":MODE MODE BLOB BLOB STATUS", then the path, or both paths of a rename.
func parseChanges(out string) map[string][]Change {
	changes, commit := map[string][]Change{}, ""
	for rest := records(out); len(rest) > 0; rest = rest[1:] {
		fields := strings.Fields(rest[0])
		if len(fields) != 5 || len(rest) < 2 {
			commit = rest[0]
			continue
		}
		rest = rest[1:]
		change := Change{
			From: rest[0], To: rest[0], FromBlob: fields[2],
			Regular: strings.HasPrefix(fields[0], ":100"), Unchanged: fields[2] == fields[3],
		}
		switch status := fields[4][0]; {
		case status == 'A':
			change.From = ""
		case status == 'D':
			change.To = ""
		case status == 'R' && len(rest) > 1:
			rest = rest[1:]
			change.To = rest[0]
		}
		changes[commit] = append(changes[commit], change)
	}
	return changes
}
