"""Choosing among several servers, and leaving one that fails."""
