"""Checks that refuse a request before any route sees it."""
