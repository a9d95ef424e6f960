package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ctxcost": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup:               setUpScript,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "json": matchJSON},
		Condition: func(name string) (bool, error) {
			if name != "testdata" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Getenv("CTXCOST_TESTDATA") != "", nil
		},
	})
}

func setUpScript(env *testscript.Env) error {
	examples, err := filepath.Abs(filepath.Join("..", "..", "examples"))
	env.Vars = append(env.Vars, isolatedEnv(env.WorkDir)...)
	env.Vars = append(env.Vars, "EXAMPLES="+examples, "TESTDATA="+os.Getenv("CTXCOST_TESTDATA"))
	return err
}

// isolatedEnv keeps a command away from the user's cache and git settings.
func isolatedEnv(dir string) []string {
	return []string{
		"HOME=" + filepath.Join(dir, ".home"), "XDG_CACHE_HOME=" + filepath.Join(dir, ".home", "cache"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com", "GORACE=atexit_sleep_ms=0",
	}
}

// exits runs a program and requires its status: exits 2 ctxcost scan missing
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		status = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if status != args[0] {
		ts.Fatalf("exit status %s, want %s", status, args[0])
	}
}

// matchJSON requires the value at a path of a file, or of stdout, to print as given:
// json stdout partitions id=all files 3. A step is a key, an index, key=value in a list, or # for a length.
func matchJSON(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(args[0])))
	decoder.UseNumber()
	ts.Check(decoder.Decode(&value))
	for _, step := range args[1 : len(args)-1] {
		value = jsonStep(value, step)
	}
	if got, want := fmt.Sprint(value), args[len(args)-1]; (got == want) == negated {
		ts.Fatalf("%v is %s", args[1:len(args)-1], got)
	}
}

func jsonStep(value any, step string) any {
	list, isList := value.([]any)
	if !isList {
		object, _ := value.(map[string]any)
		return object[step]
	}
	if step == "#" {
		return len(list)
	}
	at, err := strconv.Atoi(step)
	if key, want, _ := strings.Cut(step, "="); err != nil {
		at = slices.IndexFunc(list, func(item any) bool { return fmt.Sprint(jsonStep(item, key)) == want })
	}
	if at < 0 || at >= len(list) {
		return nil
	}
	return list[at]
}
