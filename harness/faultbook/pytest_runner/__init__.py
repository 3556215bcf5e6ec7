"""Running a project's pytest suite on changed code. Its agent is `execution/worker/testing`."""
