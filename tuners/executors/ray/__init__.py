"""The executor that runs tasks on Ray Tune's workers."""
