"""Finding plugins, and building their components."""
