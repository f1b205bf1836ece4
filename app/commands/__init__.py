"""The subcommands. Each only translates its options into calls to the core."""
