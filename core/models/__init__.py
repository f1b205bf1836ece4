"""What all networks share: layers, pose features, and the model file."""
