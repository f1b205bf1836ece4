"""One module for each file format, behind `files.load` and `files.save`."""
