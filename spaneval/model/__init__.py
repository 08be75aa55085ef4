"""What every stage shares: text, spans, blocks, tags, settings and errors. Needs numpy only."""
