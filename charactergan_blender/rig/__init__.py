"""Between poses and the empties and bones that the animator moves."""
