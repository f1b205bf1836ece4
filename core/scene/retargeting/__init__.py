"""Makes a rigged character sign a clip, whatever its proportions, with the same handshapes and the same contacts."""
