"""Scores signing against recordings, beside baselines that show what a score is worth."""
