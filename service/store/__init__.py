"""What is kept: data sets, jobs with their trials and files, and studies."""
