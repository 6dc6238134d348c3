"""Label files of other tools. Each is one module and one row in `table.py`. Needs only numpy."""
