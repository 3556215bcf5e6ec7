"""`grade`: from a file of model output to a verdict on each sample, and pass@k."""
