"""From profiles to blocks of distances, on one machine or many."""
