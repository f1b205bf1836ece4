"""The mannequin: the body shape that overlaps are measured on, at the clip's own joints."""
