"""Words for what went wrong. Each claims only what the run or the syntax tree shows."""
