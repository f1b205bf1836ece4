"""What every reader and writer shares: safe writes, safe paths, and the text files that people edit."""
