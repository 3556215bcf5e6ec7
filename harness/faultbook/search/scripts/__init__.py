"""Scripts: the bodies of tests, read from the suite and sent to the job that varies them."""
