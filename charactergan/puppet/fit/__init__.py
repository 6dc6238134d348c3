"""From labelled drawings to a puppet."""
