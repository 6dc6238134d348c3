"""What a skeleton and its drawings say of a body. Motion capture, the moves and the rig all ask here."""
