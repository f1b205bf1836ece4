"""One training loop for every model. Each model brings a task."""
