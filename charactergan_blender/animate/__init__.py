"""The Animate step: adding characters to a scene, and the panels that pose them."""
