"""The page, and the blocks and plots that any task draws its part of it with."""
