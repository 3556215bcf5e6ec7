"""A review for people, for GitHub, and for the tools that read SARIF or JUnit."""
