package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ctxcost/ctxcost/internal/analyze"
	"github.com/ctxcost/ctxcost/internal/config"
	"github.com/ctxcost/ctxcost/internal/github"
)

func newCICommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ci [DIR...]",
		Short: "Do what the GitHub action does: build, summarise and comment",
		Long: `CI builds the site and writes the job summary. On a pull request it also compares
the docs with the base, and keeps one comment up to date. It reads the GITHUB_
variables of a job, and GITHUB_TOKEN. One argument may hold several folders, a line each.

It exits 1 if a budget is broken; on a pull request, only if the change broke it or made it worse.`,
		Example: "  ctxcost ci docs -o site\n  ctxcost ci --comment=false",
	}
	addSiteFlags(cmd)
	config.AddFlags(cmd.Flags(), "output", "comment.min_usd", "comment.min_percent")
	comment := cmd.Flags().Bool("comment", true, "Comment on a pull request.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		job, err := github.FromEnv()
		if err != nil {
			return err
		}
		return withProject(cmd, github.Lines(args), analyze.Needs{AllTokenizers: true}, func(settings *config.Config, project *analyze.Project) error {
			results := github.Results{Site: settings.Output, Comment: *comment, MinUSD: settings.Comment.MinUSD, MinPercent: settings.Comment.MinPercent,
				Subject: fmt.Sprint(settings.File, settings.Dirs)}
			if results.Report, err = buildSite(cmd, settings.Output, project); err != nil {
				return err
			}
			if job.PullRequest != nil {
				warnings := project.Warnings // a second scan would repeat them
				results.Diff, results.DiffErr = diffWorkTree(cmd, project, job.Base(cmd.Context(), project.Folders[0].Path, job.PullRequest.Base.SHA))
				project.Warnings = warnings
			}
			log, fails, err := job.Publish(cmd.Context(), results)
			if err == nil {
				err = emit(cmd, "table", result{above: results.Report.Summary(), below: log})
			}
			if err == nil && fails {
				return errCheckFailed
			}
			return err
		})
	}
	return cmd
}
