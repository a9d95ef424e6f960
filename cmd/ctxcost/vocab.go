package main

import "github.com/spf13/cobra"

func newVocabCommand() *cobra.Command { return &cobra.Command{Use: "vocab"} }
