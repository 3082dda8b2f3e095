"""Rules for attribution and verification, and the fusion of views."""
