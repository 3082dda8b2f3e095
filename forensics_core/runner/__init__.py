"""From a task file to stored results."""
