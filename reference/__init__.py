"""Robot-arm solvers that the catalogue guards."""
