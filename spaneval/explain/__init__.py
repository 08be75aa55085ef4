"""What the library returns, each with its one class: scores, errors, comparisons and curves. Also one file's survey."""
