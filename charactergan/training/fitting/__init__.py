"""Learning the guide: the parts that, posed and composed, give the drawings."""
