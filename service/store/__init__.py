"""What is kept under the home: data sets, jobs and their trials."""
