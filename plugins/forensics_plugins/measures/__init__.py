"""Distances between profiles."""
