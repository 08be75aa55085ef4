"""What every stage shares: blocks, spans, schemes, settings and counts. Needs numpy only."""
