"""What is seen: the camera, the avatars and how they follow a clip, and the one renderer for the window and files."""
