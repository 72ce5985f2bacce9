"""Middleware that refuses a request before any route sees it."""
