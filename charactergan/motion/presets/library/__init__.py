"""The moves themselves, one file for each kind of character. Times are frames at 24 a second."""
