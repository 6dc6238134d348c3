"""Steps 3 and 4: the skeleton, and the keypoints of each drawing."""
