"""The HTTP API. A token opens one project, with a researcher's rights."""
