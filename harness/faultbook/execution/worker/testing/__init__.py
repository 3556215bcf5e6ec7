"""Running pytest in a job: whole sessions, tests as checks, and stopping partway to fork."""
