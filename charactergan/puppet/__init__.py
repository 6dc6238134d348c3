"""A character as pictures on skinned meshes. Other packages use it through `puppet.Puppet`."""
