"""Characters in glTF and VRM files, and the avatars that have a name."""
