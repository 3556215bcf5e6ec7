"""The stand-in for the project in which jobs run, and what a job read and wrote there."""
