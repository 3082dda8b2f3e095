"""Tokenizers and normalizers."""
