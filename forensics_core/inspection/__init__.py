"""What in a corpus could mislead an analysis."""
