"""A character as pictures on skinned meshes. `puppet.Puppet` is the way in."""
