"""Dictionary builders: each turns a text into its profile."""
