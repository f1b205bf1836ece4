"""Animation rigs: finding our joints in a rig, and building a rig from our joints."""
