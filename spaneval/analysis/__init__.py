"""What a score is derived into: errors, significance and curves."""
