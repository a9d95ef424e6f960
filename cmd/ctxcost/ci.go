package main

import "github.com/spf13/cobra"

func newCICommand() *cobra.Command { return &cobra.Command{Use: "ci"} }
