"""Named recipes over the other components."""
