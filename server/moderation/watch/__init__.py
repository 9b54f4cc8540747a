"""Running the detectors as answers come in, and opening cases. Nothing here punishes anyone."""
