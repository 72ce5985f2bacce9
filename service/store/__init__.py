"""Persistent storage: data sets, jobs with their trials and files, and studies."""
