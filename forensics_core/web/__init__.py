"""The local page of `forensics serve`. It is built from the registered tasks' settings."""
