"""Stand-ins for other tools. Each translates arguments and formats results; the pipeline does the scoring."""
