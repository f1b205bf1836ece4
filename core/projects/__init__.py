"""A piece of work in the window: a sentence, what it is compared with, and the file that keeps both."""
