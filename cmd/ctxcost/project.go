package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ctxcost/ctxcost/internal/analyze"
	"github.com/ctxcost/ctxcost/internal/config"
)

// addCorpusFlags adds the flags of every command that reads docs: which ones, how to count them, and the scenario.
func addCorpusFlags(cmd *cobra.Command) {
	config.AddFlags(cmd.Flags(), "include", "exclude", "drafts", "strict", "folder_depth", "main_language", "counting", "saved_counts")
	config.AddScenarioFlags(cmd.Flags(), false)
}

// withProject opens the docs for use, and afterwards prints the warnings that came up.
func withProject(cmd *cobra.Command, dirs []string, needs analyze.Needs, use func(*config.Config, *analyze.Project) error) error {
	settings, err := config.Load(cmd.Flags(), dirs)
	if err != nil {
		return err
	}
	bar := newProgress(cmd.ErrOrStderr())
	needs.Progress = bar.set
	project, err := analyze.Open(cmd.Context(), settings.Settings, needs)
	if err != nil {
		return err
	}
	err = use(settings, project)
	bar.erase()
	warn(cmd, project.Warnings)
	if hint := project.Counter.Hint(); hint != "" && err == nil {
		note(cmd, hint)
	}
	return errors.Join(err, project.Close())
}
