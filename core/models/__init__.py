"""The three kinds of network, and what they share: layers, pose features and the model file."""
