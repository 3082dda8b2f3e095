"""From distances and labels to answers, their record and their evidence."""
