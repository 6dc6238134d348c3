"""The drawings, shown in place of the 3D view so that they can be looked at and clicked on."""
